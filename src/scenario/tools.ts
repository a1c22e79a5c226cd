// Which tool node a model means by a name.
import { fact } from '../common/fact.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { asToolName } from '../run/nodes/tools.ts';
import type { Reply, ToolCall } from '../run/types.ts';

export const toolsIn: (workflow: Workflow) => readonly WorkflowNode[] = fact(({ steps }) =>
  steps.filter(({ outgoing }) => outgoing.some(({ kind }) => kind === 'ai_tool')),
);

/** A model knows a tool by its node's name with the other characters replaced, or by the name in its settings. */
export function toolCalled(name: string, tools: readonly WorkflowNode[]): WorkflowNode | undefined {
  return (
    tools.find((node) => node.name === name) ??
    tools.find(({ parameters }) => parameters.name === name || parameters.toolName === name) ??
    tools.find((node) => asToolName(node.name) === name)
  );
}

export function toolNamesIn(reply: Reply | object): string[] {
  return [reply].flat().flatMap((call: unknown) => (call as Partial<ToolCall>).tool ?? []);
}
