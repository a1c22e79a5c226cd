import { fact } from '../../common/fact.ts';
import { objectsIn, valueAt, type JsonPath } from '../../common/json.ts';
import { LANGCHAIN, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { callsModel } from '../../nodes/models.ts';
import { expressionsOf, type Site } from '../../nodes/sites.ts';
import { runsSubWorkflow } from '../../nodes/sub-workflow.ts';
import { gapIn } from '../shape/fields.ts';
import { outlineArriving, shapeArriving } from '../shape/shape.ts';

/** The nodes that hold a prompt. */
export const promptersOf: (workflow: Workflow) => WorkflowNode[] = fact(({ steps }) =>
  steps.filter((node) => callsModel(node) && !runsSubWorkflow(node)),
);

const TEXT_SETTINGS = new Map([
  [`${LANGCHAIN}agent`, 'text'],
  [`${LANGCHAIN}chainLlm`, 'text'],
  [`${LANGCHAIN}informationExtractor`, 'text'],
  [`${LANGCHAIN}sentimentAnalysis`, 'inputText'],
  [`${LANGCHAIN}textClassifier`, 'inputText'],
]);
const MESSAGE_LISTS = ['messages', 'responses'];

/** The keys of the prompt that the author wrote. Undefined where the node takes one from its input, or sends a file. */
export function promptKeys(node: WorkflowNode): JsonPath | undefined {
  const setting = TEXT_SETTINGS.get(node.type);
  if (setting) return (parameter(node, 'promptType') ?? 'define') === 'define' ? [setting] : undefined;
  const list = MESSAGE_LISTS.find((name) => node.parameters[name] && parameter(node, name) !== undefined);
  const messages = list ? objectsIn(valueAt(node.parameters, [list, 'values'])) : [];
  const last = messages.at(-1);
  return last && [list!, 'values', last[1], 'content'];
}

/** Whether the node takes its prompt from `chatInput`, which is certain not to arrive. */
export function lacksChatInput(node: WorkflowNode): boolean {
  if (!TEXT_SETTINGS.has(node.type) || parameter(node, 'promptType') !== 'auto') return false;
  return [outlineArriving, shapeArriving].every((arriving) => gapIn(arriving(node), ['chatInput']));
}

/** The expressions in a prompter's settings, without those that the editor hides. */
export function promptExpressions(node: WorkflowNode): Site[] {
  return expressionsOf(node).filter(({ keys }) => parameter(node, keys[0] as string) !== undefined);
}
