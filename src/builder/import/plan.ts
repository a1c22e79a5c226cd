import { components, hostsOf, mainInputs, mainOutputs } from '../../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { behaviourOf, describe } from '../../nodes/describe.ts';
import { isSubNode } from '../../nodes/ports.ts';
import { depthFirst, type Ordering } from '../depth-first.ts';
import { slotsFor } from '../parameters/slots.ts';
import { SLOTS, type Slot } from '../settings.ts';

/** The order in which a workflow can be written, with each value declared before it is used. */
export interface Plan extends Ordering {
  /** Each after the sub-nodes that it uses. */
  readonly subNodes: readonly WorkflowNode[];
  readonly attached: ReadonlyMap<WorkflowNode, ReadonlyMap<Slot, readonly WorkflowNode[]>>;
  /** Connections that only `connect()` can say. */
  readonly wires: readonly Connection[];
}

export function planOf(workflow: Workflow): Plan {
  const subNodes = components(workflow.nodes.filter(hangs).reverse(), (node) =>
    node.outgoing.filter(({ to }) => hangs(to)),
  ).flat();
  const others = workflow.nodes.filter((node) => !hangs(node));
  const starts = others.filter((node) => mainInputs(node).length === 0).reverse();
  return { subNodes, ...attachments(workflow, subNodes), ...depthFirst([...starts, ...others]) };
}

/** A sub-node that no items flow through. */
function hangs(node: WorkflowNode): boolean {
  const isInFlow = mainInputs(node).length + mainOutputs(node).length > 0;
  return !isInFlow && (hostsOf(node).length > 0 || isSubNode(node));
}

function attachments(
  { connections }: Workflow,
  subNodes: Plan['subNodes'],
): Pick<Plan, 'attached' | 'wires'> {
  const rank = new Map(subNodes.map((node, at) => [node, at]));
  const attached = new Map<WorkflowNode, Map<Slot, WorkflowNode[]>>();
  const wires: Connection[] = [];
  for (const connection of connections
    .filter(({ kind }) => kind !== 'main')
    .sort((a, b) => a.input - b.input)) {
    const { from, to, output, input } = connection;
    const slot = slotOf(connection);
    const slots = attached.get(to) ?? new Map<Slot, WorkflowNode[]>();
    const inSlot = (slot && slots.get(slot)) ?? [];
    const comesFirst = (rank.get(from) ?? Infinity) < (rank.get(to) ?? Infinity);
    if (slot && comesFirst && output === 0 && input === (slot === 'model' ? inSlot.length : 0)) {
      inSlot.push(from);
      attached.set(to, slots.set(slot, inSlot));
    } else wires.push(connection);
  }
  return { attached, wires };
}

function slotOf({ from, kind }: Connection): Slot | undefined {
  const known = knownType(from);
  const offered = known && slotsFor(known);
  return (offered?.length ? offered : (Object.keys(SLOTS) as Slot[])).find((slot) => SLOTS[slot] === kind);
}

/** For each node whose connections a build would list in another order than the export does, the export's order. */
export function fanOrders({ nodes, back }: Plan): Map<WorkflowNode, string[][]> {
  const rank = new Map(nodes.map((node, at) => [node, at]));
  const isSwapped = (second: Connection, first: Connection | undefined): boolean =>
    first?.output === second.output &&
    (back.has(first) || (!back.has(second) && rank.get(first.to)! > rank.get(second.to)!));
  const swapped = nodes.filter((node) =>
    mainOutputs(node).some((exit, at, all) => isSwapped(exit, all[at - 1])),
  );
  return new Map(
    swapped.map((node) => {
      const order = Array.from({ length: mainOutputs(node).at(-1)!.output + 1 }, (): string[] => []);
      for (const { output, to } of mainOutputs(node)) order[output]!.push(to.name);
      return [node, order];
    }),
  );
}

/** A chain is split here, since the tools that read TypeScript recurse along one. */
export const LONGEST_CHAIN = 12;

/** The connections from a Loop Over Items round to itself, if they form one line that nothing else enters or leaves. */
export function loopLine(loop: WorkflowNode): Connection[] | undefined {
  if (!behaviourOf(loop).batches || mainOutputs(loop).some(({ output }) => output > 1)) return undefined;
  const line: Connection[] = [];
  let exits = mainOutputs(loop).filter(({ output }) => output === describe(loop).batches?.output);
  while (exits.length === 1 && line.length <= LONGEST_CHAIN) {
    const { to, input } = exits[0]!;
    if (input !== 0 || (to !== loop && (mainInputs(to).length > 1 || behaviourOf(to).batches)))
      return undefined;
    line.push(exits[0]!);
    if (to === loop) return line;
    exits = [...mainOutputs(to)];
  }
  return undefined;
}
