import type { JsonObject } from '../common/json.ts';
import { activeSubNodes } from '../export/graph.ts';
import { LANGCHAIN, toWorkflow, type Workflow } from '../export/workflow.ts';
import { callsModel } from './models.ts';
import { inputsOf } from './ports.ts';

const PORT = 'ai_languageModel';
const NAME = 'Chat model (added for the run)';

/** The workflow with a chat model attached to each node that needs one and has none. Its own nodes stay as they are. */
export function withChatModels(workflow: Workflow): Workflow {
  const lacking = workflow.steps.filter(
    (node) =>
      callsModel(node) &&
      inputsOf(node).ports.some(({ kind }) => kind === PORT) &&
      activeSubNodes(node, PORT).length === 0,
  );
  if (lacking.length === 0) return workflow;
  const { json, nodes } = workflow;
  const model = { name: NAME, type: `${LANGCHAIN}lmChatOpenAi`, typeVersion: 1.2, parameters: {} };
  const targets = lacking.map(({ name }) => ({ node: name, type: PORT, index: 0 }));
  return toWorkflow({
    ...json,
    nodes: [...nodes.map((node) => node.json), model],
    connections: { ...(json.connections as JsonObject), [NAME]: { [PORT]: [targets] } },
  });
}
