import { baseType } from '../catalog/catalog.ts';
import { effectOf, operationOf } from '../effects/effect.ts';
import { fact } from '../fact.ts';
import { subNodes } from '../graph.ts';
import { forEachString, valueAt } from '../json.ts';
import { asksModel, callsModel } from '../models.ts';
import { codeOf } from '../script/sites.ts';
import { outputParserOf } from '../shape/replies.ts';
import { runsSubWorkflow } from '../sub-workflow.ts';
import { isTrigger } from '../triggers.ts';
import { BASE, LANGCHAIN, type Workflow, type WorkflowNode } from '../workflow.ts';

/** Whether the node stops the run until a person answers. */
export function asksPerson({ type, parameters, disabled }: WorkflowNode): boolean {
  if (disabled) return false;
  if (type === `${BASE}wait`) return parameters.resume === 'form' || parameters.resume === 'webhook';
  if (type === `${BASE}form`) return parameters.operation !== 'completion';
  return parameters.operation === 'sendAndWait' || type.endsWith('HitlTool') || type.endsWith('.gotoHuman');
}

/** With only an Approve button and no time limit, the run goes on after a yes or not at all. */
export function resumesOnlyOnYes({ type, parameters }: WorkflowNode): boolean {
  return (
    parameters.operation === 'sendAndWait' &&
    type.startsWith(BASE) &&
    (parameters.responseType ?? 'approval') === 'approval' &&
    valueAt(parameters, ['approvalOptions', 'values', 'approvalType']) !== 'double' &&
    !valueAt(parameters, ['options', 'limitWaitTime'])
  );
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

/** Requests that search, fetch or render, and so change nothing. */
const LOOKUP =
  /search|lookup|analy[sz]|advice|scrap|crawl|query|embed|generat|render|convert|extract|speech|tts|predict|upload|graphql|tavily|serp|apify|brightdata|fal\.(?:run|ai)|kie\.ai|piapi|heygen|leonardo|openai|wavespeed|googleapis\.com\/v1beta|pdf|image|video|chart/i;

/** How a node uses what it is given: it keeps it in n8n, or acts on it outside. Undefined where that is not certain. */
export const sinkKind: (node: WorkflowNode) => 'store' | 'act' | undefined = fact((node) => {
  const { kind } = effectOf(node);
  if (node.disabled || (kind !== 'store' && kind !== 'act')) return undefined;
  if (asksModel(node) || asksPerson(node) || runsSubWorkflow(node)) return undefined;
  const type = baseType(node);
  if (/httpRequest$/i.test(type)) {
    const { method, requestMethod, url } = node.parameters;
    const changes = /^(?:POST|PUT|PATCH|DELETE)$/.test((method ?? requestMethod) as string);
    if (!changes || typeof url !== 'string' || LOOKUP.test(url)) return undefined;
  } else if (type.startsWith(LANGCHAIN) || /graphql|airtop/.test(type)) return undefined;
  else if (/^=?\s*(?:select|with)\b/i.test(node.parameters.query as string)) return undefined;
  else if (codeOf(node).some(({ script }) => LOOKUP.test(script.text))) return undefined;
  return answersStarter(node) ? undefined : kind;
});

/** A draft or a label waits for a person, and is easy to take back. */
export function onlyPrepares(node: WorkflowNode): boolean {
  const status = valueAt(node.parameters, ['additionalFields', 'status']) ?? 'draft';
  if (baseType(node) === `${BASE}wordpress`)
    return operationOf(node) === 'post: create' && status === 'draft';
  return /draft|label/i.test(operationOf(node) ?? '');
}

const CHATS = /^(?:telegram|whatsApp|slack|discord|microsoftTeams|twilio|mattermost)$/;
const CALLERS = /webhook|form|chat|mail|outlook|telegram|whatsApp|slack|twilio|executeWorkflow/i;
const REPLY_URL = /reply|respon|callback|send_?(?:text|message)|\/messages\b/i;
const RECIPIENTS = [
  'sendTo',
  'toEmail',
  'toRecipients',
  'to',
  'chatId',
  'recipientPhoneNumber',
  'channelId',
  'user',
];

const callersOf = fact(({ nodes }: Workflow) => {
  const types = nodes.filter((node) => CALLERS.test(node.type) && isTrigger(node)).map(({ type }) => type);
  return new Set(types);
});

/** Whether the node answers whoever started the run, or addresses someone who may be them. */
function answersStarter(node: WorkflowNode): boolean {
  const type = baseType(node);
  if (type === `${BASE}respondToWebhook`) return true;
  const callers = callersOf(node.workflow);
  if (callers.size === 0) return false;
  if (CHATS.test(type.slice(BASE.length)) && callers.has(`${type}Trigger`)) return true;
  const { operation, url } = node.parameters;
  if (operation === 'reply' || (typeof url === 'string' && REPLY_URL.test(url))) return true;
  return RECIPIENTS.some((name) =>
    /\$(?:json|\(|node|fromAI)/.test(JSON.stringify(node.parameters[name] ?? '')),
  );
}
