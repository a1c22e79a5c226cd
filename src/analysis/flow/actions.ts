import { fact } from '../../common/fact.ts';
import { valueAt } from '../../common/json.ts';
import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { baseType } from '../../nodes/catalog/catalog.ts';
import { effectOf, operationOf } from '../../nodes/effects/effect.ts';
import { asksModel } from '../../nodes/models.ts';
import { codeOf } from '../../nodes/sites.ts';
import { runsSubWorkflow } from '../../nodes/sub-workflow.ts';
import { asksPerson } from './roles.ts';

/** How a node uses what it is given: it keeps it in n8n, or acts on it outside. Undefined where that is not certain. */
export const sinkKind: (node: WorkflowNode) => 'store' | 'act' | undefined = fact((node) => {
  const { kind } = effectOf(node);
  if (node.disabled || (kind !== 'store' && kind !== 'act')) return undefined;
  if (asksModel(node) || asksPerson(node) || runsSubWorkflow(node)) return undefined;
  return mayOnlyLookUp(node) ? undefined : kind;
});

/** Requests that search, fetch or render, and so change nothing. */
const LOOKUP =
  /(?<!re)search|lookup|analy[sz]|advice|scrap|crawl|query|embed|generat|render|convert|extract|speech|tts|predict|graphql|verif|enrich|pdf|image|video|chart|screenshot/i;
const LOOKUP_SERVICE =
  /tavily|serp|apify|brightdata|fal\.(?:run|ai)|kie\.ai|piapi|heygen|leonardo|openai|wavespeed|jsoncut|googleapis\.com\/v1beta/i;
const LOOKUP_PURPOSE = /(?<![a-z])(?:get|fetch|list|find|check|read|retriev|download)|(?<=[a-z_])Get/i;
const OPENING = 60;

function mayOnlyLookUp(node: WorkflowNode): boolean {
  const type = baseType(node);
  if (/httpRequest$/i.test(type)) return !isChangingRequest(node);
  if (type.startsWith(LANGCHAIN) || /graphql|airtop/.test(type)) return true;
  const { query = node.parameters.sqlQuery } = node.parameters;
  if (typeof query === 'string' && /^=?\s*(?:select|with)\b/i.test(query)) return true;
  return codeOf(node).some(({ script }) => LOOKUP.test(script.text) || LOOKUP_SERVICE.test(script.text));
}

/** A POST is as often a question as an order, and only its address or description can tell. A name never counts. */
function isChangingRequest({ type, parameters }: WorkflowNode): boolean {
  const { method = parameters.requestMethod, url, toolDescription } = parameters;
  if (method === 'PUT' || method === 'PATCH' || method === 'DELETE') return true;
  if (method !== 'POST' || typeof url !== 'string') return false;
  if (LOOKUP_SERVICE.test(url)) return false;
  // A tool that calls another workflow can do anything or nothing.
  if (type.endsWith('Tool') && url.includes('/webhook/')) return false;
  // A description opens with what the tool does, and goes on to tell the model what else to do.
  const purpose = typeof toolDescription === 'string' ? toolDescription.slice(0, OPENING) : '';
  return !LOOKUP.test(url) && !LOOKUP.test(purpose) && !LOOKUP_PURPOSE.test(purpose);
}

const DRAFT_URL = /\/(?:drafts|createReply)\/?(?:$|\?)/;
const PREPARING = /^draft: create|^label: create|: (?:add|remove)Labels?$/;

/** A draft or a label waits for a person, and is easy to take back. */
export function onlyPrepares(node: WorkflowNode): boolean {
  const operation = operationOf(node) ?? '';
  if (baseType(node) === `${BASE}wordpress`) {
    const status = valueAt(node.parameters, ['additionalFields', 'status']) ?? 'draft';
    return operation.endsWith(': create') && operation !== 'user: create' && status === 'draft';
  }
  if (baseType(node) === `${BASE}httpRequest`)
    return typeof node.parameters.url === 'string' && DRAFT_URL.test(node.parameters.url);
  const isHeldBack = valueAt(node.parameters, ['options', 'saveAsDraft']) === true;
  return isHeldBack || PREPARING.test(operation) || /^\w+Label: (?:add|remove)$/.test(operation);
}
