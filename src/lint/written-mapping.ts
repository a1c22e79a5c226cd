import { fact } from '../common/fact.ts';
import { objectsIn, valueAt, type JsonObject } from '../common/json.ts';
import { nodesAfter, nodesBefore, reach } from '../export/graph.ts';
import { parameterPath, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { behaviourOf, describe } from '../nodes/describe.ts';
import { effectOf } from '../nodes/effect.ts';
import { SYSTEM_COLUMNS } from '../nodes/tables.ts';
import { FORBIDDEN_NAMES } from '../script/forbidden-names.ts';
import type { Change } from './rule.ts';

interface Field {
  readonly name: string;
  readonly type?: string;
}

/** Braces and backslashes do not survive in an expression. */
const isReadable = (name: string): boolean => !/[{}\\]/.test(name) && !FORBIDDEN_NAMES.has(name);

const CELL_TYPES = new Set<unknown>(['string', 'number', 'boolean']);

/**
 * n8n drops a field that is `undefined`, so automatic mapping keeps the stored value, where a mapping by hand would
 * write `null` over it. Almost any code can give that, as `phone?.trim()` does. A typed field of Edit Fields cannot.
 */
function isOnEveryItem(name: string, write: WorkflowNode): boolean {
  const roleOf = (node: WorkflowNode): 'sets' | 'passes' | 'unknown' => {
    const { output } = behaviourOf(node);
    if (output.kind !== 'edit') return output.kind === 'same' ? 'passes' : 'unknown';
    const last = output.assignments.findLast(({ path }) => (path?.[0] ?? name) === name);
    if (!last) return output.keeps === 'none' ? 'unknown' : 'passes';
    return last.path?.length === 1 && CELL_TYPES.has(last.type) ? 'sets' : 'unknown';
  };
  const before = reach(nodesBefore(write), (node) => (roleOf(node) === 'passes' ? nodesBefore(node) : []));
  return [...before].every((node) => roleOf(node) !== 'unknown');
}

/** The nodes that can get other items than the settings before them describe. */
const afterSurprises = fact(({ steps, json }: Workflow) => {
  const surprising = steps.filter(
    (node) =>
      node.json.alwaysOutputData === true ||
      valueAt(node.parameters, ['options', 'ignoreConversionErrors']) ||
      (nodesBefore(node).length > 0 && valueAt(json, ['pinData', node.name])),
  );
  return reach(surprising.flatMap(nodesAfter), nodesAfter);
});

/**
 * The changes that map each arriving field by hand, where n8n is sure to write the same row. That is never so for a
 * sheet: automatic mapping adds the columns that it lacks, and an export cannot show which those are.
 */
export function writtenMapping(node: WorkflowNode, arriving: readonly Field[] = []): Change[] | undefined {
  if (effectOf(node).kind !== 'store' || afterSurprises(node.workflow).has(node)) return undefined;
  const fields = arriving.filter(({ name }) => !SYSTEM_COLUMNS.has(name));
  if (fields.length === 0 || !fields.every(({ name, type }) => isReadable(name) && CELL_TYPES.has(type)))
    return undefined;
  if (!describe(node).insert && !fields.every(({ name }) => isOnEveryItem(name, node))) return undefined;

  const listed = objectsIn(valueAt(node.parameters, ['columns', 'schema'])).map(([column]) => column);
  const columns = listed.length === 0 ? fields.map(toColumn) : listed;
  // n8n stops at a required column that is mapped to nothing.
  if (columns.some(({ required }) => required)) return undefined;
  if (!fields.every((field) => columns.some((column) => takesUnchanged(column, field)))) return undefined;

  const value = Object.fromEntries(fields.map(({ name }) => [name, expressionFor(name)]));
  const at = (...keys: (string | number)[]): Change['path'] => parameterPath(node, 'columns', ...keys);
  // The editor fills in a shown column that has no value, with 0 or false.
  const shown = listed.flatMap(({ id, removed }, index) => {
    const isUnused = !Object.hasOwn(value, id as string);
    return isUnused === (removed === true) ? [] : [{ path: at('schema', index, 'removed'), value: isUnused }];
  });
  return [
    { path: at('mappingMode'), value: 'defineBelow' },
    { path: at('value'), value },
    ...(listed.length > 0 ? shown : [{ path: at('schema'), value: columns }]),
  ];
}

/** n8n converts a mapped value to its column's type, except that it leaves one for a text column alone. */
function takesUnchanged({ id, type = 'string' }: JsonObject, field: Field): boolean {
  return id === field.name && (type === 'string' || type === field.type);
}

function toColumn({ name, type }: Field): JsonObject {
  return {
    id: name,
    displayName: name,
    required: false,
    defaultMatch: false,
    display: true,
    type,
  };
}

function expressionFor(name: string): string {
  return `={{ $json${/^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`} }}`;
}
