import { objectsIn, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { nodesBefore, reach } from '../../export/graph.ts';
import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import { jsonIn, parametersOf } from '../answers/parameters.ts';
import { record } from '../answers/script.ts';
import { setField } from '../fields.ts';
import { asText } from '../settings.ts';
import type { Execute, Executors, Ports, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import { guarded } from './each-item.ts';

const CALLERS = new Set([`${BASE}webhook`, `${BASE}formTrigger`, `${BASE}wait`, `${LANGCHAIN}chatTrigger`]);

const respondToWebhook: Execute = (turn) =>
  guarded(
    turn,
    () => respond(turn),
    ({ message }) => [[{ json: { error: message }, pairedItem: turn.items.map((_, item) => ({ item })) }]],
  );

function respond(turn: Turn): Ports {
  const { run, node, items } = turn;
  if (node.version >= 1.1 && ![...reach([node], nodesBefore)].some(({ type }) => CALLERS.has(type)))
    throw new NodeError('No Webhook node found in the workflow');
  const parameters = parametersOf(turn, 0);
  const { respondWith, redirectURL, enableResponseOutput, options } = parameters;
  const listed = objectsIn(valueAt(options, ['responseHeaders', 'entries']));
  const headers: JsonObject = Object.fromEntries(
    listed.map(([{ name, value }]) => [asText(name).toLowerCase(), asText(value)]),
  );
  if (respondWith === 'redirect') headers.location = redirectURL;
  const status = Number(valueAt(options, ['responseCode'])) || (respondWith === 'redirect' ? 307 : 200);
  const body = bodyOf(turn, parameters);
  record(turn, parameters);
  run.response ??= run.spend({ status, headers, body });
  const hasResponseOutput = node.version === 1.3 || enableResponseOutput === true;
  return hasResponseOutput
    ? [items, [{ json: { response: { body, headers, statusCode: status } } }]]
    : [items];
}

/** A file or a signed token is not shown. */
function bodyOf({ items }: Turn, { respondWith, responseBody, options }: JsonObject): Json | undefined {
  if (respondWith === 'text') return responseBody;
  if (respondWith === 'json') return responseBody ? jsonIn(responseBody, 'responseBody') : undefined;
  if (respondWith !== 'allIncomingItems' && respondWith !== 'firstIncomingItem') return undefined;
  const data = respondWith === 'allIncomingItems' ? items.map(({ json }) => json) : items[0]!.json;
  const key = valueAt(options, ['responseKey']);
  if (!key) return data;
  const body = {};
  setField(body, asText(key), data);
  return body;
}

export default { [`${BASE}respondToWebhook`]: respondToWebhook } satisfies Executors;
