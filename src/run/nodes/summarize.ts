import { groupBy } from '../../common/group-by.ts';
import type { Json, JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { fieldOf } from '../fields.ts';
import { linksOf } from '../pairing.ts';
import { asText, entries, group, names } from '../settings.ts';
import type { Executors, Item, Ports, Turn } from '../state.ts';
import { asInN8n, modelled, NodeError } from '../stops.ts';
import type { Value } from './ordering.ts';

const isFilled = (value: Value): boolean => value != null && value !== '';
const numbersIn = (values: Value[]): number[] => values.filter((value) => typeof value === 'number');
const sum = (values: Value[]): number => numbersIn(values).reduce((total, next) => total + next, 0);

const extreme =
  (beats: (a: Json, b: Json) => boolean) =>
  (values: Value[]): Json =>
    values
      .filter(isFilled)
      .reduce<Json>(
        (best, next) => (best === null || asInN8n(() => beats(next!, best)) ? next! : best),
        null,
      );

/** The start of the new field's name, and its value. */
const AGGREGATIONS: Record<string, [string, (values: Value[], entry: JsonObject) => Json]> = {
  append: ['appended', (values) => values.map((value) => value ?? null)],
  average: ['average', (values) => sum(values) / numbersIn(values).length],
  concatenate: [
    'concatenated',
    (values, { separateBy, customSeparator }) =>
      values.map(asText).join(asText(separateBy === 'other' ? customSeparator : separateBy)),
  ],
  count: ['count', (values) => values.length],
  countUnique: ['unique_count', (values) => new Set(values).size],
  max: ['max', extreme((a, b) => a! > b!)],
  min: ['min', extreme((a, b) => a! < b!)],
  sum: ['sum', sum],
};

const plainName = (name: string): string => name.replace(/["[\]]/g, '').replace(/[ .]/g, '_');

/** In what the versions of Summarize and Item Lists differ. */
export interface Manner {
  readonly needsFields: boolean;
  readonly splitsByText: boolean;
  /** Item Lists: `null` counts as a value, and groups of whole numbers come first, as the keys of an object do. */
  readonly groupsAsKeys?: boolean;
  /** The smallest and the largest value are looked for among numbers only. */
  readonly comparesNumbers?: boolean;
  /** Dots and spaces stay in the names of the new fields. */
  readonly keepsNames?: boolean;
}

export function summarize(turn: Turn, manner: Manner): Ports {
  const { needsFields, splitsByText, groupsAsKeys, comparesNumbers, keepsNames } = manner;
  const nameOf = keepsNames ? String : plainName;
  const options = group(turn, 'options');
  const wanted = entries(turn, 'fieldsToSummarize.values');
  const read = ({ json }: Item, field: Value): Value =>
    fieldOf(json, asText(field), !options.disableDotNotation);
  const named = wanted.filter(({ field }) => field !== '');
  if (named.length === 0) throw new NodeError("add a field to 'Fields to Summarize'");
  const missing = named.find(({ field }) => turn.items.every((item) => read(item, field) === undefined));
  if (missing && needsFields && !options.continueIfFieldNotFound)
    throw new NodeError(`The field '${asText(missing.field)}' does not exist in any items`);

  const summaryOf = (items: readonly Item[]): JsonObject =>
    Object.fromEntries(
      wanted.map((entry) => {
        const [prefix, work] = modelled(AGGREGATIONS, entry.aggregation, 'the aggregation');
        const values = items
          .map((item) => read(item, entry.field))
          .filter((value) => entry.includeEmpty || isFilled(value));
        const used = comparesNumbers && (prefix === 'min' || prefix === 'max') ? numbersIn(values) : values;
        return [nameOf(`${prefix}_${asText(entry.field)}`), turn.run.spend(work(used, entry))];
      }),
    );

  const groupsOf = (items: readonly Item[], field: string): [Value, Item[]][] => {
    const keyOf = (item: Item): Value => {
      const value = read(item, field);
      return splitsByText || (typeof value === 'object' && (value || groupsAsKeys)) ? asText(value) : value;
    };
    const kept = items.filter((item) => !options.skipEmptySplitFields || keyOf(item) || keyOf(item) === 0);
    if (!groupsAsKeys) return [...groupBy(kept, keyOf)];
    return Object.entries(Object.fromEntries(groupBy(kept, (item) => asText(keyOf(item)))));
  };

  const nested = (items: readonly Item[], [field, ...inner]: string[]): JsonObject =>
    field === undefined
      ? summaryOf(items)
      : Object.fromEntries(
          groupsOf(items, field).map(([value, members]) => [asText(value), nested(members, inner)]),
        );

  const listed = (items: readonly Item[], [field, ...inner]: string[]): Item[] =>
    field === undefined
      ? [{ json: summaryOf(items), pairedItem: items.flatMap(linksOf) }]
      : groupsOf(items, field).flatMap(([value, members]) =>
          listed(members, inner).map((item) => ({
            ...item,
            json: { ...item.json, [nameOf(field)]: value },
          })),
        );

  const splitBy = names(turn, 'fieldsToSplitBy');
  if (options.outputFormat !== 'singleItem') return [listed(turn.items, splitBy)];
  return [[{ json: nested(turn.items, splitBy), pairedItem: turn.items.flatMap(linksOf) }]];
}

export default {
  [`${BASE}summarize`]: (turn) => {
    const isFirst = turn.node.version === 1;
    return summarize(turn, { needsFields: isFirst, splitsByText: isFirst });
  },
} satisfies Executors;
