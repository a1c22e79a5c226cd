import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { objectsIn, own, valueAt, type JsonObject } from '../common/json.ts';
import { mainInputs, reach } from '../export/graph.ts';
import { BASE, LANGCHAIN, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { baseType, knownType } from './catalog/catalog.ts';
import { liveOutputs, outputsOf } from './catalog/ports.ts';
import { declaredEffect, effectOf } from './effects/effect.ts';
import { codeOf } from './sites.ts';
import {
  calledId,
  callsItself,
  inlineWorkflow,
  runsSubWorkflow,
  subWorkflowTriggers,
} from './sub-workflow.ts';
import { isManualTrigger, isTrigger } from './triggers.ts';

/** The routes that generate, and not those of the same providers that list models, embed or poll a job. */
const MODEL_ROUTE = new RegExp(
  [
    /\/chat\/completions\b|\/v1\/completions\b/,
    /anthropic[\w.]{0,20}\/v1\/messages(?!\/)/,
    /\/v1\/(?:responses(?!\/)|images\/(?:generations|edits)|audio\/(?:speech|transcriptions|translations))/,
    /openai\.com\/v1\/threads\/[^"\n]{0,200}runs(?!\/)/,
    /openai\.azure\.com\/openai\/(?:responses(?!\/)|deployments\/[^"\n]{0,200}\/(?:completions|images|audio))/,
    /:(?:stream)?generateContent\b|aiplatform\.googleapis\.com\/[^"\n]{0,300}:(?:stream)?rawPredict\b/,
    /(?::11434|ollama[^\s"']{0,60})\/api\/(?:generate|chat)\b/,
    /cohere\.(?:ai|com)\/v\d\/(?:chat|generate)|mistral\.ai\/v1\/(?:ocr|(?:agents|fim)\/completions)/,
    /\/v1\/(?:chat|completion)-messages(?!\/)|flowise[^\s"']{0,60}\/api\/v1\/prediction\//,
    /bedrock-runtime\.[^"\n]{0,200}\/(?:invoke|converse)/,
    /huggingface\.co\/(?:hf-inference\/)?models\/|api\.cloudflare\.com\/[^"\n]{0,200}\/ai\/run\//,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** Hosted image, video and speech models, whose jobs are started by a POST and polled by a GET. */
const MODEL_JOB =
  /\bfal\.run\/(?!.*\/requests\/)|replicate\.com\/v1\/.*predictions(?!\/)|openai\.com\/v1\/videos(?!\/)|runwayml\.com\/v1\/\w+_to_|leonardo\.ai\/api\/rest\/v1\/generations|elevenlabs\.io\/v1\/(?:text|speech)-to-|stability\.ai\/v\w+\/(?:generation|stable-image)/;

/** Longer than any route above. What follows in a URL is its query. */
const LONGEST_URL = 1000;

/** Where an expression joins two parts of an address. */
const JOINT = /['"`] ?\+ ?['"`]/g;

/** Where the address shows nothing, a POST with one of these is taken to ask the model. */
const MODEL_CREDENTIALS = new Set<unknown>(
  'anthropic azureOpenAi cohere deepSeek googlePalm groq mistralCloud ollama openAi openRouter perplexity xAi'
    .split(' ')
    .map((provider) => `${provider}Api`),
);
const WHOLLY_COMPUTED = /^=\{\{[^/]*\}\}$/;

const HTTP_TYPES = new Set([`${BASE}httpRequest`, `${LANGCHAIN}toolHttpRequest`]);

/** A community node says what it is only by its name, after the last dot. */
const COMMUNITY_MODEL =
  /\.(?:open_?ai|chat_?gpt|anthropic|claude|(?:google)?gemini|deep_?seek|groq|grok|mistral|ollama|open_?router|perplexity|lite_?llm|llm)(?!\w*trigger)\w*$/i;

/** A sub-node is attached to another node, and takes no items itself. */
export function isSubNode(node: WorkflowNode): boolean {
  const { ports } = outputsOf(node);
  const kinds = ports.length > 0 ? ports : node.outgoing;
  return kinds.length > 0 && kinds.every(({ kind }) => kind !== 'main');
}

/** The chat models that a node asks, also through its parsers and model selectors. A tool asks its own. */
export function modelsOf(node: WorkflowNode): WorkflowNode[] {
  const partsOf = (whole: WorkflowNode): WorkflowNode[] =>
    whole.incoming.filter(({ kind }) => kind !== 'main' && kind !== 'ai_tool').map(({ from }) => from);
  const parts = [...reach(partsOf(node), partsOf)];
  return parts.filter((part) => part.outgoing.some(({ kind }) => kind === 'ai_languageModel'));
}

/** Whether the node sends a prompt to a provider's API by its own HTTP request, command or code. */
function callsModelOverHttp(node: WorkflowNode): boolean {
  if (HTTP_TYPES.has(baseType(node))) return requestsModel(node.parameters);
  const command = own(node.parameters, 'command');
  if (typeof command === 'string') return MODEL_ROUTE.test(command.slice(0, LONGEST_URL));
  return effectOf(node).kind === 'act' && codeOf(node).some(({ script }) => MODEL_ROUTE.test(script.text));
}

function requestsModel(parameters: JsonObject): boolean {
  const { url } = parameters;
  if (typeof url !== 'string') return false;
  const route = url.slice(0, LONGEST_URL).replace(JOINT, '');
  if (MODEL_ROUTE.test(route)) return true;
  if ((own(parameters, 'method') ?? own(parameters, 'requestMethod')) !== 'POST') return false;
  const { jsonBody, body, bodyParameters, nodeCredentialType } = parameters;
  if (MODEL_CREDENTIALS.has(nodeCredentialType) && WHOLLY_COMPUTED.test(route)) return true;
  const fields = objectsIn(valueAt(bodyParameters, ['parameters'])).map(
    ([{ name }]) => `${JSON.stringify(name)}:`,
  );
  return MODEL_JOB.test(route) || [jsonBody, body, fields.join()].some(isChatRequest);
}

/** The body that nearly every provider takes, which shows a model call where the URL is computed or private. */
function isChatRequest(body: unknown): boolean {
  return (
    typeof body === 'string' && /\bmodel["']?\s*:/.test(body) && /\b(?:messages|prompt)["']?\s*:/.test(body)
  );
}

/** Whether the node, which may be a sub-node such as a tool, puts a question to a model itself. */
export const asksModel: (node: WorkflowNode) => boolean = fact((node): boolean => {
  if (node.disabled) return false;
  if (node.incoming.some(({ kind }) => kind === 'ai_languageModel')) return true;
  if (node.outgoing.some(({ kind }) => kind !== 'main' && kind !== 'ai_tool')) return false;
  if (!knownType(node)) return COMMUNITY_MODEL.test(node.type.slice(-LONGEST_URL));
  return (
    declaredEffect(node).kind === 'model' ||
    baseType(node) === `${BASE}messageAnAgent` ||
    callsModelOverHttp(node)
  );
});

/** The workflow that a node runs, where the export has it: inline, the node's own, or one of the `others` in its file. */
export function calledWorkflow(node: WorkflowNode, others: readonly Workflow[] = []): Workflow | undefined {
  if (node.disabled || !runsSubWorkflow(node)) return undefined;
  const id = calledId(node);
  if (!id) return inlineWorkflow(node);
  return callsItself(node) ? node.workflow : byId(others).get(id);
}

const indexes = new WeakMap<readonly Workflow[], Map<unknown, Workflow>>();

/** An export of a whole instance holds thousands of workflows that call one another. */
function byId(workflows: readonly Workflow[]): ReadonlyMap<unknown, Workflow> {
  if (!indexes.has(workflows))
    indexes.set(workflows, new Map(workflows.map((workflow) => [workflow.json.id, workflow])));
  return indexes.get(workflows)!;
}

/** Where a workflow starts when another one runs it. Without a trigger for that, n8n takes the manual one. */
export const entriesOf: (workflow: Workflow) => readonly WorkflowNode[] = fact((workflow) => {
  const triggers = subWorkflowTriggers(workflow);
  if (triggers.length > 0) return triggers;
  return workflow.nodes.filter((node) =>
    isTrigger(node) ? isManualTrigger(node) : mainInputs(node).length === 0 && !isSubNode(node),
  );
});

/** What happens when another workflow runs this one: whether it asks a model, and a caller of each one that it runs. */
const subRunOf = fact((workflow: Workflow) => {
  const nodes = [...reach(entriesOf(workflow), (node) => liveOutputs(node).map(({ to }) => to))];
  const callers = nodes.filter((node) => runsSubWorkflow(node) && !node.disabled);
  const byCallee = groupBy(callers, (node) => calledId(node) ?? node);
  return { asks: nodes.some(asksModel), callers: [...byCallee.values()].map(([first]) => first!) };
});

/** Whether the node runs a workflow that calls a model, at any depth. */
export function runsModelWorkflow(node: WorkflowNode, others: readonly Workflow[] = []): boolean {
  const first = calledWorkflow(node, others);
  if (!first) return false;
  const called = reach([first], (workflow) =>
    subRunOf(workflow).callers.flatMap((caller) => calledWorkflow(caller, others) ?? []),
  );
  return [...called].some((workflow) => subRunOf(workflow).asks);
}

/**
 * Whether an item that enters the node costs a model call: a chain, an agent, a provider's node, a request to a
 * provider, or a sub-workflow that is in this one and has one of these. A disabled node passes its input on.
 */
export const callsModel: (node: WorkflowNode) => boolean = fact(
  (node) => (asksModel(node) || (runsSubWorkflow(node) && runsModelWorkflow(node))) && !isSubNode(node),
);
