import { sinkKind } from '../../analysis/flow/actions.ts';
import { routeOf } from '../../analysis/flow/route.ts';
import { sinksOf, unapprovedUse, type Sink, type Use } from '../../analysis/flow/sinks.ts';
import { answersStarter } from '../../analysis/flow/starter.ts';
import { isText } from '../../analysis/flow/value.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { writesRows } from '../../nodes/mapping.ts';
import { tableOf } from '../../nodes/tables.ts';
import { asked, ASKING, ifTrue, save, validator } from '../example-nodes.ts';
import type { Context, Rule } from '../rule.ts';

export default {
  id: 'unchecked-model-output',
  summary: 'Model text reaches a write or an action on a route that no check of it guards.',
  reason: `A prompt can ask for a shape, but only the workflow can see that it came. Without a check, a polite
paragraph lands in a category column.

A check tests the content of a reply, and then throws or sets a value that a branch tests. A structured output parser
is one, and \`JSON.parse\` alone is none. Raw text in a review queue, after a failed check, is fine.
Python is not followed.

Under \`team\` each model is reported once, an answer to whoever started the run is fine, and an action that nobody
approves is left to \`unapproved-action\`.`,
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
  *check(workflow, context) {
    const reported = new Set<WorkflowNode>();
    for (const sink of sinksOf(workflow)) {
      const use = sink.uses.find(isUnchecked) ?? rejectedUse(sink);
      if (!use) continue;
      const { source, check } = use.mark;
      if (context.preset === 'team' && (reported.has(source) || teamAllows(sink, context))) continue;
      reported.add(source);
      const { node } = sink;
      yield {
        node,
        path: use.path,
        route: routeOf(source, node, (standing) => standing.check !== 'passed'),
        message: `the reply of "${source.name}" reaches "${node.name}" ${check === 'failed' ? 'even when it fails its check' : 'without a check of what it says'}`,
        fix: sink.isTool
          ? 'have the agent return the values, check them, and use them in an ordinary node after it'
          : 'test the reply in a Code node or with a Structured Output Parser, and connect only the valid branch to this node',
      };
    }
  },
} satisfies Rule;

/** An answer to the caller is what such a workflow is for, and an unapproved action is reported as that. */
function teamAllows(sink: Sink, context: Context): boolean {
  return answersStarter(sink.node) || (!!context.isOn?.('unapproved-action') && !!unapprovedUse(sink));
}

function isUnchecked({ mark }: Use): boolean {
  return isText(mark.kind) && mark.check === 'none';
}

const FOR_A_PERSON = /review|human|manual|attention|error|fail|invalid|reject|alert|notify|log|fallback/i;
const EVIDENCE = /raw|reason|error|attempt|reply|response|output|original/i;

/** A reply that failed its check, used as if it had passed and not kept as evidence. */
function rejectedUse({ node, uses }: Sink): Use | undefined {
  // A message on the failure branch is how a person hears of it.
  if (!writesRows(node) || FOR_A_PERSON.test(tableOf(node)?.name ?? JSON.stringify(node.parameters)))
    return undefined;
  const takesPassed = uses.some(({ mark }) => mark.check === 'passed');
  return uses.find(({ mark, path }) => {
    if (mark.check !== 'failed' || !isText(mark.kind) || EVIDENCE.test(String(path.at(-1)))) return false;
    return takesPassed || mark.kind === 'field' || (sinkKind(node) === 'act' && !answersStarter(node));
  });
}
