import { fact, type Subject } from '../../common/fact.ts';
import { groupBy } from '../../common/group-by.ts';
import { isObject, objectsIn, valueAt } from '../../common/json.ts';
import { components, isCycle, type Follow } from '../../export/graph.ts';
import { LANGCHAIN, type Connection, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { liveOutputs } from '../../nodes/catalog/ports.ts';
import { asksModel, calledWorkflow, entriesOf, isSubNode, runsModelWorkflow } from '../../nodes/models.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import { cyclesAmong, followWithin, handsOutOnce, repeatableOutputs } from '../loops.ts';
import { boundsOf } from './bounds.ts';
import { alongside, choosesOutput, isJoined } from './branches.ts';
import { activeSubNodes, repeatsOf } from './repeats.ts';

/** A number of model calls for each of some nodes. A missing node has none, and no limit is `Infinity`. */
type Calls = Map<WorkflowNode, number>;

/** The most model calls that one item can cause, from whichever trigger. `Infinity` where nothing bounds them. */
export function maxModelCalls(workflow: Workflow): number {
  const calls = callsOnwards(workflow);
  const steps = workflow.nodes.filter((node) => !isSubNode(node));
  // Copied nodes and unfinished workflows have models that no trigger leads to yet.
  return highest(calls, steps.filter(isTrigger)) || highest(calls, steps);
}

/** The most model calls of one run of a node on one item, with its tools, parsers and sub-workflows. */
export const callsOfNode: (node: WorkflowNode) => number = counted((node) =>
  node.disabled ? 0 : countCalls(node),
);

const callsOfSubRun = counted((workflow: Workflow) => {
  const entries = entriesOf(workflow);
  return highest(callsOnwards(workflow, entries), entries);
});

/** A tool can be wired to itself, and a workflow can run itself: a count that needs its own result has no limit. */
function counted<S extends Subject>(count: (subject: S) => number): (subject: S) => number {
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

/** Their calls are among those of the node that they are attached to. */
const COUNTED_BY_HOST = new Set([
  `${LANGCHAIN}modelSelector`,
  `${LANGCHAIN}outputParserAutofixing`,
  `${LANGCHAIN}outputParserStructured`,
]);

function countCalls(node: WorkflowNode): number {
  const called = runsModelWorkflow(node) ? calledWorkflow(node) : undefined;
  const own = called ? callsOfSubRun(called) : promptsOf(node);
  const attached = sum(activeSubNodes(node).map(callsOfNode));
  if (own + attached === 0) return 0;

  const times = { retry: 1, fallback: 1, 'auto-fix': 1, iterations: 1 };
  for (const repeat of repeatsOf(node)) times[repeat.cause] = repeat.times;
  // A parser mends only the last reply, however many rounds led to it.
  const mending = times['auto-fix'] - 1;
  return times.retry * (times.iterations * (own * times.fallback + attached) + mending);
}

/** How many questions the node puts to its model when each is answered well at once. */
function promptsOf(node: WorkflowNode): number {
  if (!asksModel(node) || COUNTED_BY_HOST.has(node.type)) return 0;
  if (summarisesInPieces(node)) return Infinity;
  const { guardrails } = node.parameters;
  if (!isObject(guardrails)) return 1;
  const custom = objectsIn(valueAt(guardrails, ['custom', 'guardrail']));
  return (
    ['jailbreak', 'nsfw', 'topicalAlignment'].filter((check) => guardrails[check]).length + custom.length
  );
}

/** Unless told to stuff the text into one prompt, the chain makes a call for each piece of it. */
export function summarisesInPieces({ type, parameters }: WorkflowNode): boolean {
  const method = valueAt(parameters, [
    'options',
    'summarizationMethodAndPrompts',
    'values',
    'summarizationMethod',
  ]);
  return type === `${LANGCHAIN}chainSummarization` && (method ?? parameters.type) !== 'stuff';
}

/** For each node that the starts lead to, the most calls from the moment that an item enters it. */
function callsOnwards({ nodes }: Workflow, starts = nodes): Calls {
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
    const worth = (link: Connection): number => {
      if (!members.has(link.to)) return isJoined(link) ? 0 : (beyond.get(link.to) ?? 0);
      if (handsOutOnce(link.to) || isJoined(link) || bounds.get(link) === 0) return 0;
      return (bounds.has(link) ? later : calls).get(link.to) ?? 0;
    };
    for (const part of parts) {
      const amount = isCycle(part, unbounded)
        ? callsOfEndlessLoop(part, unbounded, worth)
        : callsOfNode(part[0]!) + callsAfter(part[0]!, worth);
      for (const node of part) calls.set(node, amount);
    }
  }

  const batches = callsOfBatchLoops(group, calls, turns);
  return new Map(group.map((node) => [node, batches + (handsOutOnce(node) ? 0 : calls.get(node)!)]));
}

/** Keeps the work in proportion on a graph that no one would draw. */
const MOST_UNROLLED = 200_000;

function callsOfBatchLoops(group: readonly WorkflowNode[], calls: Calls, turns: number): number {
  const bounds = boundsOf(group[0]!.workflow);
  const endless = new Set(
    cyclesAmong(group, (node) => repeatableOutputs(node).filter((link) => !bounds.has(link))).flat(),
  );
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
  worth: (link: Connection) => number,
): number {
  const turning = followWithin(loop, follow);
  const costsEachTurn = (node: WorkflowNode): boolean =>
    callsOfNode(node) > 0 || alongside(node, turning(node)).some((link) => worth(link) > 0);
  if (loop.some(costsEachTurn)) return Infinity;
  return loop.reduce((most, node) => Math.max(most, callsAfter(node, worth)), 0);
}

/** Branches are exclusive, and a fan-out adds up. */
function callsAfter(node: WorkflowNode, worth: (link: Connection) => number): number {
  const outputs = [...groupBy(liveOutputs(node), ({ output }) => output).values()].map((links) =>
    sum(links.map(worth)),
  );
  return choosesOutput(node) ? outputs.reduce((a, b) => Math.max(a, b), 0) : sum(outputs);
}

function highest(calls: Calls, nodes: readonly WorkflowNode[]): number {
  return nodes.reduce((most, node) => Math.max(most, calls.get(node) ?? 0), 0);
}

function sum(amounts: readonly number[]): number {
  return amounts.reduce((a, b) => a + b, 0);
}
