import { isObject, MAX_NESTING, NestingError, type Json, type JsonPath } from './json.ts';

/** A copy in which each string is replaced. Keys stay as they are. */
export function mapStrings<Value extends Json | undefined>(
  value: Value,
  change: (text: string, path: JsonPath) => string,
  path: JsonPath = [],
): Value {
  if (path.length > MAX_NESTING) throw new NestingError();
  if (typeof value === 'string') return change(value, path) as Value;
  if (Array.isArray(value))
    return value.map((entry, at) => mapStrings(entry, change, [...path, at])) as Value;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, entry]) => [
    key,
    mapStrings(entry, change, [...path, key]),
  ]);
  return Object.fromEntries(entries) as Value;
}
