import { z } from 'zod';
import { objectsIn, valueAt } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { tablesOf, type Column, type Table } from '../nodes/tables.ts';
import type { Api } from './api.ts';

const tableSchema = z.object({
  id: z.string(),
  name: z.string(),
  projectId: z.string(),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
});

export type StoredTable = z.infer<typeof tableSchema>;

/** What one of the workflow's tables needs. Nothing is ever deleted, renamed or given another type. */
export interface TablePlan {
  readonly table: Table;
  readonly stored: StoredTable | undefined;
  readonly missing: readonly Column[];
  readonly objections: readonly string[];
}

/** A workflow can use only the tables of its own project, which is not known before its first upload. */
export async function planTables(
  api: Api,
  workflow: Workflow,
  projectId: string | undefined,
): Promise<TablePlan[]> {
  const needed = tablesOf(workflow).filter(
    ({ by, nodes }) => by !== 'expression' && !nodes.some((node) => parameter(node, 'tableName')),
  );
  if (needed.length === 0) return [];
  const all = await api.list(tableSchema, '/data-tables');
  const usable = all.filter((stored) => !projectId || stored.projectId === projectId);
  return needed.map((table) => planTable(table, usable));
}

function planTable(table: Table, usable: readonly StoredTable[]): TablePlan {
  const hasName = table.name !== table.id;
  const stored = usable.find(({ id, name }) => (hasName ? name === table.name : id === table.id));
  const objections = stored ? typeConflicts(table, stored) : [];
  if (!stored && !hasName) {
    objections.push(
      `"${table.nodes[0]!.name}" names its table only by an id that this instance does not have: choose the table by name`,
    );
  }
  const missing = table.columns.filter(({ name }) => !stored?.columns.some((column) => column.name === name));
  return { table, stored, missing, objections };
}

function typeConflicts(table: Table, stored: StoredTable): string[] {
  // The type of a column that no node's schema lists is only a guess.
  const schemas = table.nodes.flatMap((node) => objectsIn(valueAt(node.parameters, ['columns', 'schema'])));
  const declared = new Set(schemas.map(([{ id }]) => id));
  return table.columns.flatMap(({ name, type }) => {
    const actual = stored.columns.find((column) => column.name === name)?.type;
    if (!actual || actual === type || !declared.has(name)) return [];
    return `column "${name}" of "${stored.name}" is a ${actual} in n8n, and the workflow writes a ${type}: change one of them, or use a new table`;
  });
}

const columnsText = (columns: readonly Column[]): string =>
  columns.map(({ name, type }) => `${name} (${type})`).join(', ');

export function tableStep({ table, stored, missing }: TablePlan): string {
  if (!stored) return `create table "${table.name}": ${columnsText(missing) || 'no columns'}`;
  return missing.length > 0
    ? `add to table "${stored.name}": ${columnsText(missing)}`
    : `use table "${stored.name}"`;
}

export async function prepareTable(
  api: Api,
  { table, stored, missing }: TablePlan,
  projectId: string | undefined,
): Promise<StoredTable> {
  if (!stored)
    return api.request(tableSchema, 'POST', '/data-tables', {
      name: table.name,
      columns: missing,
      projectId,
    });
  for (const column of missing)
    await api.request(
      z.object({ id: z.string() }),
      'POST',
      `/data-tables/${encodeURIComponent(stored.id)}/columns`,
      column,
    );
  return stored;
}
