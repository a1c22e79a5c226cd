import { z } from 'zod';
import { objectsIn, valueAt } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import type { Workflow } from '../export/workflow.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { tablesOf, type Column, type Table } from '../nodes/tables.ts';
import type { Abilities, Instance } from './abilities.ts';
import { columnNameFault, tableNameFault } from './table-names.ts';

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

/**
 * A workflow can use only the tables of its own project, which is not known before its first upload.
 * `earlier` are the plans of other files, which are carried out first.
 */
export async function planTables(
  { api, abilities }: Instance,
  workflow: Workflow,
  projectId: string | undefined,
  earlier: readonly TablePlan[] = [],
): Promise<TablePlan[]> {
  const needed = tablesOf(workflow).filter(
    ({ by, nodes }) => by !== 'expression' && !nodes.some((node) => parameter(node, 'tableName')),
  );
  if (needed.length === 0 || !abilities.hasTables) return [];
  const all = [...earlier.map(tableAfter).reverse(), ...(await api.list(tableSchema, '/data-tables'))];
  const usable = all.filter((stored) => !projectId || !stored.projectId || stored.projectId === projectId);
  return needed.map((table) => planTable(table, usable, abilities));
}

/** A table that is yet to be created has no id and no project. */
function tableAfter({ table, stored, missing }: TablePlan): StoredTable {
  const before = stored ?? { id: '', name: table.name.trim(), projectId: '', columns: [] };
  return { ...before, columns: [...before.columns, ...missing] };
}

function planTable(table: Table, usable: readonly StoredTable[], { addsColumns }: Abilities): TablePlan {
  const hasName = table.name !== table.id;
  // n8n trims the name of a table that it creates.
  const stored = usable.find(({ id, name }) => (hasName ? name === table.name.trim() : id === table.id));
  const missing = table.columns.filter(({ name }) => !stored?.columns.some((column) => column.name === name));
  const objections = [...(stored ? typeConflicts(table, stored) : []), ...nameFaults(table, stored, missing)];
  if (!stored && !hasName) {
    objections.push(
      `"${table.nodes[0]!.name}" names its table only by an id that this instance does not have: choose the table by name`,
    );
  }
  if (stored && missing.length > 0 && !addsColumns)
    objections.push(
      `this n8n's API cannot add columns. In the editor, add to "${stored.name}": ${columnsText(missing)}`,
    );
  return { table, stored, missing, objections };
}

function nameFaults(table: Table, stored: StoredTable | undefined, missing: readonly Column[]): string[] {
  const tableFault = stored ? undefined : tableNameFault(table.name.trim());
  const faults = tableFault ? [`n8n cannot create the table "${table.name}": ${tableFault}`] : [];
  const before = stored?.columns.map(({ name }) => name) ?? [];
  for (const { name } of missing) {
    const fault = columnNameFault(name, before);
    if (fault) faults.push(`n8n cannot create the column "${name}" in "${table.name}": ${fault}`);
    before.push(name);
  }
  return faults;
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

export const columnsText = (columns: readonly Column[]): string =>
  columns.map(({ name, type }) => `${name} (${type})`).join(', ');

export function tableStep({ table, stored, missing }: TablePlan): string {
  if (!stored) return `create table "${table.name.trim()}": ${columnsText(missing) || 'no columns'}`;
  return missing.length > 0
    ? `add to table "${stored.name}": ${columnsText(missing)}`
    : `use table "${stored.name}"`;
}

export async function prepareTable(
  { api, abilities }: Instance,
  { table, stored, missing }: TablePlan,
  projectId: string | undefined,
): Promise<StoredTable> {
  if (!stored) {
    const created = await api.request(tableSchema, 'POST', '/data-tables', {
      name: table.name.trim(),
      columns: missing,
      projectId: abilities.choosesTableProject ? projectId : undefined,
    });
    if (!projectId || created.projectId === projectId) return created;
    throw new UserError(
      `this n8n's API created "${created.name}" in your personal project, where the workflow cannot use it: create it in the workflow's project`,
    );
  }
  for (const column of missing)
    await api.request(
      z.object({ id: z.string() }),
      'POST',
      `/data-tables/${encodeURIComponent(stored.id)}/columns`,
      column,
    );
  return stored;
}
