// The rules that fail a workflow, whatever it does in a run. The one about secrets is in `leaks.ts`.
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import type { Context, Problem } from '../lint/rule.ts';
import autoMapping from '../lint/rules/auto-mapping.ts';
import externalAction from '../lint/rules/external-action.ts';
import modelLoop from '../lint/rules/model-loop.ts';
import { effectOf } from '../nodes/effect.ts';
import type { Remark, TopicId } from './remarks.ts';

const isUnknown = (node: WorkflowNode): boolean => effectOf(node).kind === 'unknown';

/** `external-action` objects to a node that it does not know, and no student fails for that. */
const CONTEXT: Context = { preset: 'strict', allows: isUnknown, isOn: () => false };

export function remarksOn(id: string, problems: Iterable<Problem>): Remark[] {
  return [...problems].map(({ message, node }) => ({ topic: id as TopicId, message, node: node?.name }));
}

export function gateRemarks(workflow: Workflow): Remark[] {
  const unknown = workflow.nodes.filter(isUnknown).map((node): Remark => ({
    topic: 'cannot-run',
    message: `"${node.name}" ${effectOf(node).does}`,
    node: node.name,
  }));
  const broken = [externalAction, modelLoop, autoMapping].flatMap((rule) =>
    remarksOn(rule.id, rule.check(workflow, CONTEXT)),
  );
  return [...broken, ...unknown];
}
