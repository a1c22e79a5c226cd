import { isObject } from '../../common/json.ts';
import type { Mask } from './mask.ts';

/** A copy of plain data with each key and text masked. */
export function masked<T>(value: T, mask: Mask): T {
  if (typeof value === 'string') return mask(value) as T;
  if (typeof value === 'number') return (mask(`${value}`).includes('*') ? mask(`${value}`) : value) as T;
  if (Array.isArray(value)) return value.map((entry: unknown) => masked(entry, mask)) as T;
  if (!isObject(value) || value instanceof Date) return value;
  const entries = Object.entries(value).map(([key, entry]) => [mask(key), masked(entry, mask)]);
  return Object.fromEntries(entries) as T;
}

/** Masks what any of the masks would. Each sees the text as written, since two keys can share a start. */
export function anyMask(masks: readonly Mask[]): Mask {
  return (text) =>
    masks.reduce((shown, mask) => {
      const own = mask(text);
      return own === text ? shown : own.replace(/[^*]/g, (_, at: number) => shown[at]!);
    }, text);
}
