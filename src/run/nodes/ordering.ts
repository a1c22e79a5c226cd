// How Sort and Remove Duplicates compare values.
import type { Json } from '../../common/json.ts';
import { inKeyOrder } from '../../common/key-order.ts';
import { asInN8n } from '../stops.ts';

export type Value = Json | undefined;

export function areEqual(a: Value, b: Value): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  return JSON.stringify(a, inKeyOrder) === JSON.stringify(b, inKeyOrder);
}

function isLess(a: Value, b: Value): boolean {
  return typeof a === 'string' && typeof b === 'string' ? a < b : asInN8n(() => Number(a) < Number(b));
}

/** By the first place in which two rows differ. Of two values that have no order, the one on the left is greater. */
export function compareRows(
  a: readonly Value[],
  b: readonly Value[],
  directions: readonly number[] = [],
): number {
  const at = a.findIndex((value, place) => !areEqual(value, b[place]));
  return at < 0 ? 0 : (isLess(a[at], b[at]) ? -1 : 1) * (directions[at] ?? 1);
}
