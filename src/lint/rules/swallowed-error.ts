import { exitsOf } from '../../analysis/flow/conditions.ts';
import { passesItemsOn } from '../../analysis/shape/passing.ts';
import { fact } from '../../common/fact.ts';
import { mainOutputs } from '../../export/graph.ts';
import { BASE, onError, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { effectOf } from '../../nodes/effects/effect.ts';
import { writesRows } from '../../nodes/mapping.ts';
import { callsModel } from '../../nodes/models.ts';
import { codeOf, expressionsOf, scriptsOf } from '../../nodes/sites.ts';
import { readsOf } from '../../script/reads.ts';
import { asked, ASKING, ifTrue, save } from '../example-nodes.ts';
import type { Rule } from '../rule.ts';

const nodes = { ...asked, Ask: { ...asked.Ask, onError: 'continueRegularOutput' }, Save: save('done') };

export default {
  id: 'swallowed-error',
  summary: 'A failed model call or write carries on as if it had worked.',
  reason: `With On Error at Continue, a failure leaves by the same output as a success. Unless a later node looks at
\`error\`, an expired key or a lost row shows up nowhere. The same goes for an error output that is connected
just as the success output is.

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
      const fix = (isModel || writesRows(node) || effectOf(node).kind === 'store') && fixFor(node);
      if (!fix) continue;
      yield {
        node,
        path: [...node.path, node.json.onError ? 'onError' : 'continueOnFail'],
        route: mainOutputs(node).slice(0, 1),
        message: `when the ${isModel ? 'model call' : 'write'} of "${node.name}" fails, the run carries on as if it had worked`,
        fix,
      };
    }
  },
} satisfies Rule;

const STOP = 'set On Error to Stop Workflow in its settings';

/** Undefined where a failure is dealt with. */
function fixFor(node: WorkflowNode): string | undefined {
  if (onError(node) === 'continueRegularOutput')
    return isNoticed(node) ? undefined : `${STOP}, or follow it with an If that tests {{ $json.error }}`;
  if (node.type === `${BASE}dataTable` && writesRows(node))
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

/** A test of a failure comes soon after it, and the cap keeps the search linear. */
const MOST_NODES = 30;

function isNoticed(failing: WorkflowNode): boolean {
  const holders = new Set([failing]);
  for (const holder of holders) {
    for (const { to } of mainOutputs(holder)) {
      if (looksForFailure(to) || holders.size > MOST_NODES) return true;
      if (passesItemsOn(to) || to.type === `${BASE}merge` || to.parameters.includeOtherFields)
        holders.add(to);
    }
  }
  return namesAskedForError(failing.workflow).has(failing.name);
}

/** The nodes whose `error` is read by name, as in `$('Ask').item.json.error`. */
const namesAskedForError = fact(({ nodes }: Workflow) => {
  const sites = nodes.flatMap(scriptsOf);
  const reads = sites.flatMap(({ script }) => (/json\??\.error/.test(script.text) ? readsOf(script) : []));
  return new Set(
    reads.filter(({ fields }) => fields?.[0] === 'error').map(({ reference }) => reference?.name),
  );
});

/** A branch on anything that the failed node should have put out sends a failure another way. */
const READS_RESULT = /\$json|\$input|error/;

const looksForFailure = fact((node: WorkflowNode): boolean => {
  if (exitsOf(node).length > 0)
    return expressionsOf(node).some(({ script }) => READS_RESULT.test(script.text));
  if (codeOf(node).some(({ script }) => /\berror\b|\bthrow\b|\bcatch\b/.test(script.text))) return true;
  return expressionsOf(node).some(({ script }) => /\berror\b/.test(script.text));
});
