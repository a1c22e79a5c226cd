import { components, hostsOf, mainInputs, mainOutputs } from '../../workflow/graph.ts';
import { batchOutput, isBatchLoop } from '../../workflow/loops.ts';
import { isSubNode } from '../../workflow/models.ts';
import type { Connection, Workflow, WorkflowNode } from '../../workflow/workflow.ts';
import { slotsFor } from '../parameters/slots.ts';
import { SLOTS, type Slot } from '../settings.ts';

/** The order in which a workflow can be written, with each value declared before it is used. */
export interface Plan {
  /** Each after the sub-nodes that it uses. */
  readonly subNodes: readonly WorkflowNode[];
  /** Each after the nodes that lead to it, but for the connections in `back`. */
  readonly nodes: readonly WorkflowNode[];
  readonly back: ReadonlySet<Connection>;
  readonly attached: ReadonlyMap<WorkflowNode, ReadonlyMap<Slot, readonly WorkflowNode[]>>;
  /** Connections that only `connect()` can say. */
  readonly wires: readonly Connection[];
}

export function planOf(workflow: Workflow): Plan {
  const stands = (node: WorkflowNode): boolean => mainInputs(node).length + mainOutputs(node).length === 0;
  const hangs = (node: WorkflowNode): boolean =>
    stands(node) && (hostsOf(node).length > 0 || isSubNode(node));
  const candidates = workflow.nodes.filter(hangs);
  const subNodes = components(candidates.toReversed(), (node) =>
    node.outgoing.filter(({ to }) => hangs(to)),
  ).flat();
  const rank = new Map(subNodes.map((node, at) => [node, at]));

  const attached = new Map<WorkflowNode, Map<Slot, WorkflowNode[]>>();
  const wires: Connection[] = [];
  for (const connection of workflow.connections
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
  return { subNodes, attached, wires, ...depthFirst(workflow.nodes.filter((node) => !rank.has(node))) };
}

function slotOf({ from, kind }: Connection): Slot | undefined {
  const { known } = from;
  const offered = known && slotsFor(known);
  return (offered?.length ? offered : (Object.keys(SLOTS) as Slot[])).find((slot) => SLOTS[slot] === kind);
}

/** Follows each route to its end before the next, first outputs first, and notes the connections that close a loop. */
function depthFirst(nodes: readonly WorkflowNode[]): Pick<Plan, 'nodes' | 'back'> {
  const finished = new Set<WorkflowNode>();
  const entered = new Set<WorkflowNode>();
  const back = new Set<Connection>();
  const trail: { node: WorkflowNode; exits: Connection[] }[] = [];
  const enter = (node: WorkflowNode): void => {
    entered.add(node);
    trail.push({ node, exits: [...mainOutputs(node)] });
  };

  // What is finished last is written first, so starts and exits are taken from the end.
  for (const start of [...nodes.filter((node) => mainInputs(node).length === 0).reverse(), ...nodes]) {
    if (!entered.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const exit = visit.exits.pop();
      if (!exit) finished.add(trail.pop()!.node);
      else if (!entered.has(exit.to)) enter(exit.to);
      else if (!finished.has(exit.to)) back.add(exit);
    }
  }
  return { nodes: [...finished].reverse(), back };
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
  if (!isBatchLoop(loop) || mainOutputs(loop).some(({ output }) => output > 1)) return undefined;
  const line: Connection[] = [];
  let exits = mainOutputs(loop).filter(({ output }) => output === batchOutput(loop));
  while (exits.length === 1 && line.length <= LONGEST_CHAIN) {
    const { to, input } = exits[0]!;
    if (input !== 0 || (to !== loop && (mainInputs(to).length > 1 || isBatchLoop(to)))) return undefined;
    line.push(exits[0]!);
    if (to === loop) return line;
    exits = [...mainOutputs(to)];
  }
  return undefined;
}
