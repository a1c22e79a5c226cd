// The nodes that go wherever their own settings say.
import { isObject, objectsIn, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { isExpression } from '../../script/segments.ts';
import { object, text } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, core, own, ownFields, type Decoder } from '../decoding/decoder.ts';
import { fixedCount, fixedText } from '../decoding/field-paths.ts';
import { askedOfModel, keysIn, mentionsSchema } from '../decoding/model-requests.ts';
import { taintsFrom } from '../decoding/sources.ts';
import type { Description, Repeat, Unfilled } from '../description.ts';
import type { Action } from '../operations/table.ts';
import { providerReply } from './providers.ts';

/** A POST is as often a query as a write, so it is `other`. */
const ACTIONS = new Map<unknown, Action>([
  ['PUT', 'overwrite'],
  ['PATCH', 'overwrite'],
  ['DELETE', 'delete'],
]);

const USES = { url: 'address', jsonBody: 'json', bodyParametersJson: 'json' } as const;

function request(node: WorkflowNode, usual: Description, does: string): Partial<Description> {
  const { method: written = node.parameters.requestMethod ?? 'GET', rawContentType } = node.parameters;
  const method = fixedText(written);
  const gives = modelCallOf(node, method);
  const hasSchema = gives === 'text' && mentionsSchema(node);
  return {
    effect: { ...usual.effect, does, action: ACTIONS.get(method) ?? 'other' },
    request: { method },
    unfilled: spacedName(node) ?? stuckPagination(node),
    uses: /json/.test(fixedText(rawContentType) ?? '') ? { ...USES, body: 'json' } : USES,
    model: gives && { gives, questions: 1, repeats: pages(node), hasSchema },
    ...(gives === 'text' ? { output: own(providerReply(node, hasSchema)) } : response(node)),
  };
}

/** What a model gives back, if the request goes to one. */
function modelCallOf({ parameters }: WorkflowNode, method: string | undefined): 'text' | 'media' | undefined {
  const {
    url,
    jsonBody,
    body,
    bodyParametersJson,
    bodyParameters,
    nodeCredentialType: credential,
  } = parameters;
  if (typeof url !== 'string' || method === 'GET') return undefined;
  const named = objectsIn(valueAt(bodyParameters, ['parameters'])).map(([{ name }]) => name as string);
  const written = [jsonBody, body, bodyParametersJson].flatMap((json) =>
    typeof json === 'string' ? keysIn(json) : [],
  );
  return askedOfModel({ address: url, keys: new Set([...named, ...written]), credential });
}

/** n8n trims the name of a header, and sends that of a query parameter as it is. */
const SPACED_NAMES = [
  [
    'queryParameters',
    /^\s+\S|\S\s+$/,
    'round the name of a query parameter, so the service gets another name',
  ],
  ['headerParameters', /\S\s+\S/, 'in the name of a header, so it stops the run'],
] as const;

function spacedName(node: WorkflowNode): Unfilled | undefined {
  for (const [key, pattern, harm] of SPACED_NAMES) {
    for (const [{ name }, at] of objectsIn(valueAt(node.parameters, [key, 'parameters']))) {
      const text = fixedText(name);
      if (!text || !pattern.test(text) || text.includes('{{') || !parameter(node, key)) continue;
      return {
        keys: [key, 'parameters', at, 'name'],
        problem: `has white space ${harm}`,
        remedy: 'delete the white space',
      };
    }
  }
  return undefined;
}

const PAGINATION = ['options', 'pagination', 'pagination'];

function paginationOf({ parameters }: WorkflowNode): JsonObject | undefined {
  const settings = valueAt(parameters, PAGINATION);
  return isObject(settings) && settings.paginationMode !== 'off' ? settings : undefined;
}

function stuckPagination(node: WorkflowNode): Unfilled | undefined {
  const settings = paginationOf(node);
  const lack = settings && lackIn(settings);
  if (!lack) return undefined;
  return {
    keys: PAGINATION,
    problem: `has pagination without ${lack}, so it never gets a second page`,
    remedy: 'open the node and fill that in under Options, or remove Pagination',
  };
}

function lackIn(settings: JsonObject): string | undefined {
  const { paginationMode, nextURL, paginationCompleteWhen, completeExpression } = settings;
  if (paginationCompleteWhen === 'other' && !completeExpression) return 'a Complete Expression';
  if (paginationMode === 'responseContainsNextURL') return nextURL ? undefined : 'a Next URL';
  const updated = objectsIn(valueAt(settings, ['parameters', 'parameters']));
  const isFilled = updated.length > 0 && updated.every(([{ name, value }]) => name && (value ?? '') !== '');
  return isFilled || isExpression(paginationMode) ? undefined : "a parameter's name and value";
}

function pages(node: WorkflowNode): Repeat[] {
  const settings = paginationOf(node);
  if (!settings) return [];
  const times = settings.limitPagesFetched ? fixedCount(settings.maxRequests ?? 100) : Infinity;
  return [
    {
      cause: 'pages',
      times,
      node,
      path: parameterPath(node, 'options', 'pagination'),
      remedy: 'remove Pagination from its Options',
    },
  ];
}

function response(node: WorkflowNode): Partial<Description> {
  const option = (name: string): Json | undefined =>
    valueAt(node.parameters, ['options', 'response', 'response', name]);
  const format = option('responseFormat');
  const name = fixedText(option('outputPropertyName') ?? 'data');
  if (name === undefined || node.version < 3) return { files: 'unknown' };
  if (option('fullResponse') && format !== 'file')
    return {
      output: ownFields(node, `body data ${name} headers statusCode statusMessage`),
      files: 'unknown',
    };
  if (format === 'text')
    return { output: own(object([[name, text(taintsFrom(node, 'fetched'))]])), files: [] };
  // A file is added to the item that arrives.
  if (format === 'file') return { output: { kind: 'unknown' }, files: 'unknown' };
  return { files: format === 'json' ? [] : 'unknown' };
}

/** An address with a `{placeholder}` before its path. */
const PLACEHOLDER_IN_HOST = /^=?[^/]*(?:\/\/[^/]*)?(?<!\{)\{\w/;

const requestTool: Decoder = (node, usual) => {
  const described = request(node, usual, 'lets a model make HTTP requests');
  const { url } = node.parameters;
  const hostPlaceholder = typeof url === 'string' && PLACEHOLDER_IN_HOST.test(url) ? ['url'] : undefined;
  return { ...described, request: { ...described.request!, hasPlaceholders: true, hostPlaceholder } };
};

/** A GraphQL document that starts with `query`, or with a brace that opens no expression. */
const GRAPHQL_QUERY = /^=?\s*(?:query\b|\{(?!\{))/;

const graphql: Decoder = (node, { effect }) => {
  const document = parameter(node, 'query');
  // A query changes nothing, so it counts as a GET however it is sent.
  const isQuery = typeof document === 'string' && GRAPHQL_QUERY.test(document);
  return {
    effect: { ...effect, does: 'makes a GraphQL request' },
    request: { method: isQuery ? 'GET' : 'POST' },
    uses: { endpoint: 'address' },
  };
};

const mcpClient: Decoder = (_, { effect }) => ({
  effect: { ...effect, does: 'calls the tools of an MCP server' },
  uses: { endpointUrl: 'address', sseEndpoint: 'address' },
});

export default [
  ...core('httpRequest', (node, usual) => request(node, usual, 'makes an HTTP request')),
  ...ai('toolHttpRequest', requestTool),
  ...core('graphql', graphql),
  ...ai('mcpClient mcpClientTool', mcpClient),
];
