// The parts of a workflow of which flowlatch cannot tell what they do.
import { fact } from '../common/fact.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import { describe } from '../nodes/describe.ts';
import { codeOf } from '../nodes/sites.ts';
import { calledWorkflow, errorWorkflowId, linkedWorkflow, partsOf } from '../nodes/sub-workflow.ts';
import { unfollowedCallIn } from './flow/flow.ts';

export interface Unchecked {
  readonly kind: 'unknown-node' | 'python' | 'sub-workflow' | 'error-workflow' | 'no-nodes' | 'unread';
  /** Null for a part that is no node. */
  readonly node: string | null;
  readonly message: string;
}

/** In the workflow, and in those that it runs. Nothing here is masked yet. */
export function uncheckedIn(workflow: Workflow): Unchecked[] {
  if (workflow.steps.length === 0) return [{ kind: 'no-nodes', node: null, message: 'it has no nodes' }];
  const unchecked: Unchecked[] = [];
  for (const part of partsOf(workflow)) {
    const place = part === workflow ? '' : ` in ${part.name ? `"${part.name}"` : 'a workflow that it runs'}`;
    for (const { node, kind, says } of gapsIn(part))
      unchecked.push({ kind, node: node.name, message: `"${node.name}"${place} ${says}` });
    const id = errorWorkflowId(part);
    if (id && !linkedWorkflow(part, id))
      unchecked.push({
        kind: 'error-workflow',
        node: null,
        message: `the error workflow${place} ${NOT_GIVEN}`,
      });
  }
  const call = unfollowedCallIn(workflow);
  if (call) {
    const message = `"${call.name}" is too many calls or nodes away to follow values into the workflow that it runs`;
    unchecked.push({ kind: 'sub-workflow', node: call.name, message });
  }
  return unchecked;
}

const NOT_GIVEN = 'was not given, or was given twice';

const gapsIn = fact(({ steps }: Workflow) =>
  steps.flatMap((node) => {
    const gap = gapAt(node);
    return gap ? { node, ...gap } : [];
  }),
);

function gapAt(node: WorkflowNode): { kind: Unchecked['kind']; says: string } | undefined {
  if (!knownType(node))
    return { kind: 'unknown-node', says: `is a node that flowlatch does not know (${node.type})` };
  const { effect, subWorkflow } = describe(node);
  if (subWorkflow) {
    if (calledWorkflow(node)) return undefined;
    const isStored = !!subWorkflow.id && !subWorkflow.id.includes('{{');
    return {
      kind: 'sub-workflow',
      says: `runs a workflow that ${isStored ? NOT_GIVEN : 'flowlatch cannot identify'}`,
    };
  }
  if (codeOf(node).some(({ script }) => script.language === 'python'))
    return { kind: 'python', says: 'is Python, through which values are not followed' };
  return effect.kind === 'unknown' ? { kind: 'unknown-node', says: effect.does } : undefined;
}
