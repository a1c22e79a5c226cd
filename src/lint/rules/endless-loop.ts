import { unattendedOutputs } from '../../analysis/loops/bounds.ts';
import { possibleEndOf, retryIn, turnWithoutExit } from '../../analysis/loops/endless-loops.ts';
import {
  cyclesAmong,
  itemLoops,
  repeatableOutputs,
  resetsOnReturn,
  startsAtDone,
} from '../../analysis/loops/loops.ts';
import { modelLoopsOf } from '../../analysis/loops/model-loops.ts';
import { isStarted } from '../../analysis/upstream.ts';
import type { Follow } from '../../export/graph.ts';
import type { Connection, WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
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
only code or a fetch that finds nothing could end it, and for a retry that passes some other branch.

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
      const problem = problemIn(loop, repeatableOutputs) && problemIn(loop, unattendedOutputs);
      if (problem) yield problem;
    }
  },
} satisfies Rule;

function problemIn(loop: readonly WorkflowNode[], follow: Follow): Problem | undefined {
  return cyclesAmong(loop, follow).flatMap(
    (part) => retry(part, follow) ?? withoutExit(part, follow) ?? [],
  )[0];
}

/** A loop is reported at the connection that closes it. */
function placeOf(route: readonly Connection[]): Pick<Problem, 'route' | 'path'> {
  return { route, path: [...route.at(-1)!.path, 'node'] };
}

function retry(loop: readonly WorkflowNode[], follow: Follow): Problem | undefined {
  const found = retryIn(loop, follow);
  if (!found) return undefined;
  const { node, route, mayEnd } = found;
  return {
    node,
    ...placeOf(route),
    message: `"${node.name}" is tried again for as long as it fails, so an error that lasts keeps the run going for ever`,
    fix: `delete the connection from "${route.at(-1)!.from.name}" to "${node.name}", and turn on Retry On Fail in the node's Settings; or put an If on {{ $runIndex < 3 }} on the way back`,
    severity: mayEnd ? 'warning' : undefined,
  };
}

function withoutExit(loop: readonly WorkflowNode[], follow: Follow): Problem | undefined {
  const route = turnWithoutExit(loop, follow);
  if (!route) return undefined;
  const { from, to } = route.at(-1)!;
  if (startsAtDone(route)) {
    return {
      node: to,
      ...placeOf(route),
      message: `the done output of "${to.name}" leads back to it, so those steps get no batches, and once done fires they repeat for ever`,
      fix: 'connect the steps for each batch to the loop output, and let nothing lead back from done',
    };
  }
  const branch = route.find(({ from }) => behaviourOf(from).branches)?.from;
  if (branch) {
    return {
      node: branch,
      ...placeOf(route),
      message: `nothing on this loop changes what "${branch.name}" tests, so an item that enters it goes round for ever`,
      fix: `lead the loop back to the node that fetches what "${branch.name}" tests, or past the one that sets its counter to the start`,
    };
  }
  const end = possibleEndOf(route);
  return {
    node: to,
    ...placeOf(route),
    message: `the loop back to "${to.name}" has no branch, so it ${end ? `ends only if "${end.name}" ever fails or puts out nothing` : 'never ends'}`,
    fix: resetsOnReturn(to)
      ? `turn off Reset in the options of "${to.name}"`
      : `delete the connection from "${from.name}" to "${to.name}", or put an If between them that ends the loop`,
    severity: end ? 'warning' : undefined,
  };
}
