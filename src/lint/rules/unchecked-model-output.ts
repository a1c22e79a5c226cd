import { isSink, mayBeQuery, recipientOf } from '../../analysis/actions.ts';
import { inEffect } from '../../analysis/flow/state.ts';
import type { Visit } from '../../analysis/flow/visit.ts';
import { intakesOf, isToolTaint, routeOf, taintFlows, type Intake } from '../../analysis/taint.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { effectOf } from '../../nodes/effect.ts';
import { writesRows } from '../../nodes/mapping.ts';
import { isText, type Taint } from '../../script/values/taint.ts';
import { asked, ASKING, ifTrue, save, validator } from '../example-nodes.ts';
import type { Rule } from '../rule.ts';

export default {
  id: 'unchecked-model-output',
  summary: 'Model text can reach a write or an action without passing a check.',
  reason: `A prompt can ask for a shape, but only the workflow can check that the reply has it. Without a check, a polite
paragraph lands in a category column.

A check tests the content of a reply, and then throws or sets a value that a branch tests. A structured output parser
is one, and \`JSON.parse\` alone is none. Raw text in a review queue, after a failed check, is fine.

It is a warning where the reply passes Python or a community node, which may check it, and where it goes into a POST,
which may be only a query.

Under \`team\` each model is reported once, and an outside action that no person approved is left to \`unapproved-action\`.`,
  severity: { strict: 'error', team: 'warning' },
  examples: {
    bad: { nodes: { ...asked, Save: save('={{ $json.text }}') }, routes: [...ASKING, 'Ask > Save'] },
    good: {
      nodes: {
        ...asked,
        Check: validator,
        'Valid?': ifTrue('={{ $json.valid }}'),
        Save: save('={{ $json.category }}'),
      },
      routes: [...ASKING, 'Ask > Check > Valid? > Save'],
    },
  },
  *check(workflow, { preset, isOn }) {
    // Under `team`, an action is left to `unapproved-action`, and a reply to the sender needs no check.
    const isLeftToOthers = (taint: Taint, _: Intake, visit: Visit): boolean =>
      preset === 'team' &&
      effectOf(visit.node).kind === 'act' &&
      (isOn('unapproved-action') || recipientOf(visit)?.is === 'sender') &&
      taint.approval !== 'given';
    const flows = taintFlows<Intake>(workflow, {
      sources: ['reply'],
      sinks: (visit) => (isSink(visit.node) ? intakesOf(visit) : []),
      sanitisers: [(taint) => !isText(taint) || taint.check === 'passed', isKeptForReview, isLeftToOthers],
    });
    const reported = new Set<WorkflowNode>();
    for (const [node, all] of flows) {
      const { taint, sink, visit, flow } = all.find(({ taint }) => taint.check === 'none') ?? all[0];
      const model = taint.source.node;
      if (preset === 'team' && reported.has(model)) continue;
      reported.add(model);
      const { unfollowed } = visit.arrival;
      const lack =
        taint.check === 'failed' ? 'even when it fails its check' : 'without a check of what it says';
      yield {
        node,
        path: sink.path,
        route: routeOf(taint, node, flow, ({ check }) => check !== 'passed'),
        severity: unfollowed || mayBeQuery(node) ? 'warning' : undefined,
        message: `the reply of "${model.name}" reaches "${node.name}" ${lack}${unfollowed ? `, unless "${unfollowed.name}" checks it, which flowlatch cannot follow` : ''}`,
        fix: isToolTaint(node, taint)
          ? 'have the agent return the values, check them, and use them in an ordinary node after it'
          : 'test the reply in a Code node or with a Structured Output Parser, and connect only the valid branch to this node',
      };
    }
  },
} satisfies Rule;

/**
 * Whether a reply that failed its check is kept for a person to review: raw, or quoted in a sentence. That is not so
 * for a parsed field in a cell of its own, nor for a write that stores failed and passed replies alike.
 */
function isKeptForReview(
  { source, check, form, escape }: Taint,
  { taints }: Intake,
  { node, arrival, settings }: Visit,
): boolean {
  if (check !== 'failed') return false;
  // A message on the failure branch is how a person hears of it.
  if (!writesRows(node)) return true;
  const hasPassedToo = taints.some(
    (other) => other.source === source && inEffect(other, arrival).check === 'passed',
  );
  // A cell such as a status, with another fixed text on each route, tells the rows apart.
  const isMarked = settings.some(
    ({ value }) => value.cases.filter(({ constant }) => typeof constant === 'string').length > 1,
  );
  return (!hasPassedToo || isMarked) && (form !== 'parsed' || escape !== 'none');
}
