import type { Mask } from '../../analysis/secrets/mask.ts';
import { flowOrder, hostsOf, mainOutputs, nodesBefore } from '../../export/graph.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { typeLabel } from '../../nodes/catalog/type-label.ts';
import { isSubNode, outputLabel, outputsOf } from '../../nodes/ports.ts';
import { roleOf, type Role } from './roles.ts';

/** All that a picture shows of a workflow. It is plain data, and every secret in it is already masked. */
export interface Diagram {
  readonly nodes: readonly DiagramNode[];
  readonly links: readonly Link[];
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Its point is where the author put it on n8n's canvas. */
export interface DiagramNode extends Point {
  readonly name: string;
  /** As the editor calls it. */
  readonly type: string;
  readonly role: Role;
  readonly isSubNode: boolean;
  readonly disabled: boolean;
  /** The picture shows a run, in which this node had no part. */
  readonly idle?: boolean;
  /** The outputs to draw, with a label where there are several. */
  readonly outputs: readonly { readonly index: number; readonly label?: string }[];
}

/** A connection, between two indexes of `nodes`. */
export interface Link {
  readonly from: number;
  readonly to: number;
  readonly output: number;
  readonly input: number;
  /** It attaches a sub-node, and carries no items. */
  readonly attaches: boolean;
}

export function diagramOf(workflow: Workflow, mask: Mask): Diagram {
  const shown = workflow.steps;
  const indexes = new Map(shown.map((node, index) => [node, index]));
  const pointOf = shown.every(writtenPoint) ? writtenPoint : pointsByFlow(workflow);
  return {
    nodes: shown.map((node) => ({
      name: mask(node.name),
      type: mask(typeLabel(node)),
      role: roleOf(node),
      isSubNode: isSubNode(node),
      disabled: node.disabled,
      outputs: outputsToDraw(node, mask),
      ...pointOf(node)!,
    })),
    links: workflow.connections
      .filter(({ from, to }) => indexes.has(from) && indexes.has(to))
      .map(({ from, to, kind, output, input }) => ({
        from: indexes.get(from)!,
        to: indexes.get(to)!,
        output,
        input,
        attaches: kind !== 'main',
      })),
  };
}

/** An open branch is drawn too, since items that leave by it are lost. */
function outputsToDraw(node: WorkflowNode, mask: Mask): DiagramNode['outputs'] {
  const declared = outputsOf(node).ports.flatMap(({ kind }, index) => (kind === 'main' ? [index] : []));
  const indexes = new Set([...declared, ...mainOutputs(node).map(({ output }) => output)]);
  return [...indexes]
    .sort((a, b) => a - b)
    .map((index) => {
      const label = outputLabel(node, index);
      return { index, label: label && mask(label) };
    });
}

function writtenPoint({ json: { position } }: WorkflowNode): Point | undefined {
  if (!Array.isArray(position)) return undefined;
  const [x = NaN, y = NaN] = position.map((value) => (typeof value === 'object' ? NaN : Number(value)));
  return Number.isFinite(x) && Number.isFinite(y) ? { x, y } : undefined;
}

/** The step that n8n's editor leaves between two nodes. */
const STEP = 224;

/** A workflow that a program wrote may have no positions. Such a node goes after what feeds it, or under its host. */
function pointsByFlow(workflow: Workflow): (node: WorkflowNode) => Point | undefined {
  const points = new Map<WorkflowNode, Point>();
  const placed = (nodes: WorkflowNode[]): Point[] => nodes.flatMap((node) => points.get(node) ?? []);
  const order = flowOrder(workflow).flat();
  for (const node of order.filter((node) => !isSubNode(node))) {
    const feeders = placed(nodesBefore(node));
    const last = feeders.reduce((a, b) => (b.x > a.x ? b : a), { x: -Infinity, y: 0 });
    points.set(node, writtenPoint(node) ?? { x: feeders.length > 0 ? last.x + STEP : 0, y: last.y });
  }
  for (const node of workflow.nodes.filter(isSubNode)) {
    const [host = { x: 0, y: 0 }] = placed(hostsOf(node));
    points.set(node, writtenPoint(node) ?? { x: host.x, y: host.y + STEP });
  }
  return (node) => points.get(node);
}
