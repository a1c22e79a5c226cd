import { isObject, valueAt, type Json, type JsonObject, type JsonPath } from '../common/json.ts';

/** n8n writes to none of these. */
const UNSAFE = new Set<unknown>(['__proto__', 'constructor', 'prototype']);
const MOST_ENTRIES = 100_000;

/** The keys that a field's name stands for: `a.b[0]` is three, unless the item has a field of just that name. */
export function pathOf(json: JsonObject, name: string, dotted = true): JsonPath {
  if (!dotted || !/[.[]/.test(name) || Object.hasOwn(json, name)) return [name];
  return name.split('.').flatMap((part) => {
    const keys = part.split(/[[\]]/).filter(Boolean);
    return keys.length > 0 ? keys.map((key) => key.replace(/^["']|["']$/g, '')) : [''];
  });
}

export function fieldOf(json: JsonObject, name: string, dotted = true): Json | undefined {
  return valueAt(json, pathOf(json, name, dotted));
}

/** Changes `json` itself, and copies what is inside it on the way, since items share their values. */
export function setField(json: JsonObject, name: string, value: Json | undefined, dotted = true): void {
  const path = pathOf(json, name, dotted);
  if (path.some((key) => UNSAFE.has(key))) return;
  holderOf(json, path)[path.at(-1)!] = value;
}

export function removeField(json: JsonObject, name: string, dotted = true): void {
  const path = pathOf(json, name, dotted);
  if (valueAt(json, path) === undefined || path.some((key) => UNSAFE.has(key))) return;
  delete holderOf(json, path)[path.at(-1)!];
}

function holderOf(json: JsonObject, path: JsonPath): JsonObject {
  let holder = json;
  path.slice(0, -1).forEach((key, at) => {
    const inner = valueAt(holder, [key]);
    const empty = isIndex(path[at + 1]!) ? [] : {};
    holder[key] = Array.isArray(inner) ? [...inner] : isObject(inner) ? { ...inner } : empty;
    holder = holder[key] as JsonObject;
  });
  return holder;
}

function isIndex(key: string | number): boolean {
  return /^(?:0|[1-9]\d*)$/.test(String(key)) && Number(key) < MOST_ENTRIES;
}
