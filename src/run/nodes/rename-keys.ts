import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { BASE } from '../../export/workflow.ts';
import { fieldOf, removeField, setField } from '../fields.ts';
import { asText, entries } from '../settings.ts';
import type { Executors, Item, Turn } from '../state.ts';
import { asInN8n, NodeError } from '../stops.ts';
import { eachItem } from './each-item.ts';

function renamed(turn: Turn, item: Item, index: number): Item {
  let json = { ...item.json };
  for (const { currentKey, newKey } of entries(turn, 'keys.key', index)) {
    const [from, to] = [asText(currentKey), asText(newKey)];
    const value = fieldOf(item.json, from);
    if (from === '' || to === '' || from === to || value === undefined) continue;
    setField(json, to, value);
    removeField(json, from);
  }
  for (const rule of entries(turn, 'additionalOptions.regexReplacement.replacements', index)) {
    const { depth = -1, caseInsensitive } = isObject(rule.options) ? rule.options : ({} as JsonObject);
    const rename = renamer(
      turn,
      asText(rule.searchRegex),
      caseInsensitive ? 'i' : '',
      asText(rule.replaceRegex),
    );
    json = withKeys(json, rename, Number(depth)) as JsonObject;
  }
  return { ...item, json };
}

/** The pattern runs in the sandbox, where its work is counted. */
function renamer(turn: Turn, pattern: string, flags: string, replacement: string): (key: string) => string {
  asInN8n(() => new RegExp(pattern, flags));
  return (key) => {
    const [text, source, mode, result] = [key, pattern, flags, replacement].map((part) =>
      JSON.stringify(part),
    );
    const script = `(() => ${text}.replace(new RegExp(${source}, ${mode}), ${result}))`;
    return asText(turn.run.spend(turn.run.sandbox.evaluate(script, turn, 0, 'value')));
  };
}

/** A renamed field moves to the end. */
function withKeys(value: Json | undefined, rename: (key: string) => string, depth: number): Json | undefined {
  const inside = (inner: Json | undefined): Json | undefined =>
    depth === 0 ? inner : withKeys(inner, rename, depth - 1);
  if (Array.isArray(value)) {
    // n8n takes the positions in a text for keys, and fails to rename them.
    const fails = (entry: Json): boolean =>
      typeof entry === 'string' &&
      entry
        .slice(0, 10)
        .split('')
        .some((_, at) => rename(`${at}`) !== `${at}`);
    if (depth !== 0 && value.some(fails))
      throw new NodeError('the pattern matches a digit, and a list holds text');
    return value.map(inside) as Json;
  }
  if (!isObject(value)) return value;
  const fields = new Map(Object.entries(value));
  for (const key of Object.keys(value)) {
    const name = rename(key);
    fields.set(name, inside(fields.get(key)));
    if (name !== key) fields.delete(key);
  }
  return Object.fromEntries(fields);
}

export default {
  [`${BASE}renameKeys`]: (turn) => [eachItem(turn, (item, index) => renamed(turn, item, index))],
} satisfies Executors;
