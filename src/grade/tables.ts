// Students name their own tables and columns, so both are also known by what they hold.
import { groupBy } from '../common/group-by.ts';
import { isObject, own, type Json, type JsonObject } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import { columnsOf, SYSTEM_COLUMNS, tableOf, type ColumnType } from '../nodes/tables.ts';
import { listedColumnsOf } from '../run/tables/tables.ts';
import type { RunResult, TableSetup } from '../run/types.ts';
import { differences, namesTests } from '../scenario/pattern.ts';
import type { Rubric } from './rubric/rubric.ts';
import type { Wanted } from './rubric/schema.ts';

/** The student's name for one of the rubric's tables, and for those of its columns that they call otherwise. */
export interface Binding {
  readonly name: string;
  readonly columns: ReadonlyMap<string, string>;
}

/** By the rubric's name. */
export type Bindings = ReadonlyMap<string, Binding>;

type Rows = RunResult['rows'];
type Columns = Record<string, ColumnType>;

export const fits = (pattern: Json, value: Json | undefined): boolean =>
  differences(pattern, value).length === 0;

export function rowPatternsIn({ rows = {} }: Wanted, table: string): JsonObject[] {
  const list = own(rows, table);
  const entries = isObject(list) ? [list.contains ?? []].flat() : [list ?? []].flat();
  return entries.filter((row): row is JsonObject => isObject(row) && !namesTests(row));
}

/** The editor lists the columns of the student's real table. Where it lists none, they are those that the nodes use. */
export function ownTablesOf(workflows: readonly Workflow[]): Map<string, Columns> {
  const users = workflows.flatMap(({ nodes }) =>
    nodes.filter((node) => (tableOf(node)?.by ?? 'expression') !== 'expression'),
  );
  const tables = [...groupBy(users, (node) => tableOf(node)!.name)].map(([name, nodes]) => {
    const listed = nodes.flatMap(listedColumnsOf).filter(([column]) => !SYSTEM_COLUMNS.has(column));
    const columns =
      listed.length > 0 ? listed : columnsOf(...nodes).map(({ name, type }) => [name, type] as const);
    return [name, Object.fromEntries(columns)] as const;
  });
  return new Map(tables);
}

/** A table with the rubric's name. Starting rows must be in place before a run, so theirs is found by its columns. */
export function boundByName(
  { columns, cases }: Rubric,
  tables: ReadonlyMap<string, Columns>,
): Map<string, Binding> {
  const bindings = new Map<string, Binding>();
  const bind = (table: string, score: (name: string) => number): void => {
    const free = [...tables.keys()].filter((name) => !isTaken(bindings, name) && score(name) > 0);
    const [name] = free.sort((a, b) => score(b) - score(a));
    if (name !== undefined && !bindings.has(table)) bindings.set(table, { name, columns: new Map() });
  };
  for (const table of Object.keys(columns))
    bind(table, (name) => Number(name.trim().toLowerCase() === table.toLowerCase()));
  for (const table of new Set(cases.flatMap(({ setup }) => Object.keys(setup.tables ?? {}))))
    bind(
      table,
      (name) => columns[table]!.filter((column) => Object.hasOwn(tables.get(name)!, column)).length,
    );
  return bindings;
}

const isTaken = (bindings: Bindings, table: string): boolean =>
  [...bindings.values()].some(({ name }) => name === table);

export function setupsFor(
  tables: ReadonlyMap<string, Columns>,
  bindings: Bindings,
  given: Readonly<Record<string, TableSetup>> = {},
): Record<string, TableSetup> {
  const setups = new Map<string, TableSetup>([...tables].map(([name, columns]) => [name, { columns }]));
  for (const [table, { columns, rows = [] }] of Object.entries(given)) {
    const name = bindings.get(table)?.name ?? table;
    const shown = rows.flatMap((row) =>
      Object.entries(row).flatMap(([column, cell]) => (cell === null ? [] : [[column, typeof cell]])),
    );
    setups.set(name, {
      rows,
      columns: { ...tables.get(name), ...(Object.fromEntries(shown) as Columns), ...columns },
    });
  }
  // A node finds the last table whose name contains the one that it asks for, so the shortest go last.
  const known = [...setups].filter(([, { columns = {} }]) => Object.keys(columns).length > 0);
  return Object.fromEntries(known.sort(([a], [b]) => b.length - a.length));
}

/**
 * The table whose last row comes closest to the `wanted` one. Under another name it must hold half of the `telling`
 * columns, or a log would be taken for it.
 */
export function boundByRow(
  table: string,
  wanted: JsonObject,
  telling: readonly string[],
  rows: Rows,
  bindings: Bindings,
): Binding | undefined {
  const known = bindings.get(table)?.name;
  const tries = Object.entries(rows).flatMap(([name, written]) => {
    const row = written.at(-1);
    if (!row || (known === undefined ? isTaken(bindings, name) : name !== known)) return [];
    const columns = renamedColumns(wanted, row);
    const holds = (column: string): boolean => fits(wanted[column]!, own(row, columns.get(column) ?? column));
    const isLikely = known !== undefined || 2 * telling.filter(holds).length >= telling.length;
    return isLikely ? { name, columns, held: Object.keys(wanted).filter(holds).length } : [];
  });
  return tries.sort((a, b) => b.held - a.held || (a.name < b.name ? -1 : 1))[0];
}

/** No cell counts twice, and the column that the fewest cells fit chooses first. */
function renamedColumns(wanted: JsonObject, row: JsonObject): Map<string, string> {
  const free = new Set(Object.keys(row).filter((name) => !Object.hasOwn(wanted, name) && row[name] !== null));
  const choices = Object.keys(wanted)
    .filter((column) => !Object.hasOwn(row, column))
    .map((column) => ({ column, names: [...free].filter((name) => fits(wanted[column]!, row[name])) }));
  const renamed = new Map<string, string>();
  for (const { column, names } of choices.sort((a, b) => a.names.length - b.names.length)) {
    const name = names.find((one) => free.delete(one));
    if (name !== undefined) renamed.set(column, name);
  }
  return renamed;
}

/** Under the rubric's names. */
export function boundRows(rows: Rows, bindings: Bindings): Rows {
  const tables = [...bindings].map(([table, { name, columns }]) => {
    const written = own(rows, name) ?? [];
    const renamed = written.map((row) => ({
      ...row,
      ...Object.fromEntries([...columns].map(([column, theirs]) => [column, row[theirs] ?? null])),
    }));
    return [table, renamed] as const;
  });
  return Object.fromEntries(tables);
}
