// The order in which an item meets the nodes.
import { fact } from '../common/fact.ts';
import { flowOrder, isCycle, mainInputs, mainOutputs, type Follow } from '../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../export/workflow.ts';

/** The nodes that the roots lead to, ordered so that only a connection that closes a loop goes backwards. */
export function reversePostorder(roots: readonly WorkflowNode[], follow: Follow): WorkflowNode[] {
  const order: WorkflowNode[] = [];
  const seen = new Set<WorkflowNode>();
  for (const root of roots) {
    if (seen.has(root)) continue;
    seen.add(root);
    const trail = [{ node: root, exits: follow(root), next: 0 }];
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const to = step.exits[step.next++]?.to;
      if (!to) order.push(trail.pop()!.node);
      else if (!seen.has(to)) {
        seen.add(to);
        trail.push({ node: to, exits: follow(to), next: 0 });
      }
    }
  }
  return order.reverse();
}

/** Follows only the connections that stay among some nodes. */
export function followWithin(nodes: readonly WorkflowNode[], follow: Follow): Follow {
  const members = new Set(nodes);
  return (node) => follow(node).filter(({ to }) => members.has(to));
}

/** The workflow's nodes in the order that items flow. The nodes of a loop are one group, from where it is entered. */
export const groupsOf: (workflow: Workflow) => readonly (readonly WorkflowNode[])[] = fact((workflow) =>
  flowOrder(workflow).map((group) => {
    if (!isCycle(group)) return group;
    const members = new Set(group);
    const entrances = group.filter((node) => mainInputs(node).some(({ from }) => !members.has(from)));
    return reversePostorder([...entrances, ...group], followWithin(group, mainOutputs));
  }),
);

const ranksOf = fact(
  (workflow: Workflow) =>
    new Map(
      groupsOf(workflow)
        .flat()
        .map((node, rank) => [node, rank]),
    ),
);

/** A node's place in that order. */
export function rankOf(node: WorkflowNode): number {
  return ranksOf(node.workflow).get(node)!;
}

export function closesLoop({ from, to }: Connection): boolean {
  return rankOf(from) >= rankOf(to);
}
