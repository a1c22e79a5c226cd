import { fact } from '../../common/fact.ts';
import { forEachString, valueAt } from '../../common/json.ts';
import { subNodes } from '../../export/graph.ts';
import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { effectOf, operationOf } from '../../nodes/effects/effect.ts';
import { callsModel } from '../../nodes/models.ts';
import { runsSubWorkflow } from '../../nodes/sub-workflow.ts';
import { chainReply, outputParserOf } from '../shape/replies.ts';

/** Whether the node stops the run until a person answers. */
export function asksPerson({ type, parameters, disabled }: WorkflowNode): boolean {
  if (disabled) return false;
  if (type === `${BASE}wait`) return parameters.resume === 'form' || parameters.resume === 'webhook';
  if (type === `${BASE}form`) return parameters.operation !== 'completion';
  return parameters.operation === 'sendAndWait' || type.endsWith('HitlTool') || type.endsWith('.gotoHuman');
}

/** With only an Approve button and no time limit, the run goes on after a yes or not at all. */
export function resumesOnlyOnYes(node: WorkflowNode): boolean {
  const { type, parameters } = node;
  return (
    parameters.operation === 'sendAndWait' &&
    type.startsWith(BASE) &&
    (parameters.responseType ?? 'approval') === 'approval' &&
    valueAt(parameters, ['approvalOptions', 'values', 'approvalType']) !== 'double' &&
    !canTimeOut(node)
  );
}

/** When its time is up, a question lets the item through with no answer. */
export function canTimeOut({ parameters }: WorkflowNode): boolean {
  return !!(parameters.limitWaitTime ?? valueAt(parameters, ['options', 'limitWaitTime']));
}

const NO_TEXT = /textClassifier|sentimentAnalysis|guardrails|mistralAi|vectorStore/;
const MEDIA = /^(?:audio|video): (?!analyze)|^image: (?!analyze)/;
const TEXT_ROUTE = /completions|messages|responses|generateContent|\/api\/(?:chat|generate)/i;

/** Whether a model's own words leave the node. A classifier only picks an output, and a picture is no text. */
export const givesReply: (node: WorkflowNode) => boolean = fact((node) => {
  if (!callsModel(node) || runsSubWorkflow(node) || NO_TEXT.test(node.type)) return false;
  if (node.type === `${BASE}httpRequest`) return TEXT_ROUTE.test(node.parameters.url as string);
  return effectOf(node).kind === 'model' && !MEDIA.test(operationOf(node) ?? '');
});

/** Whether a parser or the provider holds the reply to a schema. */
export function hasSchema(node: WorkflowNode): boolean {
  const parser = outputParserOf(node);
  if (parser) return parser.type !== `${LANGCHAIN}outputParserItemList`;
  let found = node.type === `${LANGCHAIN}informationExtractor`;
  for (const { parameters } of [node, ...subNodes(node, 'ai_languageModel')])
    forEachString(parameters, (text) => (found ||= /json_schema|response_?schema/i.test(text)));
  return found;
}

const ANY_REPLY = [
  'text',
  'output',
  'response',
  'message',
  'content',
  'choices',
  'candidates',
  'mergedResponse',
];
const REPLY_FIELDS = new Map([
  [`${LANGCHAIN}agent`, ['output']],
  [`${LANGCHAIN}informationExtractor`, ['output']],
  [`${LANGCHAIN}openAi`, ['output', 'message', 'content', 'choices']],
]);

/** The fields in which a node can put what its model said. */
export function replyFields(node: WorkflowNode): readonly string[] {
  const shape = node.type === `${LANGCHAIN}chainLlm` ? chainReply(node) : undefined;
  return shape ? [...shape.keys()] : (REPLY_FIELDS.get(node.type) ?? ANY_REPLY);
}
