import { valueAt } from '../../common/json.ts';
import { subNodes } from '../../export/graph.ts';
import { LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { named, type Field, type Shape } from './fields.ts';

/** The output parser that a chain or an agent uses. One that is attached but not switched on does nothing. */
export function outputParserOf(node: WorkflowNode): WorkflowNode | undefined {
  // The first versions have no switch.
  const isOn = node.parameters.hasOutputParser === true || node.version < 1.3;
  return isOn ? subNodes(node, 'ai_outputParser').find(({ disabled }) => !disabled) : undefined;
}

/** In JSON mode a chain parses the reply, and its keys become the item's fields. */
function mayReplyInJson(node: WorkflowNode): boolean {
  return subNodes(node, 'ai_languageModel').some(
    ({ type, parameters }) =>
      type === `${LANGCHAIN}modelSelector` ||
      ['responseFormat', 'format', 'textFormat'].some((option) => valueAt(parameters, ['options', option])),
  );
}

const TEXT: Field = { type: 'string' };

export function chainReply(node: WorkflowNode): Shape {
  if (mayReplyInJson(node) || node.version < 1.4) return undefined;
  return subNodes(node, 'ai_outputParser').length > 0 ? undefined : named(['text'], TEXT);
}

export function agentReply(node: WorkflowNode): Shape {
  const { agent = 'toolsAgent', options } = node.parameters;
  if (agent !== 'toolsAgent' || node.version < 1.6) return undefined;
  const hasParser = subNodes(node, 'ai_outputParser').length > 0;
  const fields = new Map<string, Field>([['output', hasParser || mayReplyInJson(node) ? {} : TEXT]]);
  if (valueAt(options, ['returnIntermediateSteps'])) fields.set('intermediateSteps', { type: 'array' });
  return fields;
}
