import { objectsIn, valueAt, type JsonObject } from '../common/json.ts';
import { BASE, parameterPath, type WorkflowNode } from '../export/workflow.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { SYSTEM_COLUMNS } from '../nodes/tables.ts';
import type { Change } from './rule.ts';

interface Field {
  readonly name: string;
  readonly type?: string;
}

/** Names that an expression cannot spell, that n8n refuses to read, or that Sheets keeps for itself. */
const UNMAPPABLE =
  /[{}\\]|^__|^(?:constructor|prototype|getPrototypeOf|mainModule|binding|_load|caller|callee|arguments|row_number)$/;

/** The changes that map each arriving field by hand, where n8n is sure to write the same row. */
export function writtenMapping(node: WorkflowNode, arriving: readonly Field[] = []): Change[] | undefined {
  const isTable = node.type === `${BASE}dataTable`;
  const isSheet = node.type === `${BASE}googleSheets` && node.version >= 4;
  if (!isTable && !(isSheet && parameter(node, 'operation') === 'append')) return undefined;
  const fields = arriving.filter(({ name }) => !(isTable && SYSTEM_COLUMNS.has(name)));
  if (fields.length === 0 || fields.some(({ name }) => UNMAPPABLE.test(name))) return undefined;

  const listed = objectsIn(valueAt(node.parameters, ['columns', 'schema'])).map(([column]) => column);
  // Automatic mapping adds the columns that a sheet lacks, so only its own list shows that none is missing.
  const columns = listed.length === 0 && isTable ? fields.map(toColumn) : listed;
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
  const columnType = type === 'number' || type === 'boolean' ? type : 'string';
  return {
    id: name,
    displayName: name,
    required: false,
    defaultMatch: false,
    display: true,
    type: columnType,
  };
}

function expressionFor(name: string): string {
  return `={{ $json${/^[a-z_]\w*$/i.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`} }}`;
}
