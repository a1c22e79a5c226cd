// HTTP Request. Its answer is the response's body, and the node's options decide what becomes of that.
import { fact } from '../../common/fact.ts';
import {
  isObject,
  objectsIn,
  own,
  tryParse,
  valueAt,
  type Json,
  type JsonObject,
} from '../../common/json.ts';
import { BASE, type WorkflowNode } from '../../export/workflow.ts';
import { callForEach, givenBy, listedOutputs, withoutAnswer, type Given } from '../answers/answered.ts';
import { jsonIn, parametersOf } from '../answers/parameters.ts';
import { send } from '../answers/script.ts';
import { recode } from '../bytes.ts';
import { evaluate } from '../expression/evaluate.ts';
import { COST } from '../meter.ts';
import { loadN8nLogic, statusMessage } from '../n8n-logic.ts';
import { connectionError, statusError, type Response } from '../request-error.ts';
import { asText, settingsOf } from '../settings.ts';
import type { Execute, Executors, Turn } from '../state.ts';
import { MissingAnswer, NodeError } from '../stops.ts';
import type { Answer } from '../types.ts';
import { attempted, type Work } from '../work.ts';

/** A request that was made and failed. `fields` are those of the item that stands for it. */
class FailedRequest extends NodeError {
  readonly fields: JsonObject;

  constructor(message: string, fields: JsonObject) {
    super(message);
    this.fields = fields;
  }
}

const httpRequest: Execute = (turn) => callForEach(turn, (at) => call(turn, at));

function* call(turn: Turn, at: number): Work<Given> {
  const given = yield* attempted(() => request(turn, at));
  if (!(given instanceof NodeError)) return given;
  if (given instanceof FailedRequest && turn.continues) return [[given.fields]];
  throw given;
}

function* request(turn: Turn, at: number): Work<Given> {
  const parameters = checked(parametersOf(turn, at, unpaged(turn.node)), turn.node);
  const paging = pagingOf(turn.node);
  if (paging) return yield* pages(turn, at, parameters, paging);
  const answer = yield* sendRequest(turn, at, parameters);
  if (answer === undefined) return withoutAnswer(turn);
  return listedOutputs(answer) ? givenBy(turn, answer) : [itemsOf(turn, at, responseIn(answer), parameters)];
}

/** An `$error` is a request that got no response. */
function* sendRequest(turn: Turn, at: number, parameters: JsonObject): Work<Answer | undefined> {
  try {
    return yield* send(turn, at, parameters);
  } catch (error) {
    if (!(error instanceof NodeError)) throw error;
    throw new FailedRequest(error.message, errorFields(turn, at, connectionError(error.message)));
  }
}

function errorFields({ node }: Turn, at: number, error: JsonObject): JsonObject {
  if (node.version < 4.5) return { error };
  const { NodeApiError } = loadN8nLogic();
  const { message, description, httpCode } = new NodeApiError({} as never, { ...error } as never);
  const body = typeof error.error === 'string' ? (tryParse(error.error) ?? error.error) : error.error;
  return { error, details: { message, description, httpCode, body, context: { itemIndex: at } } };
}

function pagingOf(node: WorkflowNode): JsonObject | undefined {
  const paging = valueAt(settingsOf(node), ['options', 'pagination', 'pagination']);
  return isObject(paging) && paging.paginationMode !== 'off' ? paging : undefined;
}

/** The settings of paging are worked out for each page. */
const unpaged = fact((node: WorkflowNode): JsonObject => {
  const settings = settingsOf(node);
  const { pagination: _, ...options } = isObject(settings.options) ? settings.options : {};
  return { ...settings, options };
});

function checked(parameters: JsonObject, { version }: WorkflowNode): JsonObject {
  const { url } = parameters;
  if (typeof url !== 'string')
    throw new NodeError(`URL parameter must be a string, got ${url === null ? 'null' : typeof url}`);
  if (!url.trim()) throw new NodeError('URL parameter cannot be empty');
  if (version >= 3 && !/^https?:\/\//.test(url.trim()))
    throw new NodeError(`Invalid URL: ${url.trim()}. URL must start with "http" or "https".`);
  for (const name of ['jsonBody', 'jsonQuery', 'jsonHeaders'])
    if (Object.hasOwn(parameters, name)) jsonIn(parameters[name], name);
  return { ...parameters, url: url.trim() };
}

function responseIn(answer: Answer): Response {
  if (!isObject(answer) || own(answer, '$status') === undefined)
    return { body: answer, headers: {}, statusCode: 200 };
  const { $status, body = '', headers } = answer;
  return { body, headers: isObject(headers) ? headers : {}, statusCode: Number($status) };
}

/** Versions 1 and 2 keep these options elsewhere, under other names. */
function responseOptions(parameters: JsonObject): JsonObject {
  const { responseFormat, dataPropertyName, options } = parameters;
  const newer = valueAt(options, ['response', 'response']);
  if (isObject(newer)) return newer;
  return {
    responseFormat: responseFormat === 'string' ? 'text' : responseFormat,
    outputPropertyName: dataPropertyName,
    fullResponse: valueAt(options, ['fullResponse']),
    neverError: valueAt(options, ['ignoreResponseCode']),
    keepsLists: responseFormat !== undefined && !valueAt(options, ['splitIntoItems']),
  };
}

function itemsOf(
  turn: Turn,
  at: number,
  { body, headers, statusCode }: Response,
  parameters: JsonObject,
): JsonObject[] {
  const {
    responseFormat,
    outputPropertyName = 'data',
    fullResponse,
    neverError,
    keepsLists,
  } = responseOptions(parameters);
  if (statusCode >= 300 && !neverError) {
    const isPaged = !!pagingOf(turn.node);
    const isParsed = !isPaged && (responseFormat === 'json' || responseFormat === 'text');
    const error = statusError({ body: isParsed ? body : asText(body), headers, statusCode }, isPaged);
    throw new FailedRequest(statusMessage(statusCode), errorFields(turn, at, error));
  }
  const rest = fullResponse ? { headers, statusCode } : {};
  if (responseFormat === 'file') {
    const { json, binary } = turn.items[at]!;
    const file = { data: recode(asText(body), 'utf8', 'base64'), mimeType: headers['content-type'] };
    return [{ ...(fullResponse ? rest : json), $binary: { ...binary, [asText(outputPropertyName)]: file } }];
  }
  if (responseFormat === 'text' || (responseFormat !== 'json' && typeof body === 'string'))
    return [
      {
        [asText(outputPropertyName)]: body === '' && responseFormat !== 'text' ? undefined : asText(body),
        ...rest,
      },
    ];
  const json = typeof body === 'string' ? tryParse(body.trim() || '{}') : body;
  if (json === undefined)
    throw new NodeError('Response body is not valid JSON. Change "Response Format" to "Text"');
  if (fullResponse) return [{ body: json, ...rest }];
  // n8n lets an item be a number or a text here.
  return (
    Array.isArray(json) && !(keepsLists && turn.node.version < 2) ? json : [json ?? {}]
  ) as JsonObject[];
}

const PLACES: Record<string, string> = {
  qs: 'queryParameters',
  headers: 'headerParameters',
  body: 'bodyParameters',
};

function* pages(turn: Turn, at: number, first: JsonObject, paging: JsonObject): Work<Given> {
  const items: JsonObject[] = [];
  const locals: JsonObject = {
    $request: { url: first.url, method: first.method },
    $response: {},
    $pageCount: 0,
  };
  const valueOf = (name: string): Json | undefined => evaluate(paging[name], { ...turn, locals }, at);
  const most = paging.limitPagesFetched ? Number(valueOf('maxRequests')) : Infinity;
  let repeats = 0;
  for (let page = 0; page < most; locals.$pageCount = ++page) {
    turn.run.meter.charge(COST.question);
    const answer = yield* sendRequest(turn, at, pageRequest(first, page, valueOf));
    if (answer === undefined) throw new MissingAnswer(turn.node);
    if (listedOutputs(answer)) return givenBy(turn, answer);
    const response = responseIn(answer);
    repeats = JSON.stringify(response) === JSON.stringify(locals.$response) ? repeats + 1 : 0;
    if (repeats > MOST_REPEATS)
      throw new NodeError('The returned response was identical 5x, so requests got stopped');
    locals.$response = response;
    const isLast = isComplete(response, valueOf);
    // A status that ends the paging is no failure.
    const endsByStatus = isLast && paging.paginationCompleteWhen === 'receiveSpecificStatusCodes';
    for (const json of itemsOf(turn, at, endsByStatus ? { ...response, statusCode: 200 } : response, first))
      items.push(json);
    if (isLast) break;
    turn.run.meter.waited += (Number(valueOf('requestInterval')) || 0) / 1000;
  }
  return [items];
}

const MOST_REPEATS = 2;

type PagingSetting = (name: string) => Json | undefined;

/** The parameters of one page's request, with those of paging among the node's own. */
function pageRequest(first: JsonObject, page: number, valueOf: PagingSetting): JsonObject {
  if (valueOf('paginationMode') === 'responseContainsNextURL')
    return page === 0 ? first : { ...first, url: valueOf('nextURL') || first.url };
  const next = { ...first };
  for (const [{ type, name, value }] of objectsIn(valueAt(valueOf('parameters'), ['parameters']))) {
    const place = own(PLACES, asText(type)) ?? PLACES.qs!;
    const others = objectsIn(valueAt(next, [place, 'parameters'])).flatMap(([one]) =>
      one.name === name ? [] : [one],
    );
    next[place] = { parameters: [...others, { name, value }] };
  }
  return next;
}

function isComplete({ body, statusCode }: Response, valueOf: PagingSetting): boolean {
  const when = valueOf('paginationCompleteWhen');
  if (when === 'responseIsEmpty') return Array.isArray(body) ? body.length === 0 : !body;
  if (when === 'other') return !!valueOf('completeExpression');
  return asText(valueOf('statusCodesWhenComplete')).split(',').map(Number).includes(statusCode);
}

export default { [`${BASE}httpRequest`]: { execute: httpRequest, isAnswered: true } } satisfies Executors;
