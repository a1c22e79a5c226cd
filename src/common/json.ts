export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** The keys and indexes that lead to a value. */
export type JsonPath = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads own properties only, so that `constructor` is a key like any other. It is also the quick way to miss. */
export function own<Value>(object: Readonly<Record<string, Value>>, key: string | number): Value | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

export function valueAt(root: Json | undefined, path: JsonPath): Json | undefined {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null) return undefined;
    value = own(value as JsonObject, key);
  }
  return value;
}

/** Undefined for text that is not JSON. */
export function tryParse(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** One UTF-16 unit, as both JSON and JavaScript escape it. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Zero for what is no number. `Number` itself throws on an object that has a key named `toString`. */
export function toNumber(value: Json | undefined): number {
  return typeof value === 'object' ? 0 : Number(value) || 0;
}

/** An object or a list is written as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value as string);
}

/** The objects of a list, each with its index. Anything that is not a list has none. */
export function objectsIn(list: Json | undefined): [JsonObject, number][] {
  const objects: [JsonObject, number][] = [];
  if (Array.isArray(list)) list.forEach((entry, index) => isObject(entry) && objects.push([entry, index]));
  return objects;
}

/** `path` is reused from call to call: copy it to keep it. */
export type StringVisitor = (value: string, path: JsonPath, holder: Json[] | JsonObject) => void;

/** Visits every string under `root`, in file order. Paths start with `path`. */
export function forEachString(
  root: Json | undefined,
  visit: StringVisitor,
  path: (string | number)[] = [],
): void {
  if (typeof root !== 'object' || root === null) return;
  if (path.length > MAX_NESTING) throw new NestingError();
  const depth = path.length;
  if (Array.isArray(root)) {
    for (let index = 0; index < root.length; index++) {
      const value = root[index];
      path[depth] = index;
      if (typeof value === 'string') visit(value, path, root);
      else if (typeof value === 'object') forEachString(value, visit, path);
    }
  } else {
    for (const key in root) {
      const value = root[key];
      path[depth] = key;
      if (typeof value === 'string') visit(value, path, root);
      else if (typeof value === 'object') forEachString(value, visit, path);
    }
  }
  if (path.length > depth) path.pop();
}

export const MAX_NESTING = 500;

export class NestingError extends Error {
  constructor() {
    super(`its JSON is nested more than ${MAX_NESTING} levels deep, which is the limit`);
  }
}
