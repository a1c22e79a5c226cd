// The nodes that take no part in any run, and what that does to a finding.
import { fact } from '../common/fact.ts';
import { isUnconnected, reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import { isTrigger } from '../nodes/triggers.ts';
import type { Context, Problem } from './rule.ts';

/** A node of unknown type that nothing leads to may be a trigger. */
export function mayStartRun(node: WorkflowNode): boolean {
  if (isTrigger(node)) return true;
  return node.incoming.length === 0 && !knownType(node) && node.outgoing.some(({ kind }) => kind === 'main');
}

/** The steps that no trigger leads to, with their sub-nodes. */
export const unreachedIn: (workflow: Workflow) => ReadonlySet<WorkflowNode> = fact(({ steps }) => {
  const reached = reach(steps.filter(mayStartRun), ({ outgoing, incoming }) => {
    const next: WorkflowNode[] = [];
    for (const { kind, to } of outgoing) if (kind === 'main') next.push(to);
    for (const { kind, from } of incoming) if (kind !== 'main') next.push(from);
    return next;
  });
  return new Set(reached.size === steps.length ? [] : steps.filter((node) => !reached.has(node)));
});

/** Whether the workflow runs without the node. A part of a workflow has no trigger, and any of it may be meant to run. */
export function isSpare(node: WorkflowNode): boolean {
  const { workflow } = node;
  const { connections, looseConnections, malformedConnections, steps } = workflow;
  if (connections.length === 0 || malformedConnections.length > 0) return false;
  if (isUnconnected(node)) return true;
  const unreached = unreachedIn(workflow);
  // A broken connection may be all that cuts it off.
  return unreached.has(node) && unreached.size < steps.length && looseConnections.length === 0;
}

/** A problem of a spare node is a note. */
export function noteIfSpare(problem: Problem): Problem {
  return problem.node && isSpare(problem.node) ? { ...problem, severity: 'info' } : problem;
}

/** The same under `team` only, for a rule that `strict` holds every node to. */
export function* sparedUnderTeam(problems: Iterable<Problem>, { preset }: Context): Iterable<Problem> {
  for (const problem of problems) yield preset === 'team' ? noteIfSpare(problem) : problem;
}
