import { isObject, type Json } from './json.ts';

/** Makes `JSON.stringify` give one text for values that differ only in the order of their keys. */
export function inKeyOrder(_: string, value: Json): Json {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}
