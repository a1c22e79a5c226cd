import { fact } from '../common/fact.ts';
import type { Connection, Workflow, WorkflowNode } from './workflow.ts';

/** Chooses the connections that a search follows out of a node. */
export type Follow = (node: WorkflowNode) => readonly Connection[];

/** The connections that bring items to a node. */
export const mainInputs: Follow = fact((node) => node.incoming.filter(({ kind }) => kind === 'main'));

/** The connections that carry items away from a node. */
export const mainOutputs: Follow = fact((node) => node.outgoing.filter(({ kind }) => kind === 'main'));

/** The nodes that bring items to a node, once for each connection. */
export function nodesBefore(node: WorkflowNode): WorkflowNode[] {
  return mainInputs(node).map(({ from }) => from);
}

/** The nodes that take items from a node, once for each connection. */
export function nodesAfter(node: WorkflowNode): WorkflowNode[] {
  return mainOutputs(node).map(({ to }) => to);
}

/** The models, tools, memories and parsers attached to a node, or only those of one connection kind. */
export function subNodes(node: WorkflowNode, kind?: string): WorkflowNode[] {
  return node.incoming.filter((c) => (kind ? c.kind === kind : c.kind !== 'main')).map(({ from }) => from);
}

/** A disabled sub-node is as good as unconnected. */
export function activeSubNodes(node: WorkflowNode, kind?: string): WorkflowNode[] {
  return subNodes(node, kind).filter(({ disabled }) => !disabled);
}

/** The nodes that a sub-node is attached to. */
export function hostsOf(node: WorkflowNode): WorkflowNode[] {
  return node.outgoing.filter(({ kind }) => kind !== 'main').map(({ to }) => to);
}

export function isUnconnected({ incoming, outgoing }: WorkflowNode): boolean {
  return incoming.length === 0 && outgoing.length === 0;
}

/** `starts`, and everything that repeated steps lead to. */
export function reach<T>(starts: Iterable<T>, step: (from: T) => Iterable<T>): Set<T> {
  const reached = new Set(starts);
  for (const from of reached) for (const next of step(from)) reached.add(next);
  return reached;
}

/** The shortest route of one connection or more, from `start` to a node that `isGoal` accepts. */
export function shortestRoute(
  start: WorkflowNode,
  isGoal: (node: WorkflowNode) => boolean,
  follow: Follow = mainOutputs,
): Connection[] | undefined {
  const arrivedBy = new Map<WorkflowNode, Connection | undefined>([[start, undefined]]);
  for (const node of arrivedBy.keys()) {
    for (const connection of follow(node)) {
      if (isGoal(connection.to)) {
        const route: Connection[] = [];
        for (let last: Connection | undefined = connection; last; last = arrivedBy.get(last.from))
          route.push(last);
        return route.reverse();
      }
      if (!arrivedBy.has(connection.to)) arrivedBy.set(connection.to, connection);
    }
  }
  return undefined;
}

/**
 * Groups nodes that can all reach one another (Tarjan's algorithm), upstream groups first.
 * It keeps its own stack, since a chain can be longer than the call stack is deep.
 */
export function components(nodes: Iterable<WorkflowNode>, follow: Follow = mainOutputs): WorkflowNode[][] {
  const groups: WorkflowNode[][] = [];
  const open: WorkflowNode[] = [];
  const rank = new Map<WorkflowNode, number>();
  const trail: { node: WorkflowNode; exits: readonly Connection[]; next: number; lowest: number }[] = [];
  const enter = (node: WorkflowNode): void => {
    trail.push({ node, exits: follow(node), next: 0, lowest: open.length });
    rank.set(node, open.length);
    open.push(node);
  };

  for (const root of nodes) {
    if (!rank.has(root)) enter(root);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const exit = visit.exits[visit.next++];
      if (exit) {
        const seen = rank.get(exit.to);
        if (seen === undefined) enter(exit.to);
        else visit.lowest = Math.min(visit.lowest, seen);
        continue;
      }
      trail.pop();
      const parent = trail.at(-1);
      if (visit.lowest === rank.get(visit.node)) {
        const group = open.splice(visit.lowest);
        for (const member of group) rank.set(member, Infinity);
        groups.push(group);
      } else if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    }
  }
  return groups.reverse();
}

/** Whether a group from `components` is a loop, and not one node by itself. */
export function isCycle(group: readonly WorkflowNode[], follow: Follow = mainOutputs): boolean {
  return group.length > 1 || group.some((node) => follow(node).some(({ to }) => to === node));
}

/** The workflow's nodes in the order that items flow, with the nodes of each loop as one group. */
export const flowOrder: (workflow: Workflow) => WorkflowNode[][] = fact((workflow) =>
  components(workflow.nodes),
);
