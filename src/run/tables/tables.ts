import { objectsIn, valueAt, type Json } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { LESSON_TABLES } from '../../lesson/tables.ts';
import type { ColumnType } from '../../nodes/tables.ts';
import { isExpression } from '../../script/segments.ts';
import type { Meter } from '../meter.ts';
import { asText } from '../settings.ts';
import { NodeError, Unsupported } from '../stops.ts';
import type { Row, TableSetup } from '../types.ts';
import { ISO_DATE, Table, withoutSystemColumns } from './table.ts';

type Columns = ReadonlyMap<string, ColumnType>;

const SCHEMA_TYPES = new Map<unknown, ColumnType>([
  ['number', 'number'],
  ['boolean', 'boolean'],
  ['dateTime', 'date'],
]);

/** The editor's copy of the table's columns. */
export function listedColumnsOf(node: WorkflowNode): [string, ColumnType][] {
  const schema = objectsIn(valueAt(node.parameters, ['columns', 'schema']));
  return schema.map(([{ id, type }]) => [asText(id), SCHEMA_TYPES.get(type) ?? 'string']);
}

/** An id means nothing outside its instance, so a table goes by the name that the editor noted beside it. */
function nameIn(locator: Json | undefined): string {
  const noted = valueAt(locator, ['mode']) === 'name' ? undefined : valueAt(locator, ['cachedResultName']);
  return asText(noted || (valueAt(locator, ['value']) ?? ''));
}

const isIn = (whole: string, part: string): boolean => whole.toLowerCase().includes(part.toLowerCase());

/** Part of a name finds a lesson table only for a node whose columns fit it, since most instances have no such table. */
function lessonTableFor(node: WorkflowNode, name: string): string | undefined {
  if (valueAt(node.parameters, ['dataTableId', 'mode']) !== 'name') return undefined;
  return Object.keys(LESSON_TABLES).findLast((table) => {
    const fits = listedColumnsOf(node).every(([column]) => Object.hasOwn(LESSON_TABLES[table]!, column));
    return isIn(table, name) && (fits || table.length === name.length);
  });
}

/** The tables that Data Table nodes name, each with the columns that any of them lists. */
export function tablesNamedBy(nodes: readonly WorkflowNode[]): Map<string, Columns> {
  const tables = new Map<string, Columns>();
  for (const node of nodes) {
    const written = nameIn(node.parameters.dataTableId);
    if (!written || isExpression(written)) continue;
    const name = lessonTableFor(node, written) ?? written;
    tables.set(name, lessonColumns(name) ?? new Map([...(tables.get(name) ?? []), ...listedColumnsOf(node)]));
  }
  return tables;
}

function lessonColumns(name: string): Columns | undefined {
  return Object.hasOwn(LESSON_TABLES, name) ? new Map(Object.entries(LESSON_TABLES[name]!)) : undefined;
}

/** The Data Tables of one run. */
export class Tables {
  readonly #given: Table[] = [];
  readonly #byName = new Map<string, Table>();
  readonly #named: ReadonlyMap<string, Columns>;
  readonly #meter: Meter;

  constructor(
    named: ReadonlyMap<string, Columns>,
    setups: Readonly<Record<string, TableSetup>>,
    meter: Meter,
  ) {
    this.#meter = meter;
    this.#named = named;
    for (const [name, { columns, rows = [] }] of Object.entries(setups)) {
      const known = columns ? new Map(Object.entries(columns)) : (lessonColumns(name) ?? named.get(name));
      if (!known) throw new UserError(`the workflow does not name the table "${name}": give its "columns"`);
      this.#given.push(filled(this.#add(name, known), rows));
    }
    for (const [name, columns] of named) {
      if (columns.size > 0 && !this.#given.some((table) => isIn(table.name, name))) this.#add(name, columns);
    }
  }

  /** As in n8n, a name finds the newest table that contains it. A given table that is listed later is newer. */
  find(node: WorkflowNode, locator: Json | undefined): Table {
    const written = nameIn(locator);
    const byPart = valueAt(locator, ['mode']) === 'name';
    const given = byPart ? this.#given.findLast(({ name }) => isIn(name, written)) : undefined;
    const name = lessonTableFor(node, written) ?? written;
    const table = given ?? this.#byName.get(name);
    if (table) return table;
    const columns = lessonColumns(name) ?? this.#named.get(name) ?? new Map(listedColumnsOf(node));
    return this.#add(name, columns);
  }

  rows(): Record<string, Row[]> {
    return Object.fromEntries(
      [...this.#byName].map(([name, { rows }]) => [name, rows.map(withoutSystemColumns)]),
    );
  }

  warnings(): string[] {
    return [...this.#byName.values()].flatMap((table) => table.warnings());
  }

  #add(name: string, columns: Columns): Table {
    const table = new Table(name, columns, this.#meter);
    this.#byName.set(name, table);
    return table;
  }
}

/** As in mail and HTTP: `04 Mar 2024 10:00:00 GMT`. */
const WITH_MONTH_AND_ZONE = /\d [a-z]{3} \d{4} [\d:]{5,8} (?:GMT|[+-]\d{4})/i;

/** JavaScript reads `04.03.2024` as 3 April, and `2024/03/04` in another zone than `2024-03-04`. */
function withClearDates(table: Table, row: Row): Row {
  for (const [column, cell] of Object.entries(row)) {
    if (table.columns.get(column) !== 'date' || typeof cell === 'object') continue;
    const text = String(cell);
    if (/\d/.test(text) && !ISO_DATE.test(text) && !WITH_MONTH_AND_ZONE.test(text))
      throw new NodeError(
        `the date ${JSON.stringify(cell)} in the column "${column}" of "${table.name}" can be read in more than one way: write it as 2024-12-31 or 2024-12-31T09:30:00Z`,
      );
  }
  return row;
}

function filled(table: Table, rows: readonly Row[]): Table {
  const cellsOf = (row: Row, at: number): Row => {
    try {
      return table.cells(withClearDates(table, withoutSystemColumns(row)));
    } catch (error) {
      if (!(error instanceof NodeError || error instanceof Unsupported)) throw error;
      const cause = error instanceof Unsupported ? `cannot fill ${error.message}` : error.message;
      throw new UserError(`starting row ${at + 1}: ${cause}`);
    }
  };
  table.fill(rows.map(cellsOf));
  return table;
}
