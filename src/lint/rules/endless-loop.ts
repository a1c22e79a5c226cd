import { isSink } from '../../analysis/actions.ts';
import { flowOf } from '../../analysis/flow/flow.ts';
import { evaluationsOf } from '../../analysis/flow/visit.ts';
import { isStuck, unboundedOutputs } from '../../analysis/loops/bounds.ts';
import { cyclesAmong, itemLoops, repeatableOutputs, resetsOnReturn } from '../../analysis/loops/loops.ts';
import { fetches, modelLoopsOf, oneTurn } from '../../analysis/loops/model-loops.ts';
import { followWithin } from '../../analysis/order.ts';
import { isStarted } from '../../analysis/upstream.ts';
import { shortestRoute, type Follow } from '../../export/graph.ts';
import { onError, type Connection, type WorkflowNode } from '../../export/workflow.ts';
import { sourceOf } from '../../nodes/decoding/sources.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { effectOf } from '../../nodes/effect.ts';
import { errorOutput } from '../../nodes/ports.ts';
import { expressionsOf } from '../../nodes/sites.ts';
import { isExpression } from '../../script/segments.ts';
import { ifTrue } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';

const nodes = {
  Start: 'manualTrigger',
  Fetch: {
    type: 'httpRequest',
    parameters: { url: 'https://example.com/items' },
    onError: 'continueErrorOutput',
  },
  Pause: 'wait',
};

export default {
  id: 'endless-loop',
  summary: 'A loop without a model that nothing can end, or that retries an outside call without a bound.',
  reason: `A run that never ends holds a worker, fills the execution log, and can get a service to block the account.

It is an error where a failed call is tried again for as long as it fails, where no node on the loop can send an item
another way, and where the test that would end it looks at something that the loop never changes. It is a warning where
only code, or a fetch that finds nothing, could end it.

Waiting for a job, with a fetch and a test on every turn, is fine. So is a loop that a counter ends, or in which a
person answers on every turn. A loop with a model is left to \`model-loop\`.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: { nodes, routes: ['Start > Fetch', 'Fetch:1 > Pause > Fetch'] },
    good: {
      nodes: { ...nodes, 'Again?': ifTrue('={{ $runIndex < 3 }}') },
      routes: ['Start > Fetch', 'Fetch:1 > Again? > Pause > Fetch'],
    },
  },
  *check(workflow, { isOn }) {
    const withModel = new Set(
      isOn('model-loop') && itemLoops(workflow).length > 0
        ? modelLoopsOf(workflow).map(({ route }) => route[0]!.from)
        : [],
    );
    for (const loop of itemLoops(workflow)) {
      if (loop.some((node) => withModel.has(node)) || !loop.some(isStarted)) continue;
      // Working out the bounds is slow, and most loops are fine without them.
      const problem = problemIn(loop, repeatableOutputs) && problemIn(loop, unboundedOutputs(workflow, true));
      if (problem) yield problem;
    }
  },
} satisfies Rule;

function problemIn(loop: readonly WorkflowNode[], follow: Follow): Problem | undefined {
  return cyclesAmong(loop, follow).flatMap(
    (part) => retry(part, follow) ?? withoutExit(part, follow) ?? [],
  )[0];
}

function at(route: readonly Connection[], node: WorkflowNode, message: string, fix: string): Problem {
  return { node, route, path: [...route.at(-1)!.path, 'node'], message, fix };
}

/** Whether a branch looks only at the error that a node leaves in the item when it continues on failure. */
function testsFailureOf(node: WorkflowNode, branch: WorkflowNode): boolean {
  const operands = flowOf(node.workflow).get(branch)!.branching?.operands ?? [];
  const failure = sourceOf(node, 'failure');
  return (
    operands.length > 0 && operands.every(({ taints }) => taints.some(({ source }) => source === failure))
  );
}

/** A failure that leads back to its own node: by the error output, or by a branch that tests for the error. */
function retry(loop: readonly WorkflowNode[], follow: Follow): Problem | undefined {
  const within = followWithin(loop, follow);
  for (const node of loop) {
    const failures = errorOutput(node);
    const test = onError(node) === 'continueRegularOutput' && loop.find((one) => testsFailureOf(node, one));
    if ((failures === undefined && !test) || effectOf(node).kind === 'none') continue;
    const onward: Follow = (from) =>
      from === node && !test ? within(from).filter(({ output }) => output === failures) : within(from);
    const straight = shortestRoute(
      node,
      (reached) => reached === node,
      (from) => (from !== node && from !== test && behaviourOf(from).branches ? [] : onward(from)),
    );
    const route = straight ?? shortestRoute(node, (reached) => reached === node, onward);
    if (!route || (test && !straight?.some(({ from }) => from === test))) continue;
    const problem = at(
      route,
      node,
      `"${node.name}" is tried again for as long as it fails, so an error that lasts keeps the run going for ever`,
      `delete the connection from "${route.at(-1)!.from.name}" to "${node.name}", and turn on Retry On Fail in the node's Settings; or put an If on {{ $runIndex < 3 }} on the way back`,
    );
    return straight ? problem : { ...problem, severity: 'warning' };
  }
  return undefined;
}

/** A way round on which no test can come out differently on a later turn. */
function withoutExit(loop: readonly WorkflowNode[], follow: Follow): Problem | undefined {
  const changes = loop.some((node) => behaviourOf(node).output.kind !== 'same' || behaviourOf(node).batches);
  const canTurnAway = (node: WorkflowNode): boolean => {
    const { branches, judges, merge, findsKnown } = behaviourOf(node);
    const traces = evaluationsOf(flowOf(node.workflow).get(node)!).map(({ trace }) => trace);
    const isLive =
      changes || traces.some(({ varies, counts, references }) => varies || counts || references.length === 0);
    return !!judges || !!merge?.pairs || !!findsKnown || (!!branches && isLive && !isStuck(node, loop));
  };
  const [part] = cyclesAmong(
    loop.filter((node) => !canTurnAway(node)),
    follow,
  );
  if (!part) return undefined;
  const route = oneTurn(part[0]!, followWithin(part, follow));
  const { from, to } = route.at(-1)!;
  const { batches } = behaviourOf(to);
  if (batches && route[0]!.output !== batches.output) {
    const fix = 'connect the steps for each batch to the loop output, and let nothing lead back from done';
    return at(
      route,
      to,
      `the done output of "${to.name}" leads back to it, so those steps get no batches, and once done fires they repeat for ever`,
      fix,
    );
  }
  const stale = route.find(({ from }) => behaviourOf(from).branches)?.from;
  if (stale) {
    const fix = `lead the loop back to the node that fetches what "${stale.name}" tests, or past the one that sets its counter to the start`;
    return at(
      route,
      stale,
      `nothing on this loop changes what "${stale.name}" tests, so an item that enters it goes round for ever`,
      fix,
    );
  }
  const fix = resetsOnReturn(to)
    ? `turn off Reset in the options of "${to.name}"`
    : `delete the connection from "${from.name}" to "${to.name}", or put an If between them that ends the loop`;
  // A fixed request gets the same kind of answer each time, unless the loop itself changes that.
  const acts = route.some(({ from }) => isSink(from));
  const mayEnd = route
    .map(({ from }) => from)
    .find(
      (node) =>
        ['returned', 'unknown'].includes(behaviourOf(node).output.kind) ||
        behaviourOf(node).count === 'several' ||
        (fetches(node) && (acts || !behaviourOf(node).request || expressionsOf(node).length > 0)) ||
        isExpression(behaviourOf(node).batches?.reset),
    );
  const message = `the loop back to "${to.name}" has no branch, so it ${mayEnd ? `ends only if "${mayEnd.name}" ever fails or puts out nothing` : 'never ends'}`;
  return { ...at(route, to, message, fix), severity: mayEnd ? 'warning' : undefined };
}
