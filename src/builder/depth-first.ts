import { mainOutputs } from '../export/graph.ts';
import type { Connection, WorkflowNode } from '../export/workflow.ts';

export interface Ordering {
  /** Each after the nodes that lead to it, but for the connections in `back`. */
  readonly nodes: readonly WorkflowNode[];
  /** The connections that close a loop. */
  readonly back: ReadonlySet<Connection>;
}

/** Follows each route to its end before the next. First outputs come first, and so do the last of `starts`. */
export function depthFirst(starts: Iterable<WorkflowNode>): Ordering {
  const finished = new Set<WorkflowNode>();
  const entered = new Set<WorkflowNode>();
  const back = new Set<Connection>();
  const trail: { node: WorkflowNode; exits: Connection[] }[] = [];
  const enter = (node: WorkflowNode): void => {
    entered.add(node);
    trail.push({ node, exits: [...mainOutputs(node)] });
  };

  for (const start of starts) {
    if (!entered.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      // What is finished last comes first, so exits are taken from the end.
      const exit = visit.exits.pop();
      if (!exit) finished.add(trail.pop()!.node);
      else if (!entered.has(exit.to)) enter(exit.to);
      else if (!finished.has(exit.to)) back.add(exit);
    }
  }
  return { nodes: [...finished].reverse(), back };
}
