// Where items end without a trace.
import { fact } from '../common/fact.ts';
import { flowOrder, mainOutputs } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { behaviourOf, describe } from '../nodes/describe.ts';

export function isUnwired(node: WorkflowNode, output: number): boolean {
  return !mainOutputs(node).some((connection) => connection.output === output);
}

/** Whether the items that leave by an output reach nothing that keeps them or tells anyone. */
export function isDeadEnd(node: WorkflowNode, output: number): boolean {
  return mainOutputs(node).every(
    (connection) => connection.output !== output || idleEndsOf(node.workflow).has(connection.to),
  );
}

/** Whether a node at most edits an item's fields. */
function isIdle(node: WorkflowNode): boolean {
  const { effect, output, branches, batches, merge } = behaviourOf(node);
  if (effect.kind !== 'none' || branches || batches || merge) return false;
  return output.kind === 'same' || output.kind === 'edit';
}

/** The idle nodes that only idle nodes follow. */
const idleEndsOf = fact((workflow: Workflow) => {
  const ends = new Set<WorkflowNode>();
  const isAnswered = workflow.steps.some((node) => describe(node).trigger?.returnsLastItem);
  for (const node of flowOrder(workflow).flat().reverse()) {
    const givesAnswer = isAnswered && behaviourOf(node).output.kind === 'edit';
    if (isIdle(node) && !givesAnswer && mainOutputs(node).every(({ to }) => ends.has(to))) ends.add(node);
  }
  return ends;
});
