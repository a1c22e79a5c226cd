import { fact } from './fact.ts';
import { components, flowOrder, isCycle, mainOutputs, type Follow } from './graph.ts';
import { valueAt } from './json.ts';
import { isExpression } from './script/segments.ts';
import { callsItself, subWorkflowTriggers } from './sub-workflow.ts';
import { BASE, type Connection, type Workflow, type WorkflowNode } from './workflow.ts';

export function isBatchLoop(node: WorkflowNode): boolean {
  return node.type === `${BASE}splitInBatches` && !node.disabled;
}

/** The output on which Loop Over Items hands out each batch. */
export function batchOutput(node: WorkflowNode): number {
  return node.version >= 3 ? 1 : 0;
}

/** With Reset on, Loop Over Items takes what comes back as a new list, and never finishes. */
export function alwaysResets({ parameters }: WorkflowNode): boolean {
  const reset = valueAt(parameters, ['options', 'reset']);
  return reset === true || (isExpression(reset) && /^=\s*\{\{\s*true\s*\}\}\s*$/.test(reset));
}

/**
 * The connections that one item can follow more than once. Loop Over Items hands each item out once, so its batch
 * output is not among them. A node that runs its own workflow leads back to that workflow's trigger.
 */
export const repeatableOutputs: Follow = fact((node): readonly Connection[] => {
  const outputs = mainOutputs(node);
  if (isBatchLoop(node) && !alwaysResets(node))
    return outputs.filter(({ output }) => output !== batchOutput(node));
  if (node.disabled) return outputs.filter(({ output }) => output === 0);
  const caller = [
    node,
    ...node.incoming.filter(({ kind }) => kind === 'ai_tool').map(({ from }) => from),
  ].find((candidate) => !candidate.disabled && callsItself(candidate));
  if (!caller) return outputs;
  const path = [...caller.path, 'parameters', 'workflowId'];
  const calls = subWorkflowTriggers(node.workflow).map((to) => ({
    from: node,
    to,
    kind: 'main',
    output: 0,
    input: 0,
    path,
  }));
  return [...outputs, ...calls];
});

/** The groups of nodes in which one item can go round. */
export const itemLoops: (workflow: Workflow) => WorkflowNode[][] = fact((workflow) => {
  const mayLoop =
    flowOrder(workflow).some((group) => isCycle(group)) || subWorkflowTriggers(workflow).length > 0;
  return mayLoop
    ? components(workflow.nodes, repeatableOutputs).filter((group) => isCycle(group, repeatableOutputs))
    : [];
});
