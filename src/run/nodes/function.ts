// Function and Function Item, which Code replaced.
import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { MADE_IN_FUNCTIONS } from '../expression/reads.ts';
import { asText, setting } from '../settings.ts';
import type { Executors, Item, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import { checked, runScript } from './code.ts';
import { eachItem, guarded } from './each-item.ts';

/** Runs the code, and notes which of the items that `toItems` finds in its result are of its own making. */
function itemsFrom(
  turn: Turn,
  index: number,
  job: 'function' | 'functionItem',
  toItems: (result: Json | undefined) => Item[],
): Item[] {
  const source = asText(setting(turn, 'functionCode', index));
  const { result, areMade } = runScript(turn, source, index, job) as { result?: Json; areMade: boolean[] };
  const items = toItems(result);
  for (const [at, { json }] of items.entries()) if (areMade[at]) MADE_IN_FUNCTIONS.add(json);
  return items;
}

function itemsOf(result: Json | undefined): Item[] {
  if (isObject(result)) return [asItem(result.json ? result : { json: result })];
  if (!Array.isArray(result)) throw new NodeError('No data got returned. Always return an Array of items!');
  const having = (key: string): number => result.filter((entry) => isObject(entry) && key in entry).length;
  const key = ['json', 'binary'].find(having);
  if (key && having(key) < result.length) throw new NodeError('Inconsistent item format');
  return result.map((entry) => {
    if (key !== 'binary') return asItem(key ? (entry as JsonObject) : { json: entry });
    const { binary, ...json } = entry as JsonObject;
    return asItem({ json, binary });
  });
}

/** Unlike Code, these take a list for an item's `json`. */
function asItem(entry: JsonObject): Item {
  return Array.isArray(entry.json)
    ? { ...checked({ ...entry, json: {} }), json: entry.json as never }
    : checked(entry);
}

export default {
  [`${BASE}function`]: (turn) => [
    guarded(
      turn,
      () => itemsFrom(turn, 0, 'function', itemsOf),
      ({ message }) => [{ json: { error: message } }],
    ),
  ],
  [`${BASE}functionItem`]: (turn) => [
    eachItem(turn, (item, index) => ({
      ...item,
      json: itemsFrom(turn, index, 'functionItem', (json) => [asItem({ json })])[0]!.json,
    })),
  ],
} satisfies Executors;
