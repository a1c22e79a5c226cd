import { fact } from '../common/fact.ts';
import { isObject, objectsIn, valueAt, type Json } from '../common/json.ts';
import { BASE, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { isExpression } from '../script/segments.ts';
import { baseType } from './catalog/catalog.ts';
import { parameter } from './catalog/parameters.ts';

export const COLUMN_TYPES = ['string', 'number', 'boolean', 'date'] as const;

export type ColumnType = (typeof COLUMN_TYPES)[number];

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
}

/** How a node names its Data Table. */
export interface TableChoice {
  /** The best name that the export has: the id or the expression, where it has no other. */
  readonly name: string;
  /** n8n matches a `name` as a substring. The id of `list` and `id` is known only to the instance that made it. */
  readonly by: 'name' | 'list' | 'id' | 'expression';
  readonly id?: string;
}

export interface Table extends TableChoice {
  /** Those that the nodes write, list or filter by, without the ones that n8n adds to every table. */
  readonly columns: readonly Column[];
  readonly nodes: readonly WorkflowNode[];
}

export const SYSTEM_COLUMNS: ReadonlySet<string> = new Set(['id', 'createdAt', 'updatedAt']);

export function isTable(node: WorkflowNode): boolean {
  return baseType(node) === `${BASE}dataTable`;
}

/** Undefined for a node of another type, and for one in which no table is chosen yet. */
export const tableOf: (node: WorkflowNode) => TableChoice | undefined = fact((node) => {
  if (!isTable(node)) return undefined;
  const created = parameter(node, 'tableName');
  const chosen = created ? { mode: 'name', value: created } : parameter(node, 'dataTableId');
  const { mode, value, cachedResultName } = isObject(chosen) ? chosen : { mode: 'id', value: chosen };
  if (typeof value !== 'string') return undefined;
  if (isExpression(value) && value.includes('{{')) return { name: value.slice(1), by: 'expression' };

  const text = value.replace(/^=/, '');
  if (mode === 'name') return text ? { name: text, by: 'name' } : undefined;
  const name = mode === 'list' && typeof cachedResultName === 'string' ? cachedResultName : '';
  if (!name && !text) return undefined;
  return { name: name || text, by: mode === 'list' ? 'list' : 'id', id: text || undefined };
});

/** The tables that a workflow uses, in the order of its nodes. */
export const tablesOf: (workflow: Workflow) => readonly Table[] = fact(({ nodes }) => {
  const users = nodes.filter(tableOf);
  const listed = users.map((node) => tableOf(node)!).filter(({ by, id }) => by === 'list' && id);
  const listedById = new Map(listed.map((choice) => [choice.id, choice]));

  const groups = new Map<string, { choice: TableChoice; nodes: WorkflowNode[] }>();
  for (const node of users) {
    const own = tableOf(node)!;
    const choice = own.by === 'id' ? (listedById.get(own.id) ?? own) : own;
    if (!groups.get(choice.name)?.nodes.push(node)) groups.set(choice.name, { choice, nodes: [node] });
  }
  return [...groups.values()].map(({ choice, nodes }) => ({
    ...choice,
    columns: columnsOf(...nodes),
    nodes,
  }));
});

/** The columns that some nodes of one table name. A type that a node declares wins over one that a value suggests. */
export function columnsOf(...nodes: WorkflowNode[]): Column[] {
  const types = new Map<string, ColumnType | undefined>();
  for (const [name, type] of [...nodes.flatMap(declaredColumns), ...nodes.flatMap(usedColumns)]) {
    if (typeof name !== 'string' || !name || isExpression(name) || SYSTEM_COLUMNS.has(name)) continue;
    types.set(name, types.get(name) ?? type);
  }
  return [...types].map(([name, type = 'string']) => ({ name, type }));
}

type Mention = [name: Json | undefined, type: ColumnType | undefined];

const TYPES = new Map<unknown, ColumnType>([
  ['string', 'string'],
  ['number', 'number'],
  ['boolean', 'boolean'],
  ['date', 'date'],
  ['dateTime', 'date'],
]);

function declaredColumns(node: WorkflowNode): Mention[] {
  const columns = parameter(node, 'columns');
  const entries = objectsIn(valueAt(columns, ['schema']) ?? valueAt(columns, ['column']));
  return entries.map(([{ id, name, type }]) => [id ?? name, TYPES.get(type)]);
}

function usedColumns(node: WorkflowNode): Mention[] {
  const columns = parameter(node, 'columns');
  const isMappedByHand = valueAt(columns, ['mappingMode']) !== 'autoMapInputData';
  const mapping = isMappedByHand ? valueAt(columns, ['value']) : undefined;
  const mapped = Object.entries(isObject(mapping) ? mapping : {}).map(([name, value]): Mention => [
    name,
    typeof value === 'string' ? undefined : TYPES.get(typeof value),
  ]);
  const filtered = objectsIn(valueAt(parameter(node, 'filters'), ['conditions'])).map(
    ([{ keyName, condition }]): Mention => [
      keyName,
      condition === 'isTrue' || condition === 'isFalse' ? 'boolean' : undefined,
    ],
  );
  return [...mapped, ...filtered];
}
