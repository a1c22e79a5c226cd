import { baseType } from './catalog/catalog.ts';
import { outputsOf } from './catalog/ports.ts';
import { declaredEffect, effectOf } from './effects/effect.ts';
import { fact } from './fact.ts';
import { mainOutputs, reach, subNodes } from './graph.ts';
import { codeOf } from './script/sites.ts';
import { callsItself, inlineWorkflow, subWorkflowTriggers } from './sub-workflow.ts';
import { BASE, LANGCHAIN, type WorkflowNode } from './workflow.ts';

/** The routes that generate, and not those of the same providers that list models, embed or poll a job. */
const MODEL_ROUTE =
  /\/chat\/completions\b|\/v1\/completions\b|api\.anthropic\.com\/v1\/messages(?!\/)|(?:openai\.com|\.x\.ai|openrouter\.ai\/api)(?:\/openai)?\/v1\/(?:responses(?!\/)|images\/(?:generations|edits)|audio\/|threads\/[^\s"']{0,200}runs(?!\/))|:(?:stream)?generateContent\b|:11434\/api\/(?:generate|chat)\b|ollama[^\s"']{0,60}\/api\/(?:generate|chat)\b|cohere\.(?:ai|com)\/v\d\/(?:chat|generate)|bedrock-runtime\.[^\s"']{0,200}\/(?:invoke|converse)|api-inference\.huggingface\.co\/models/i;

const HTTP_TYPES = new Set([`${BASE}httpRequest`, `${LANGCHAIN}toolHttpRequest`]);

/** A sub-node is attached to another node, and takes no items itself. */
export function isSubNode(node: WorkflowNode): boolean {
  const { ports } = outputsOf(node);
  const kinds = ports.length > 0 ? ports : node.outgoing;
  return kinds.length > 0 && kinds.every(({ kind }) => kind !== 'main');
}

/** The chat models that a node uses, also through its tools, parsers and model selectors. */
export function modelsOf(node: WorkflowNode): WorkflowNode[] {
  const attached = [...reach(subNodes(node), (sub) => subNodes(sub))];
  return attached.filter((sub) => sub.outgoing.some(({ kind }) => kind === 'ai_languageModel'));
}

/** Whether the node sends a prompt to a provider's API by its own HTTP request or code. */
export function callsModelOverHttp(node: WorkflowNode): boolean {
  const { url } = node.parameters;
  if (HTTP_TYPES.has(baseType(node))) return typeof url === 'string' && MODEL_ROUTE.test(url);
  return codeOf(node).some(({ script }) => effectOf(node).kind === 'act' && MODEL_ROUTE.test(script.text));
}

const callsModelItself = fact((node: WorkflowNode): boolean => {
  if (node.disabled) return false;
  if (declaredEffect(node) === 'model') return !isSubNode(node);
  if (node.incoming.some(({ kind }) => kind === 'ai_languageModel')) return !isSubNode(node);
  return (
    baseType(node) === `${BASE}messageAnAgent` ||
    callsModelOverHttp(node) ||
    !!inlineWorkflow(node)?.nodes.some(callsModel)
  );
});

/**
 * Whether an item that enters the node costs a model call: a chain, an agent, a provider's node, a request to a
 * provider, or a sub-workflow that is in this file and has one of these. A disabled node passes its input on.
 */
export const callsModel: (node: WorkflowNode) => boolean = fact((node): boolean => {
  if (callsModelItself(node)) return true;
  if (node.disabled || !callsItself(node)) return false;
  const inside = reach(subWorkflowTriggers(node.workflow), (from) => mainOutputs(from).map(({ to }) => to));
  return [...inside].some(callsModelItself);
});
