import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { effectOf } from '../../nodes/effect.ts';
import { errorWorkflowId, linkedWorkflow } from '../../nodes/sub-workflow.ts';
import type { Context, Rule } from '../rule.ts';

export default {
  id: 'external-action',
  summary: 'A node, tool or piece of code that can act outside n8n.',
  reason: `A sent message or a changed record cannot be taken back. A workflow that prepares work for a person
should end in n8n's own Data Tables.

Any HTTP request counts, and so do a sub-workflow or error workflow that is not among the files, SQL that is not a plain \`SELECT\`, a
model's built-in tools, and code that reaches the network or the host. A disabled or unconnected node counts too,
since one click makes it live. A known read is not an action, unless it changes something, as a trigger that marks
email as read or a vector store that creates its table does. A node type or operation that flowlatch does not
know is an error until the config allows it.`,
  severity: { strict: 'error', team: 'off' },
  examples: {
    bad: {
      nodes: {
        Start: 'manualTrigger',
        Notify: { type: 'gmail', parameters: { sendTo: 'desk@example.com' } },
      },
      routes: ['Start > Notify'],
    },
    good: {
      nodes: { Start: 'manualTrigger', Inbox: { type: 'gmail', parameters: { operation: 'getAll' } } },
      routes: ['Start > Inbox'],
    },
  },
  coversInline: true,
  *check(workflow, context) {
    const errorWorkflow = errorWorkflowId(workflow);
    if (errorWorkflow && mayAct(errorWorkflow, workflow, context)) {
      yield {
        path: ['settings', 'errorWorkflow'],
        message: 'when a run fails, its error workflow runs, and that can act outside n8n',
        fix: "set Error Workflow to No Workflow in the workflow's Settings, or check the two files together",
      };
    }
    for (const node of workflow.steps) {
      const { kind, does, keys, span } = effectOf(node);
      if ((kind !== 'act' && kind !== 'unknown') || context.allows(node)) continue;
      const path = node.path.concat(keys);
      const subject = `"${node.name}"${node.disabled ? ', though disabled,' : ''}`;
      yield kind === 'act'
        ? {
            node,
            path,
            span,
            message: `${subject} can act outside n8n: it ${does}`,
            fix: 'remove it and write to a Data Table that a person reviews, or use the team preset if it is meant to act',
          }
        : {
            node,
            path,
            message: `${subject} might act outside n8n: it ${does}`,
            fix: "remove it, or check what it does and allow it in your project's config",
          };
    }
  },
} satisfies Rule;

function mayAct(id: string, from: Workflow, context: Context): boolean {
  const acts = (node: WorkflowNode): boolean =>
    ['act', 'unknown'].includes(effectOf(node).kind) && !context.allows(node);
  return linkedWorkflow(from, id)?.steps.some(acts) ?? true;
}
