import { groupBy } from '../../common/group-by.ts';
import type { Json, JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { fieldOf, setField } from '../fields.ts';
import { setting, settingsOf } from '../settings.ts';
import type { Executors, Item, Ports, Run, Turn } from '../state.ts';
import { attempt, NodeError } from '../stops.ts';
import { parseOnServer } from '../time-zone.ts';
import { fieldNames, isDotted } from './field-names.ts';
import { compareRows, type Value } from './ordering.ts';

/** The names of all plain values in an item, with dots between the keys. */
function leavesOf(value: Value, path: string[] = []): string[] {
  if (typeof value !== 'object' || value === null) return [path.join('.')];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

function fieldsToCompare(turn: Turn, dotted: boolean): string[] {
  const compare = setting(turn, 'compare');
  const fieldsIn = (items: readonly Item[]): string[] => [
    ...new Set(items.flatMap(({ json }) => (dotted ? leavesOf(json) : Object.keys(json)))),
  ];
  if (compare === 'allFields') return fieldsIn(turn.items);
  const named = fieldNames(turn, compare === 'selectedFields' ? 'fieldsToCompare' : 'fieldsToExclude');
  if (named.length === 0) throw new NodeError('No fields specified');
  if (compare === 'selectedFields') return named;
  return fieldsIn(dotted ? turn.items.slice(0, 1) : turn.items).filter((name) => !named.includes(name));
}

function refuseMixed(name: string, values: Value[]): void {
  if (values.includes(undefined)) throw new NodeError(`'${name}' field is missing from some input items`);
  if (new Set(values.map((value) => typeof value)).size > 1)
    throw new NodeError(`'${name}' isn't always the same type`);
}

/** n8n sorts and then compares neighbours, so it can miss a duplicate among values that have no order. */
export function withinInput(turn: Turn, allowsNull: boolean): Ports {
  const dotted = isDotted(turn);
  const fields = fieldsToCompare(turn, dotted);
  const columns = fields.map((name) => {
    const values = turn.items.map(({ json }) => fieldOf(json, name, dotted));
    refuseMixed(name, allowsNull ? values.filter((value) => value !== null) : values);
    return turn.run.spend(values);
  });
  const rows = turn.items.map((_, at) => columns.map((values) => values[at]));
  const compare = (a: number, b: number): number => compareRows(rows[a]!, rows[b]!);
  const order = [...rows.keys()].sort(compare);
  const repeats = new Set(order.filter((index, at) => at > 0 && compare(index, order[at - 1]!) === 0));
  const kept = turn.items.filter((_, index) => !repeats.has(index));
  if (!setting(turn, 'options.removeOtherFields')) return [kept];
  // n8n links these by their new position.
  return [kept.map(({ json }, item) => ({ json: picked(json, fields), pairedItem: { item } }))];
}

function picked(json: JsonObject, fields: string[]): JsonObject {
  const result = {};
  for (const name of fields) setField(result, name, fieldOf(json, name), !Object.hasOwn(json, name));
  return result;
}

interface History {
  readonly seen: Set<string>;
  highest?: number;
}

/** A run starts with no history, and keeps one for each scope. */
const histories = new WeakMap<Run, Map<string, History>>();

function historyOf(turn: Turn): History {
  const scopes = histories.get(turn.run) ?? new Map<string, History>();
  const scope = setting(turn, 'options.scope') === 'workflow' ? '' : `node ${turn.node.name}`;
  const history = scopes.get(scope) ?? { seen: new Set() };
  histories.set(turn.run, scopes.set(scope, history));
  return history;
}

/** The new items and the others. Items with one key stay together, and whole numbers come first, as an object's keys do. */
function parted(
  turn: Turn,
  keyOf: (index: number) => string,
  isNew: (key: string) => boolean,
  rank?: (key: string) => number,
): [Ports, string[]] {
  const groups = Object.entries(Object.fromEntries(groupBy(turn.items.keys(), keyOf)));
  if (rank) groups.sort(([a], [b]) => rank(a) - rank(b));
  const itemsOf = (wanted: boolean): Item[] =>
    groups
      .filter(([key]) => isNew(key) === wanted)
      .flatMap(([, indexes]) => indexes.map((at) => turn.items[at]!));
  return [[itemsOf(true), itemsOf(false)], groups.map(([key]) => key)];
}

// oxlint-disable-next-line typescript/no-base-to-string -- n8n takes every object for the same key too
const keyText = (value: Json | undefined): string => String(value ?? '');

function unseen(turn: Turn): Ports {
  const { seen } = historyOf(turn);
  if (seen.size + turn.items.length > Number(setting(turn, 'options.historySize') ?? 10_000))
    throw new NodeError('The number of items to be processed exceeds the maximum history size');
  const [outputs, keys] = parted(
    turn,
    (index) => keyText(setting(turn, 'dedupeValue', index)),
    (key) => !seen.has(key),
  );
  for (const key of keys) seen.add(key);
  return outputs;
}

function higher(turn: Turn, path: string, rank: (key: string) => number): Ports {
  const history = historyOf(turn);
  const highest = history.highest ?? -Infinity;
  const keyOf = (index: number): string => {
    const key = keyText(setting(turn, path, index));
    if (key === '' || Number.isNaN(rank(key))) throw new NodeError(`"${key}" is no value to dedupe on`);
    return key;
  };
  // Once there is a history, n8n also sorts the items.
  const order = history.highest === undefined ? undefined : rank;
  const [outputs, keys] = parted(turn, keyOf, (key) => rank(key) > highest, order);
  history.highest = keys.reduce((most, key) => Math.max(most, rank(key)), highest);
  return outputs;
}

function byOperation(turn: Turn): Ports {
  const { operation, logic } = settingsOf(turn.node);
  if (operation === 'clearDeduplicationHistory') {
    const history = historyOf(turn);
    history.seen.clear();
    history.highest = undefined;
    return [turn.items];
  }
  if (operation !== 'removeItemsSeenInPreviousExecutions') return withinInput(turn, turn.node.version > 1);
  if (logic === 'removeItemsUpToStoredDate') return higher(turn, 'dateDedupeValue', parseOnServer);
  return logic === 'removeItemsUpToStoredIncrementalKey'
    ? higher(turn, 'incrementalDedupeValue', Number)
    : unseen(turn);
}

function removeDuplicates(turn: Turn): Ports {
  const outputs = attempt(() => byOperation(turn));
  if (!(outputs instanceof NodeError)) return outputs;
  if (!turn.continues || turn.node.version < 2) throw outputs;
  return [[{ json: { error: outputs.message } }]];
}

export default { [`${BASE}removeDuplicates`]: removeDuplicates } satisfies Executors;
