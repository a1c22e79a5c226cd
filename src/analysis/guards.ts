import type { WorkflowNode } from '../export/workflow.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { outputsOf } from '../nodes/ports.ts';
import { flowOf } from './flow/flow.ts';

/** Whether the node tests a model's reply or asks a person about it. */
export function guardKind(node: WorkflowNode): 'check' | 'approval' | undefined {
  if (behaviourOf(node).question) return 'approval';
  if (outputsOf(node).ports.some(({ kind }) => kind === 'ai_outputParser')) return 'check';
  const { arrival, code = [], branching } = flowOf(node.workflow).get(node) ?? {};
  const testsReply = code.some(({ trace }) => trace.tested.some(({ source }) => source.origin === 'reply'));
  const changesVerdict = branching?.exits.some(({ state }) => state.replies !== arrival?.replies);
  return testsReply || changesVerdict ? 'check' : undefined;
}
