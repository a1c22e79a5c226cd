import { isObject, objectsIn, valueAt, type JsonObject } from '../../common/json.ts';
import { columnsOf } from '../../nodes/tables.ts';
import { cast, contentOf, type Literal } from '../expression.ts';
import { CODE_VERSIONS, codeNode } from '../nodes/code.ts';
import { LLM_VERSIONS, llmNode } from '../nodes/llm.ts';
import { SET_VERSIONS, setNode } from '../nodes/set.ts';
import { table, TABLE_VERSIONS, tableNode } from '../nodes/table.ts';
import { booleanIn, stringIn, versionAmong, type Form } from './form.ts';
import { argumentList, code, named, reader, spelt, toSource } from './source.ts';
import { canBe, valueOf, type Sight } from './values.ts';

export const setForm: Form = (node, sight) => {
  const version = versionAmong(node, SET_VERSIONS);
  const rows = objectsIn(valueAt(node.parameters, ['assignments', 'assignments'])).map(([row]) => row);
  if (!version || rows.length === 0) return undefined;
  const fields = Object.fromEntries(
    rows.map((row) => [stringIn(row.name), assignedValue(row, sight)]),
  ) as object;
  const settings = { ...version, includeOtherFields: booleanIn(node.parameters.includeOtherFields) };
  return {
    method: 'set',
    arguments: () => [reader(fields)],
    settings,
    rows: rows.map(({ id }) => ({ id: stringIn(id) })),
    definition: setNode(fields, settings),
  };
};

function assignedValue({ value: json, type }: JsonObject, sight: Sight): unknown {
  const value = valueOf(json, sight) as Literal;
  const { shape } = contentOf(value);
  const isImplied = value !== null && (shape === 'unknown' ? 'string' : shape) === type;
  if (isImplied || typeof type !== 'string' || !Object.hasOwn(cast, type)) return value;
  return spelt(cast[type as keyof typeof cast](value), code`${named(`cast.${type}`)}(${value})`);
}

export const llmForm: Form = (node, sight) => {
  const version = versionAmong(node, LLM_VERSIONS);
  const message = stringIn(valueAt(node.parameters, ['messages', 'messageValues', 0, 'message']));
  const [prompt, system] = [stringIn(node.parameters.text), message].map((json) =>
    valueOf(json, sight, 'string'),
  );
  return (
    version && {
      method: 'llm',
      arguments: () => [],
      settings: { prompt: reader(prompt), system: system && reader(system), ...version },
      definition: llmNode({ model: {}, prompt, system, onError: node.json.onError, ...version }),
    }
  );
};

export const codeForm: Form = (node) => {
  const version = versionAmong(node, CODE_VERSIONS);
  const javaScript = stringIn(node.parameters.jsCode);
  if (!version || javaScript === undefined) return undefined;
  const settings = { eachItem: node.parameters.mode === 'runOnceForEachItem' || undefined, ...version };
  return {
    method: 'code',
    arguments: (declare) => [
      javaScript.includes('\n') ? declare(`${node.name} code`, toSource(javaScript)) : javaScript,
    ],
    settings,
    definition: codeNode(javaScript, settings),
  };
};

export const insertForm: Form = (node, sight) => {
  const version = versionAmong(node, TABLE_VERSIONS);
  const { dataTableId: locator } = node.parameters;
  const cells = valueAt(node.parameters, ['columns', 'value']);
  if (!version || !isObject(locator) || !isObject(cells)) return undefined;
  const [value = '', cachedName = '', url] = [
    locator.value,
    locator.cachedResultName,
    locator.cachedResultUrl,
  ].map(stringIn);
  const [name, listed] = locator.mode === 'list' ? [cachedName, { id: value, url }] : [value];
  const columns = Object.fromEntries(columnsOf(node).map(({ name, type }) => [name, type]));

  const typeOf = (column: string): 'string' | 'number' | 'boolean' =>
    columns[column] === 'date' ? 'string' : columns[column]!;
  const row = Object.fromEntries(
    Object.entries(cells).map(([column, json]) => [column, valueOf(json, sight, typeOf(column))]),
  );
  const { input } = sight;
  const isWholeItem =
    typeof input === 'object' &&
    Object.keys(input).length === Object.keys(row).length &&
    Object.entries(row).every(
      ([column, cell]) => toSource(cell).text === `item.${column}` && canBe(cell, typeOf(column)),
    );
  return {
    method: 'insert',
    arguments: (declare) => [
      declare(name, code`${named('table')}(${argumentList([name, toSource(columns), listed ?? {}])})`),
      reader(isWholeItem ? named('item') : row, true),
    ],
    settings: version,
    definition: tableNode(table(name, columns, listed), { operation: 'insert', row }, version),
  };
};
