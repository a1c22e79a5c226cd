import { isObject, objectsIn, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import { isExpression } from '../../script/segments.ts';
import { BASE } from '../../export/workflow.ts';
import { hasCombinedBinaryMode } from '../defaults.ts';
import { evaluate, evaluateAsJson } from '../expression/evaluate.ts';
import { converted, repairedJson } from '../field-types.ts';
import { fieldOf, removeField, setField } from '../fields.ts';
import { asText, entries, group, names, setting, settingsOf } from '../settings.ts';
import type { Execute, Executors, Item, Turn } from '../state.ts';
import { attempt, NodeError, Unsupported } from '../stops.ts';
import { eachItem, fileOf } from './each-item.ts';

type Field = [name: string, value: Json | undefined];

const editFields: Execute = (turn) => {
  if (turn.node.version < 3) return [turn.items.map((item, index) => olderSet(turn, item, index))];
  const items = eachItem(turn, (item, index) => {
    const options = group(turn, 'options', index);
    const dotted = options.dotNotation !== false;
    const assigned = turn.node.version >= 3.3 ? assignments(turn, index) : [];
    const fields = newFields(turn, index, assigned, options.ignoreConversionErrors === true);
    const json = keptFields(turn, item, index, dotted);
    for (const [name, value] of new Map(fields)) setField(json, name, value, dotted);
    return { json, binary: filesOf(turn, item, index, assigned), pairedItem: { item: index } };
  });
  if (!setting(turn, 'duplicateItem')) return [items];
  const length = Number(setting(turn, 'duplicateCount')) + 1;
  return [items.flatMap((item) => Array.from({ length }, () => turn.run.spend({ ...item })))];
};

function newFields(turn: Turn, index: number, assigned: JsonObject[], lenient: boolean): Field[] {
  const { mode, jsonOutput, fields } = settingsOf(turn.node);
  if (mode === 'raw') return Object.entries(jsonObject(turn, jsonOutput, index));
  const typed = (name: Json | undefined, type: string, value: Json | undefined): Field => {
    const result = attempt(() => typedValue(turn, asText(name), type, value));
    if (!(result instanceof NodeError)) return [asText(name), result];
    if (lenient) return [asText(name), value ?? null];
    throw new NodeError(`${result.message} [item ${index}]`);
  };
  if (turn.node.version >= 3.3)
    return assigned
      .filter(({ type }) => type !== 'binary')
      .map(({ name, type, value }) => typed(name, asText(type), value));

  return objectsIn(valueAt(fields, ['values'])).map(([entry]) => {
    const key = asText(entry.type);
    const written = valueAt(entry, [key]);
    const value =
      key === 'objectValue' && isExpression(written)
        ? jsonObject(turn, written, index)
        : evaluate(written, turn, index);
    return typed(evaluate(entry.name, turn, index), key.replace('Value', ''), value);
  });
}

/** Under the older Continue On Fail, an expression that fails sets no field and gives no error. */
function assignments(turn: Turn, index: number): JsonObject[] {
  const listed = attempt(() => entries(turn, 'assignments.assignments', index));
  if (!(listed instanceof NodeError)) return listed;
  if (turn.node.json.continueOnFail === true) return [];
  throw listed;
}

function filesOf(turn: Turn, item: Item, index: number, assigned: JsonObject[]): Item['binary'] {
  const { stripBinary, includeBinary } = group(turn, 'options', index);
  const keeps =
    turn.node.version < 3.4 ? includeBinary : !stripBinary && setting(turn, 'includeOtherFields', index);
  const kept = keeps ? item.binary : undefined;
  const added = assigned.filter(({ type }) => type === 'binary');
  if (added.length === 0) return kept;
  if (hasCombinedBinaryMode(turn.run.workflow))
    throw new Unsupported('a binary field under Binary Mode: Combined');
  const files = added.map(
    ({ name, value }) => [asText(name), isObject(value) ? value : fileOf(item, asText(value))] as const,
  );
  return { ...kept, ...Object.fromEntries(files) };
}

function typedValue({ node }: Turn, name: string, type: string, value: Json | undefined): Json {
  if (value == null && node.version >= 3.2) return null;
  if (type !== 'string') return converted(name, value, type);
  if (value == null && node.version > 3)
    throw new NodeError(`'${name}' expects a string but we got '${value}'`);
  return asText(value);
}

function jsonObject(turn: Turn, written: Json | undefined, index: number): JsonObject {
  const filled = isExpression(written) ? evaluateAsJson(written, turn, index) : written;
  const json = typeof filled === 'string' ? attempt(() => repairedJson(filled)) : filled;
  if (json instanceof NodeError)
    throw new NodeError(`The 'JSON Output' in item ${index} contains invalid JSON`);
  if (!isObject(json))
    throw new NodeError(`The 'JSON Output' in item ${index} does not contain a valid JSON object`);
  return json;
}

function keptFields(turn: Turn, { json }: Item, index: number, dotted: boolean): JsonObject {
  const keepsOthers = turn.node.version < 3.3 || setting(turn, 'includeOtherFields', index);
  const include = keepsOthers ? (setting(turn, 'include', index) ?? 'all') : 'none';
  const kept = include === 'all' || include === 'except' ? { ...json } : {};
  if (include === 'except')
    for (const name of names(turn, 'excludeFields', index)) removeField(kept, name, dotted);
  if (include !== 'selected') return kept;
  for (const name of names(turn, 'includeFields', index))
    setField(kept, dotted ? name.split('.').at(-1)! : name, fieldOf(json, name, dotted), dotted);
  return kept;
}

/** Versions 1 and 2, which were called Set. */
function olderSet(turn: Turn, item: Item, index: number): Item {
  const kept: Item = setting(turn, 'keepOnlySet', index) ? { json: {} } : item;
  const json = { ...kept.json };
  const dotted = setting(turn, 'options.dotNotation', index) !== false;
  const isNumeric = (value: unknown): boolean => typeof value === 'string' && !Number.isNaN(Number(value));
  const conversions: Record<string, (value: Json | undefined) => Json | undefined> = {
    boolean: Boolean,
    number: (value) => (turn.node.version >= 2 && isNumeric(value) ? Number(value) : value),
    string: (value) => value,
  };
  for (const [type, convert] of Object.entries(conversions)) {
    for (const { name, value } of entries(turn, `values.${type}`, index))
      setField(json, asText(name), convert(value), dotted);
  }
  return { json, binary: kept.binary, pairedItem: { item: index } };
}

export default { [`${BASE}set`]: editFields } satisfies Executors;
