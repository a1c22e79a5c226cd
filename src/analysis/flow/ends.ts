import { fact } from '../../common/fact.ts';
import { flowOrder, mainOutputs } from '../../export/graph.ts';
import { BASE, LANGCHAIN, type Workflow, type WorkflowNode } from '../../export/workflow.ts';

export function isOpen(node: WorkflowNode, output: number): boolean {
  return !mainOutputs(node).some((connection) => connection.output === output);
}

/** Whether the items that leave by an output reach nothing that keeps them or tells anyone. */
export function isDeadEnd(node: WorkflowNode, output: number): boolean {
  return mainOutputs(node).every(
    (connection) =>
      connection.output !== output || (isIdle(connection.to) && idleEndsOf(node.workflow).has(connection.to)),
  );
}

function isIdle({ type, disabled }: WorkflowNode): boolean {
  return disabled || type === `${BASE}set` || type === `${BASE}noOp`;
}

/** The idle nodes that only idle nodes follow. */
const idleEndsOf = fact((workflow: Workflow) => {
  const ends = new Set<WorkflowNode>();
  const isAnswered = workflow.nodes.some(returnsLastItem);
  for (const node of flowOrder(workflow).flat().reverse()) {
    const givesAnswer = isAnswered && node.type === `${BASE}set`;
    if (isIdle(node) && !givesAnswer && mainOutputs(node).every(({ to }) => ends.has(to))) ends.add(node);
  }
  return ends;
});

/** Whether a trigger hands its caller whatever the last node puts out. */
function returnsLastItem({ type, parameters }: WorkflowNode): boolean {
  if (type === `${BASE}webhook`) return parameters.responseMode === 'lastNode';
  return type === `${BASE}executeWorkflowTrigger` || type === `${LANGCHAIN}chatTrigger`;
}
