// Findings name a nested parameter by its path, such as `options.responseMode`, so an edit can do the same.
import { isObject, own, type Json, type JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';

const MOST_KEYS = 20;

/** Turns each change that is named by a path into one of its top-level parameter, whose other parts stay. */
export function topLevelChanges(
  old: JsonObject,
  changes: JsonObject,
  isName: (key: string) => boolean,
): JsonObject {
  const result = new Map<string, Json | undefined>();
  for (const [path, value] of Object.entries(changes)) {
    const [name = path, ...keys] = isName(path) ? [] : path.replaceAll(/\[(\d+)\]/g, '.$1').split('.');
    if (keys.length > MOST_KEYS) throw new UserError(`a path can have at most ${MOST_KEYS} steps`);
    const before = result.has(name) ? result.get(name) : own(old, name);
    result.set(name, withValueAt(before, keys, value ?? null, path));
  }
  return Object.fromEntries(result);
}

/** A null removes the value. */
function withValueAt(holder: Json | undefined, keys: readonly string[], value: Json, path: string): Json {
  const [key, ...rest] = keys;
  if (key === undefined) return value;
  if (holder == null && value === null) return null;
  const isIndex = /^\d+$/.test(key);
  const parent = holder ?? (isIndex ? [] : {});
  if (Array.isArray(parent) && isIndex && Number(key) <= parent.length) {
    const entry = withValueAt(parent[Number(key)], rest, value, path);
    return entry === null ? parent.toSpliced(Number(key), 1) : parent.toSpliced(Number(key), 1, entry);
  }
  if (!isObject(parent))
    throw new UserError(`${path} leads nowhere, since there is no "${key}" to set: give the whole parameter`);
  const changed = { ...parent, [key]: withValueAt(own(parent, key), rest, value, path) };
  if (changed[key] === null) delete changed[key];
  return changed;
}
