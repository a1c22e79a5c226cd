import { visitOf } from '../../analysis/flow/flow.ts';
import { taintsInSettings } from '../../analysis/flow/settings.ts';
import type { Visit } from '../../analysis/flow/visit.ts';
import { rankOf } from '../../analysis/order.ts';
import { taintFlows, type Sink } from '../../analysis/taint.ts';
import { isUpstream } from '../../analysis/upstream.ts';
import { fact } from '../../common/fact.ts';
import { mainOutputs } from '../../export/graph.ts';
import { onError, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { effectOf } from '../../nodes/effect.ts';
import { writesRows } from '../../nodes/mapping.ts';
import { callsModel } from '../../nodes/models.ts';
import { asked, ASKING, ifTrue, save } from '../example-nodes.ts';
import type { Rule } from '../rule.ts';

const nodes = { ...asked, Ask: { ...asked.Ask, onError: 'continueRegularOutput' }, Save: save('done') };

export default {
  id: 'swallowed-error',
  summary: 'A failed model call or write carries on as if it had worked.',
  reason: `With On Error at Continue, a failure leaves by the same output as a success. Unless a later node looks at
\`error\`, an expired key or a lost row shows up nowhere. The same goes for an error output that is connected
just as the success output is.

A request or an app's step counts too where a later one deletes or pays without its result, as when a backup fails and
the original is deleted. A message that is not sent does not.

A Data Table's error output does not help: when one row of several fails, the rest are not written, and all of them
leave by the success output.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: {
    bad: { nodes, routes: [...ASKING, 'Ask > Save'] },
    good: {
      nodes: { ...nodes, 'Failed?': ifTrue('={{ !!$json.error }}'), Review: save('review') },
      routes: [...ASKING, 'Ask > Failed? > Review', 'Failed?:1 > Save'],
    },
  },
  *check(workflow) {
    for (const node of workflow.steps) {
      if (node.disabled || onError(node) === 'stopWorkflow') continue;
      const isModel = callsModel(node);
      const isWrite = writesRows(node) || effectOf(node).kind === 'store';
      const harmful = isModel || isWrite ? undefined : lastingStepAfter(node);
      const fix = (isModel || isWrite || harmful) && fixFor(node);
      if (!fix) continue;
      yield {
        node,
        path: [...node.path, node.json.onError ? 'onError' : 'continueOnFail'],
        route: mainOutputs(node).slice(0, 1),
        message: harmful
          ? `when "${node.name}" fails, "${harmful.name}" still ${effectOf(harmful).action === 'pay' ? 'pays' : 'deletes'}`
          : `when the ${isModel ? 'model call' : 'write'} of "${node.name}" fails, the run carries on as if it had worked`,
        fix,
      };
    }
  },
} satisfies Rule;

const deletesAndPayments = fact(({ steps }: Workflow) =>
  steps.filter((node) => !node.disabled && ['delete', 'pay'].includes(effectOf(node).action!)),
);

/** A later step that cannot be undone, and that reads only from before this one, so that a failure does not hold it up. */
function lastingStepAfter(failing: WorkflowNode): WorkflowNode | undefined {
  const { kind, action } = effectOf(failing);
  // Tidying up is meant to go on after a lost message, or after something that was gone already.
  if ((kind !== 'read' && kind !== 'act') || action === 'send' || action === 'delete') return undefined;
  return deletesAndPayments(failing.workflow).find(
    (later) =>
      isUpstream(failing, later) &&
      rankOf(failing) < rankOf(later) &&
      taintsInSettings(visitOf(later).settings).every(({ source }) => rankOf(source.node) < rankOf(failing)),
  );
}

const STOP = 'set On Error to Stop Workflow in its settings';

/** Undefined where a failure is dealt with. */
function fixFor(node: WorkflowNode): string | undefined {
  if (onError(node) === 'continueRegularOutput')
    return isNoticed(node) ? undefined : `${STOP}, or follow it with an If that tests {{ $json.error }}`;
  if (effectOf(node).kind === 'store' && writesRows(node))
    return `${STOP}: a Data Table's error output loses rows without a sign`;
  return outputsMeet(node) && !isNoticed(node)
    ? `${STOP}, or connect its error output to a queue that a person reviews`
    : undefined;
}

/** Whether failures go nowhere but where successes go. */
function outputsMeet(node: WorkflowNode): boolean {
  const successes = new Set(mainOutputs(node).flatMap(({ output, to }) => (output === 0 ? [to] : [])));
  const failures = mainOutputs(node).filter(({ output }) => output > 0);
  return failures.length > 0 && failures.every(({ to }) => successes.has(to));
}

function isNoticed(failing: WorkflowNode): boolean {
  return noticedFailures(failing.workflow).has(failing);
}

/** The nodes whose failure a later node reads or tests for. */
const noticedFailures = fact((workflow: Workflow): ReadonlySet<WorkflowNode> => {
  const flows = taintFlows(workflow, { sources: ['failure', 'result'], sinks: noticedAt, sanitisers: [] });
  return new Set([...flows.values()].flat().map(({ taint }) => taint.source.node));
});

/** A node notices a failure if it reads the error, or tests anything that the failed node should have put out. */
function noticedAt({ node, settings, code, branching }: Visit): Sink[] {
  const tested = [
    ...(branching?.operands.flatMap(({ taints }) => taints) ?? []),
    ...[...(branching ? settings.flatMap(({ parts }) => parts) : []), ...code].flatMap(
      ({ trace }) => trace.tested,
    ),
  ];
  const read = settings
    .flatMap(({ value }) => value.taints)
    .filter(({ source }) => source.origin === 'failure');
  return [
    { path: node.path, taints: [...read, ...tested.filter(({ form }) => !!branching || form === 'text')] },
  ];
}
