import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { flowOrder, hostsOf, mainInputs, reach, subNodes } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { isTrigger } from '../nodes/triggers.ts';

/** A set of nodes as one bit for each, which keeps the ancestors of a long chain small and quick to join. */
type NodeSet = bigint;

function setOf({ path }: WorkflowNode): NodeSet {
  return 1n << BigInt(path[1]!);
}

const ancestry = fact((workflow: Workflow): Map<WorkflowNode, NodeSet> => {
  const ancestors = new Map<WorkflowNode, NodeSet>();
  for (const group of flowOrder(workflow)) {
    let before = 0n;
    for (const node of group) {
      for (const { from } of mainInputs(node)) before |= setOf(from) | (ancestors.get(from) ?? 0n);
    }
    for (const node of group) ancestors.set(node, before);
  }
  return ancestors;
});

function ancestorsOf(node: WorkflowNode): NodeSet {
  return ancestry(node.workflow).get(node)!;
}

/** Whether items can flow from one node to the other. A node on a loop is upstream of itself. */
export function isUpstream(earlier: WorkflowNode, later: WorkflowNode): boolean {
  return (ancestorsOf(later) & setOf(earlier)) !== 0n;
}

export const triggersOf: (workflow: Workflow) => readonly WorkflowNode[] = fact(({ steps }) =>
  steps.filter(isTrigger),
);

const triggerSet = fact((workflow: Workflow): NodeSet =>
  triggersOf(workflow).reduce((all, node) => all | setOf(node), 0n),
);

function startersOf(node: WorkflowNode): NodeSet {
  return (ancestorsOf(node) | setOf(node)) & triggerSet(node.workflow);
}

/** Whether some trigger leads to the node. */
export function isStarted(node: WorkflowNode): boolean {
  return startersOf(node) !== 0n;
}

/** Whether one trigger leads to both nodes. An execution has only one. */
export function shareTrigger(one: WorkflowNode, other: WorkflowNode): boolean {
  return (startersOf(one) & startersOf(other)) !== 0n;
}

const runnersBySubNode = fact(({ nodes }: Workflow) => {
  const hosts = nodes.filter((node) => hostsOf(node).length === 0);
  const served = hosts.flatMap((host) =>
    [...reach(subNodes(host), (sub) => subNodes(sub))].map((sub) => ({ sub, host })),
  );
  return groupBy(served, ({ sub }) => sub);
});

/** The nodes in whose runs a node works: itself, or for a sub-node the chains and agents that it serves. */
export function runnersOf(node: WorkflowNode): WorkflowNode[] {
  if (node.outgoing.every(({ kind }) => kind === 'main')) return [node];
  return (
    runnersBySubNode(node.workflow)
      .get(node)
      ?.map(({ host }) => host) ?? []
  );
}
