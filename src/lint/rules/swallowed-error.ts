import { effectOf } from '../../workflow/effects/effect.ts';
import { fact } from '../../workflow/fact.ts';
import { exitsOf } from '../../workflow/flow/conditions.ts';
import { mainOutputs } from '../../workflow/graph.ts';
import { writesRows } from '../../workflow/mapping.ts';
import { callsModel } from '../../workflow/models.ts';
import { codeOf, expressionsOf } from '../../workflow/script/sites.ts';
import { passesItemsOn } from '../../workflow/shape/passing.ts';
import { BASE, onError, type WorkflowNode } from '../../workflow/workflow.ts';
import { asked, ASKING, ifTrue, save } from '../example-nodes.ts';
import type { Rule } from '../rule.ts';

const nodes = { ...asked, Ask: { ...asked.Ask, onError: 'continueRegularOutput' }, Save: save('done') };

export default {
  id: 'swallowed-error',
  summary: 'A failed model call or write carries on as if it had worked.',
  reason: `With On Error at Continue, a failure leaves by the same output as a success. Unless a later node looks at
\`error\`, an expired key or a lost row shows up nowhere.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: {
    bad: { nodes, routes: [...ASKING, 'Ask > Save'] },
    good: {
      nodes: { ...nodes, 'Failed?': ifTrue('={{ !!$json.error }}'), Review: save('review') },
      routes: [...ASKING, 'Ask > Failed? > Review', 'Failed?:1 > Save'],
    },
  },
  *check(workflow) {
    for (const node of workflow.nodes) {
      if (node.disabled || onError(node) !== 'continueRegularOutput') continue;
      const isModel = callsModel(node);
      if (!(isModel || writesRows(node) || effectOf(node).kind === 'store') || isNoticed(node)) continue;
      yield {
        node,
        path: [...node.path, node.json.onError ? 'onError' : 'continueOnFail'],
        route: mainOutputs(node).slice(0, 1),
        message: `when the ${isModel ? 'model call' : 'write'} of "${node.name}" fails, the run carries on as if it had worked`,
        fix: 'set On Error to Stop Workflow in its settings, or follow it with an If that tests {{ $json.error }}',
      };
    }
  },
} satisfies Rule;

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
  return false;
}

const looksForFailure = fact((node: WorkflowNode): boolean => {
  if (exitsOf(node).length > 0) return true;
  if (codeOf(node).some(({ script }) => /\berror\b|\bthrow\b|\bcatch\b/.test(script.text))) return true;
  return expressionsOf(node).some(({ script }) => /\berror\b/.test(script.text));
});
