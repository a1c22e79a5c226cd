// The loops in which one item can go round.
import { fact } from '../../common/fact.ts';
import {
  components,
  flowOrder,
  isCycle,
  mainInputs,
  reach,
  shortestRoute,
  type Follow,
} from '../../export/graph.ts';
import { onError, type Connection, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { liveOutputs } from '../../nodes/ports.ts';
import type { Turn } from '../../script/interpreter/trace.ts';
import { isExpression } from '../../script/segments.ts';
import { ANY_LENGTH, BOOLEAN, canBe, constant, type Value } from '../../script/values/value.ts';
import { flowOf } from '../flow/flow.ts';
import { settingValues } from '../flow/settings.ts';
import { UNKNOWN_STATE } from '../flow/state.ts';
import { stateOn } from '../flow/visit.ts';
import { closesLoop, followWithin } from '../order.ts';

/** Whether Loop Over Items can take an item that comes back in the middle of its list as a new list. */
export const resetsOnReturn: (node: WorkflowNode) => boolean = fact((node) => {
  const reset = behaviourOf(node).batches?.reset;
  if (!isExpression(reset)) return reset === true;
  const flow = flowOf(node.workflow);
  const itemOf = (name = ''): Value =>
    (flow.get(node.workflow.byName.get(name)!)?.state ?? UNKNOWN_STATE).item;
  return mainInputs(node)
    .filter((input) => closesLoop(input) && isInBatch(node, input))
    .some((input) => {
      const turn: Turn = {
        runsOf: () => ANY_LENGTH,
        hasRun: () => BOOLEAN,
        isDone: (name) => (name === node.name ? constant(false) : BOOLEAN),
        previousNode: constant(input.from.name),
      };
      const { item } = stateOn(input, flow.get(input.from)) ?? UNKNOWN_STATE;
      const value = settingValues([], { item, itemOf, turn })(reset);
      // n8n resets only on the boolean `true`, and not on the text "true".
      return canBe(value, 'any') || value.cases.some((one) => one.constant === true);
    });
});

/** Whether a connection brings back a batch, and not what left by the done output. */
function isInBatch(loop: WorkflowNode, { from }: Connection): boolean {
  const { output } = behaviourOf(loop).batches!;
  const firstSteps = liveOutputs(loop).flatMap((link) => (link.output === output ? link.to : []));
  return reach(firstSteps, (node) => (node === loop ? [] : liveOutputs(node).map(({ to }) => to))).has(from);
}

/** Whether the node is a Loop Over Items that hands each item out once, and then finishes. */
export function handsOutOnce(node: WorkflowNode): boolean {
  return !!behaviourOf(node).batches && !resetsOnReturn(node);
}

/** Whether a connection is the one on which such a node hands out its batches. */
export function carriesBatches({ from, output }: Connection): boolean {
  return behaviourOf(from).batches?.output === output && handsOutOnce(from);
}

/** The connections that one item can follow more than once, which a batch output is not. */
export const repeatableOutputs: Follow = (node) =>
  handsOutOnce(node) ? liveOutputs(node).filter((link) => !carriesBatches(link)) : liveOutputs(node);

/** Whether one turn of a loop starts at the done output of a Loop Over Items, and so leads back to it from there. */
export function startsAtDone([first]: readonly Connection[]): boolean {
  const { batches } = behaviourOf(first!.from);
  return !!batches && first!.output !== batches.output;
}

/** The shortest route from a node back to itself. */
export function cycleThrough(node: WorkflowNode, follow: Follow): Connection[] | undefined {
  return shortestRoute(node, (reached) => reached === node, follow);
}

/** The strongly connected components that have a cycle. */
export function cyclesAmong(nodes: readonly WorkflowNode[], follow: Follow): WorkflowNode[][] {
  const within = followWithin(nodes, follow);
  return components(nodes, within).filter((group) => isCycle(group, within));
}

/** The groups of nodes in which one item can go round. */
export const itemLoops: (workflow: Workflow) => WorkflowNode[][] = fact((workflow) =>
  flowOrder(workflow)
    .filter((group) => isCycle(group))
    .flatMap((group) => cyclesAmong(group, repeatableOutputs)),
);

/** Whether an item leaves the node by one of its outputs only, as it leaves an If. */
export function choosesOutput(node: WorkflowNode): boolean {
  return knownType(node) ? !behaviourOf(node).takesEveryOutput : onError(node) === 'continueErrorOutput';
}

/** The node's other connections that an item also takes when it takes one of `taken`. */
export function alongside(node: WorkflowNode, taken: readonly Connection[]): Connection[] {
  const outputs = new Set(taken.map(({ output }) => output));
  const own = new Set(taken);
  const takesEvery = !choosesOutput(node);
  return liveOutputs(node).filter((link) => !own.has(link) && (takesEvery || outputs.has(link.output)));
}

/** Whether a connection enters a later input of a Merge that pairs items. Each pair is counted at the first input. */
export function bringsPartner({ to, input }: Connection): boolean {
  return input > 0 && !!behaviourOf(to).merge?.pairs && to.incoming.some((other) => other.input === 0);
}
