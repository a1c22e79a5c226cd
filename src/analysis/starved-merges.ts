// A Merge that needs items at all of its inputs, where one item can get to only some of them.
import { groupBy } from '../common/group-by.ts';
import { mainInputs } from '../export/graph.ts';
import type { Connection, WorkflowNode } from '../export/workflow.ts';
import { behaviourOf, isBranching } from '../nodes/describe.ts';
import { visitOf } from './flow/flow.ts';
import { isStarted, isUpstream, shareTrigger } from './upstream.ts';

/** What keeps the inputs of a Merge apart: that they belong to different triggers, or a node that picks one output. */
export function starvedBy(merge: WorkflowNode): 'triggers' | WorkflowNode | undefined {
  const { needsEveryInput, matchesFields } = behaviourOf(merge).merge ?? {};
  if (!needsEveryInput) return undefined;
  const inputs = [...groupBy(mainInputs(merge), ({ input }) => input).values()].flatMap(([only, other]) =>
    other || !isStarted(only!.from) ? [] : only!,
  );
  if (inputs.some(({ from }) => !shareTrigger(from, inputs[0]!.from))) return 'triggers';
  // A request or a query can bring a list without our knowing.
  if (matchesFields) return undefined;
  const outputOf = new Map<WorkflowNode, number>();
  for (const { from, output } of inputs.flatMap(onlyRouteTo)) {
    if ((outputOf.get(from) ?? output) !== output && picksOneOutput(from)) return from;
    outputOf.set(from, output);
  }
  return undefined;
}

const MOST_STEPS_BACK = 30;

/** The connections that every item on this one has taken. */
function onlyRouteTo(last: Connection): Connection[] {
  const route = [last];
  for (const { from } of route) {
    const inputs = mainInputs(from);
    if (inputs.length === 1 && route.length < MOST_STEPS_BACK) route.push(inputs[0]!);
  }
  return route;
}

/** Several items, or the turns of a loop, can take an output each. */
function picksOneOutput(node: WorkflowNode): boolean {
  const behaviour = behaviourOf(node);
  return (
    isBranching(behaviour) &&
    !behaviour.takesEveryOutput &&
    !node.json.alwaysOutputData &&
    !visitOf(node).arrival.severalFrom &&
    !isUpstream(node, node)
  );
}
