// How Merge and Compare Datasets find the items of their two inputs that belong together.
import { groupBy } from '../../common/group-by.ts';
import { tryParse } from '../../common/json.ts';
import { inKeyOrder } from '../../common/key-order.ts';
import { fieldOf } from '../fields.ts';
import { COST } from '../meter.ts';
import { asText, entries, names } from '../settings.ts';
import type { Item, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import { isDotted } from './field-names.ts';
import { areEqual, type Value } from './ordering.ts';

export type Equality = (a: Value, b: Value) => boolean;

const isHollow = (value: Value): boolean =>
  value === null || value === '' || (Array.isArray(value) && value.length === 0);

function standsFor(value: Value, other: Value): boolean {
  if (isHollow(value) && (isHollow(other) || other === undefined)) return true;
  if (typeof value === 'boolean')
    return (
      other === Number(value) ||
      (typeof other === 'string' && [`${value}`, `${Number(value)}`].includes(other.toLowerCase()))
    );
  if (typeof other !== 'string' || value == null) return false;
  return typeof value === 'number' ? `${value}` === other : areEqual(value, tryParse(other));
}

/** Fuzzy Compare, under which a value equals its like of another type. */
export function fuzzily(nullIsZero: boolean): Equality {
  const isLike: Equality = (a, b) => standsFor(a, b) || (nullIsZero && a === null && (b === 0 || b === '0'));
  return (a, b) =>
    a !== null && b !== null && typeof a === typeof b ? areEqual(a, b) : isLike(a, b) || isLike(b, a);
}

/** For each field, its name in the first input and in the second. */
export function fieldsToMatch(turn: Turn): string[][] {
  const fields = [
    ...names(turn, 'fieldsToMatchString').map((name) => [name, name]),
    ...entries(turn, 'mergeByFields.values').map(({ field1, field2 }) => [asText(field1), asText(field2)]),
  ];
  if (fields.length === 0 || fields.flat().includes('')) throw new NodeError('fill in "Fields to Match"');
  return fields;
}

/** Gives the items of `second` that match an item of the first input. Without `fuzzy` it needs no search. */
export function matcher(turn: Turn, second: readonly Item[], fuzzy?: Equality): (item: Item) => Item[] {
  const fields = fieldsToMatch(turn);
  const dotted = isDotted(turn);
  const valuesOf = ({ json }: Item, side: number): Value[] =>
    fields.map((pair) => fieldOf(json, pair[side]!, dotted));
  const keyOf = (values: Value[]): string | undefined =>
    values.includes(undefined) ? undefined : JSON.stringify(values, inKeyOrder);
  const rows = second.map((item) => valuesOf(item, 1));
  const byKey = groupBy(second, (item) => keyOf(valuesOf(item, 1)));
  return (item) => {
    const values = valuesOf(item, 0);
    if (values.includes(undefined)) return [];
    if (!fuzzy) return byKey.get(keyOf(values)) ?? [];
    turn.run.meter.charge(COST.visit * second.length * fields.length);
    return second.filter((_, row) => values.every((value, at) => fuzzy(value, rows[row]![at])));
  };
}
