// Webhook, its response, and the MCP server, which is a webhook for agents.
import { valueAt, type Json } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { object, openObject, text, unknown, UNKNOWN, type Value } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, core, own, PASSES_ON } from '../decoding/decoder.ts';
import { taintsFrom } from '../decoding/sources.ts';
import type { Trigger } from '../description.ts';

/** Undefined unless anyone can set the trigger off. `choice` is the kind of authentication to advise. */
export function withoutLogin(node: WorkflowNode, choice: string): Trigger['openUnless'] {
  const option = (name: string): Json | undefined => valueAt(node.parameters, ['options', name]);
  const condition = option('onlyRunIf');
  const testsHeader = typeof condition === 'string' && /\bheaders\b/.test(condition);
  const hasLogin = (parameter(node, 'authentication') ?? 'none') !== 'none';
  if (hasLogin || option('ipWhitelist') || testsHeader) return undefined;
  return { keys: ['authentication'], remedy: `set Authentication to ${choice}` };
}

function request(node: WorkflowNode): Value {
  const sent = (part: string): Value['taints'] => taintsFrom(node, 'outsider', [part]);
  return object([
    ['headers', openObject(sent('headers'))],
    ['params', openObject(sent('params'))],
    ['query', openObject(sent('query'))],
    ['body', unknown(sent('body'))],
    ['webhookUrl', text()],
    ['executionMode', text()],
    ...(parameter(node, 'authentication') === 'none'
      ? []
      : ['jwtPayload', 'user'].map((name) => [name, UNKNOWN] as const)),
  ]);
}

export default [
  ...core('webhook', (node) => {
    const methods = parameter(node, 'httpMethod');
    return {
      trigger: {
        kind: 'webhook',
        openUnless: withoutLogin(node, 'Header Auth'),
        returnsLastItem: node.parameters.responseMode === 'lastNode',
        needsResponder: node.parameters.responseMode === 'responseNode',
        takesOnlyGet: [methods].flat().every((method) => method === 'GET' || method === 'HEAD'),
      },
      output: own(request(node)),
      outputLabels: Array.isArray(methods)
        ? methods.filter((method) => typeof method === 'string')
        : undefined,
    };
  }),
  ...core('respondToWebhook', (node, { effect }) => ({
    ...(node.parameters.enableResponseOutput ? undefined : PASSES_ON),
    effect: { ...effect, does: "sends a response to the webhook's caller" },
    responds: /Incoming/.test(String(parameter(node, 'respondWith') as string)) ? 'item' : 'settings',
    respondsWithoutData: parameter(node, 'respondWith') === 'noData',
    takesEveryOutput: true,
  })),
  ...ai('mcpTrigger', (node) => ({
    trigger: { kind: 'mcp', openUnless: withoutLogin(node, 'Bearer Auth') },
  })),
];
