// Lint's rules in grading: those that a rubric forbids, and those that explain why a run went wrong.
import { fact } from '../common/fact.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { withoutConfig } from '../lint/advice.ts';
import type { Context, Problem, Rule } from '../lint/rule.ts';
import { RULES } from '../lint/rules/index.generated.ts';
import { isSpare } from '../lint/spare.ts';
import { problemsIn } from '../lint/sub-workflows.ts';
import { describe } from '../nodes/describe.ts';
import { effectOf } from '../nodes/effect.ts';
import { calledWorkflow } from '../nodes/sub-workflow.ts';
import type { Criterion } from './rubric/rubric.ts';
import type { Remark } from './topics.ts';

/** A request to a model is no outside action. */
export const CONTEXT: Context = {
  preset: 'strict',
  allows: (node) => !!describe(node).model && !!describe(node).request,
  isOn: () => false,
};

export const ruleOf = (id: string): Rule => RULES.find((rule) => rule.id === id)!;

function isUnknown(node: WorkflowNode): boolean {
  return effectOf(node).kind === 'unknown' || (!!describe(node).subWorkflow && !calledWorkflow(node));
}

/** No student fails for a node that is not connected, or for one that flowlatch cannot see into. */
export function ruleRemarks(workflow: Workflow, { id, rule, feedback, level }: Criterion): Remark[] {
  return problemsIn(workflow, ruleOf(rule!), CONTEXT).map((problem): Remark => {
    const { node, message, severity } = problem;
    const remark = { topic: id, message, node: node?.name, fix: feedback ?? fixOf(problem) };
    if (node && isSpare(node))
      return { ...remark, level: 'note', message: `${message}, though it is not connected` };
    if (level === 'fail' && node && isUnknown(node))
      return { topic: 'cannot-run', message: `"${node.name}" ${effectOf(node).does}`, node: node.name };
    return severity === 'info' ? { ...remark, level: 'note' } : remark;
  });
}

/** A student has no config and no preset to choose. */
export function fixOf({ fix }: Problem): string {
  const own = withoutConfig(fix).replace(/[;,] or [^;,]*\b(?:preset|budget)\b.*$/, '');
  return `${own.charAt(0).toUpperCase()}${own.slice(1)}.`;
}

const EXPLAINING = [
  'syntax-error',
  'expression-not-enabled',
  'missing-node-reference',
  'invalid-parameter',
  'unknown-field',
];

/** They are looked for only once a check has failed. */
export const causesIn: (workflow: Workflow) => readonly Problem[] = fact((workflow) =>
  EXPLAINING.flatMap((id) => problemsIn(workflow, ruleOf(id), CONTEXT)),
);
