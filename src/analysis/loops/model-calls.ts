// The ceiling on the model calls that one item can cause.
import { fact, type Subject } from '../../common/fact.ts';
import { groupBy } from '../../common/group-by.ts';
import {
  activeSubNodes,
  components,
  isCycle,
  nodesAfter,
  nodesBefore,
  reach,
  type Follow,
} from '../../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { callsModel, modelUseOf, repeatsOf, runsModelWorkflow } from '../../nodes/models.ts';
import { isSubNode, liveOutputs } from '../../nodes/ports.ts';
import { calledWorkflow, entriesOf } from '../../nodes/sub-workflow.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import { flowOf } from '../flow/flow.ts';
import { followWithin } from '../order.ts';
import { boundsOf, uncountedOutputs } from './bounds.ts';
import {
  alongside,
  choosesOutput,
  cyclesAmong,
  handsOutOnce,
  bringsPartner,
  repeatableOutputs,
} from './loops.ts';

/** A number of model calls for each of some nodes. A missing node has none, and no limit is `Infinity`. */
type Calls = Map<WorkflowNode, number>;

/** The most model calls that one item can cause, from whichever trigger. `Infinity` where nothing bounds them. */
export function maxModelCalls(workflow: Workflow): number {
  const calls = callsOnwards(workflow);
  const steps = workflow.steps.filter((node) => !isSubNode(node));
  // Copied nodes and unfinished workflows have models that no trigger leads to yet.
  return highest(calls, steps.filter(isTrigger)) || highest(calls, steps);
}

/** The most model calls of one run of a node on one item, with its tools, parsers and sub-workflows. */
export const callsOfNode: (node: WorkflowNode) => number = guardedAgainstRecursion((node) =>
  node.disabled ? 0 : countCalls(node),
);

const callsOfSubRun = guardedAgainstRecursion((workflow: Workflow) => {
  const entries = entriesOf(workflow);
  return highest(callsOnwards(workflow, entries), entries);
});

/** A tool can be wired to itself, and a workflow can run itself: a count that needs its own result has no limit. */
function guardedAgainstRecursion<S extends Subject>(count: (subject: S) => number): (subject: S) => number {
  const stateOf = fact<S, { calls?: number }>(() => ({}));
  return (subject) => {
    const state = stateOf(subject);
    if (state.calls === undefined) {
      state.calls = Infinity;
      state.calls = count(subject);
    }
    return state.calls;
  };
}

function countCalls(node: WorkflowNode): number {
  if (whyUnlimited(node)) return Infinity;
  const own = runsModelWorkflow(node)
    ? callsOfSubRun(calledWorkflow(node)!)
    : (modelUseOf(node)?.questions ?? 0);
  const attached = sum(activeSubNodes(node).map(callsOfNode));
  if (own + attached === 0) return 0;

  const times = { retry: 1, fallback: 1, 'auto-fix': 1, iterations: 1, pages: 1, code: 1 };
  for (const repeat of repeatsOf(node)) times[repeat.cause] = repeat.times;
  // A parser mends only the last reply, however many rounds led to it.
  const mending = times['auto-fix'] - 1;
  return (
    times.retry * (times.iterations * times.pages * times.code * (own * times.fallback + attached) + mending)
  );
}

/** Why one run of a node can cause any number of calls. Completes a sentence that starts with its name. */
export function whyUnlimited(node: WorkflowNode): string | undefined {
  if (node.disabled) return undefined;
  const model = modelUseOf(node);
  if (model?.questions === Infinity) return model.unlimited;
  if (behaviourOf(node).subWorkflow && !calledWorkflow(node))
    return 'runs a workflow that was not given, which can make any number of calls';
  if (activeSubNodes(node, 'ai_tool').some((tool) => !isTrigger(node) && callsOfNode(tool) > 0))
    return 'has a tool that can call a model, and its model can use a tool many times in one round';
  const { before, after } = aroundModels(node.workflow);
  return before.has(node) && after.has(node) && multiplies(node)
    ? 'makes several items of one, and each of them goes to a model'
    : undefined;
}

/** Whether a node can put out more items than it gets. */
export function multiplies(node: WorkflowNode): boolean {
  const { state } = flowOf(node.workflow).get(node) ?? {};
  return state?.severalFrom === node;
}

/** The nodes that lead to a model, and those that a model leads to. */
export const aroundModels: (workflow: Workflow) => Record<'before' | 'after', ReadonlySet<WorkflowNode>> =
  fact(({ steps }) => {
    const models = steps.filter(callsModel);
    return {
      before: reach(models.flatMap(nodesBefore), nodesBefore),
      after: reach(models.flatMap(nodesAfter), nodesAfter),
    };
  });

/** For each node that the starts lead to, the most calls from the moment that an item enters it. */
function callsOnwards({ steps }: Workflow, starts = steps): Calls {
  const calls: Calls = new Map();
  for (const group of components(starts, liveOutputs).reverse()) {
    for (const [node, amount] of callsInGroup(group, calls)) calls.set(node, amount);
  }
  return calls;
}

/**
 * A bounded loop is unrolled: each round works out the calls with one more turn left.
 * An item that returns to Loop Over Items is finished, so that node's two outputs are counted once, on the way in.
 */
function callsInGroup(group: readonly WorkflowNode[], beyond: Calls): Calls {
  const members = new Set(group);
  const bounds = boundsOf(group[0]!.workflow);
  const inside = followWithin(group, liveOutputs);
  const unbounded: Follow = (node) =>
    inside(node).filter((link) => !bounds.has(link) && !handsOutOnce(link.to));
  const parts = components(group, unbounded).reverse();
  const turns = sum(group.flatMap(inside).map((link) => bounds.get(link) ?? 0));
  if (turns * group.length > MOST_UNROLLED) return new Map(group.map((node) => [node, Infinity]));

  let calls: Calls = new Map();
  for (let left = 0; left <= turns; left++) {
    const later = calls;
    calls = new Map();
    const callsVia = (link: Connection): number => {
      if (!members.has(link.to)) return bringsPartner(link) ? 0 : (beyond.get(link.to) ?? 0);
      if (handsOutOnce(link.to) || bringsPartner(link) || bounds.get(link) === 0) return 0;
      return (bounds.has(link) ? later : calls).get(link.to) ?? 0;
    };
    for (const part of parts) {
      const amount = isCycle(part, unbounded)
        ? callsOfEndlessLoop(part, unbounded, callsVia)
        : callsOfNode(part[0]!) + callsAfter(part[0]!, callsVia);
      for (const node of part) calls.set(node, amount);
    }
  }

  const batches = callsOfBatchLoops(group, calls, turns);
  return new Map(group.map((node) => [node, batches + (handsOutOnce(node) ? 0 : calls.get(node)!)]));
}

/** Turns times nodes. Above this a loop counts as unbounded, since unrolling it would take too long. */
const MOST_UNROLLED = 200_000;

function callsOfBatchLoops(group: readonly WorkflowNode[], calls: Calls, turns: number): number {
  const endless = new Set(cyclesAmong(group, uncountedOutputs).flat());
  const repeated = new Set(cyclesAmong(group, repeatableOutputs).flat());
  return sum(
    group.filter(handsOutOnce).map((node) => {
      const amount = calls.get(node)!;
      if (amount === 0 || !repeated.has(node)) return amount;
      return endless.has(node) ? Infinity : amount * (turns + 1);
    }),
  );
}

/** Waiting for a job costs nothing, however long it takes: only a call on every turn has no limit. */
function callsOfEndlessLoop(
  loop: readonly WorkflowNode[],
  follow: Follow,
  callsVia: (link: Connection) => number,
): number {
  const turning = followWithin(loop, follow);
  const costsEachTurn = (node: WorkflowNode): boolean =>
    callsOfNode(node) > 0 || alongside(node, turning(node)).some((link) => callsVia(link) > 0);
  if (loop.some(costsEachTurn)) return Infinity;
  return loop.reduce((most, node) => Math.max(most, callsAfter(node, callsVia)), 0);
}

/** Branches are exclusive, and a fan-out adds up. */
function callsAfter(node: WorkflowNode, callsVia: (link: Connection) => number): number {
  const outputs = [...groupBy(liveOutputs(node), ({ output }) => output).values()].map((links) =>
    sum(links.map(callsVia)),
  );
  return choosesOutput(node) ? outputs.reduce((a, b) => Math.max(a, b), 0) : sum(outputs);
}

function highest(calls: Calls, nodes: readonly WorkflowNode[]): number {
  return nodes.reduce((most, node) => Math.max(most, calls.get(node) ?? 0), 0);
}

function sum(amounts: readonly number[]): number {
  return amounts.reduce((a, b) => a + b, 0);
}
