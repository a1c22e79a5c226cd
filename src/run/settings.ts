import { asText, isObject, objectsIn, valueAt, type Json, type JsonObject } from '../common/json.ts';
import { settingsOf } from './defaults.ts';
import { evaluate } from './expression/evaluate.ts';
import type { Turn } from './state.ts';

export { asText, settingsOf };

/** A setting such as `options.reset`, with its expressions worked out for one item. */
export function setting(turn: Turn, path: string, itemIndex = 0): Json | undefined {
  return evaluate(valueAt(settingsOf(turn.node), path.split('.')), turn, itemIndex);
}

/** A setting that is a list of entries. */
export function entries(turn: Turn, path: string, itemIndex = 0): JsonObject[] {
  return objectsIn(setting(turn, path, itemIndex)).map(([entry]) => entry);
}

/** A setting that is a group of options. */
export function group(turn: Turn, path: string, itemIndex = 0): JsonObject {
  const value = setting(turn, path, itemIndex);
  return isObject(value) ? value : {};
}

/** A setting that lists names with commas. */
export function names(turn: Turn, path: string, itemIndex = 0): string[] {
  const value = setting(turn, path, itemIndex) ?? '';
  const listed = Array.isArray(value) ? value.map(asText) : asText(value).split(',');
  return listed.map((name) => name.trim()).filter(Boolean);
}
