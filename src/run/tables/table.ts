import type { Json, JsonObject } from '../../common/json.ts';
import { SYSTEM_COLUMNS, type ColumnType } from '../../nodes/tables.ts';
import { converted } from '../field-types.ts';
import type { Meter } from '../meter.ts';
import { attempt, NodeError } from '../stops.ts';
import type { Cell, Row } from '../types.ts';

/** n8n allows no other name for a column. */
const COLUMN_NAME = /^[a-z]\w*$/i;

/**
 * One Data Table. A row is replaced and never changed, since items hold it. A table whose columns nothing lists is taken
 * to have those that are used, and keeps each value as it is given.
 */
export class Table {
  readonly name: string;
  readonly columns: ReadonlyMap<string, ColumnType>;
  rows: Row[] = [];
  readonly #meter: Meter;
  #lastId = 0;

  constructor(name: string, columns: ReadonlyMap<string, ColumnType>, meter: Meter) {
    this.#meter = meter;
    this.name = name;
    this.columns = columns;
  }

  typeOf(column: string): ColumnType | undefined {
    if (this.columns.has(column)) return this.columns.get(column);
    if (SYSTEM_COLUMNS.has(column)) return column === 'id' ? 'number' : 'date';
    if (!this.#couldHave(column)) return undefined;
    const type = typeof this.rows.find((row) => row[column] != null)?.[column];
    return type === 'number' || type === 'boolean' ? type : 'string';
  }

  #couldHave(column: string): boolean {
    return this.columns.size === 0 && COLUMN_NAME.test(column) && !SYSTEM_COLUMNS.has(column);
  }

  /** The values as the table would store them. */
  cells(values: JsonObject): Row {
    return Object.fromEntries(
      Object.entries(values).map(([column, value]) => {
        if (this.#couldHave(column))
          return [column, (value instanceof Date ? value.toJSON() : (value ?? null)) as Cell];
        if (!this.columns.has(column))
          throw new NodeError(`the table "${this.name}" has no column "${column}"`);
        return [column, this.cell(column, value)];
      }),
    );
  }

  cell(column: string, value: Json | undefined): Cell {
    const type = this.typeOf(column)!;
    if (value == null) return null;
    // SQLite, n8n's default database, keeps a boolean as a number.
    if (type === 'string') return String(typeof value === 'boolean' ? Number(value) : (value as string));
    const cell = attempt(() => converted(column, value, type === 'date' ? 'dateTime' : type));
    if (!(cell instanceof NodeError)) return cell as Cell;
    throw new NodeError(
      `${JSON.stringify(value)} does not fit the ${type} column "${column}" of "${this.name}"`,
    );
  }

  insert(cells: Row): Row {
    const now = new Date(this.#meter.now()).toISOString();
    const empty = Object.fromEntries([...this.columns.keys()].map((column) => [column, null]));
    const row = { ...empty, ...cells, id: ++this.#lastId, createdAt: now, updatedAt: now };
    this.rows.push(row);
    return row;
  }

  update(matches: (row: Row) => boolean, cells: Row): Row[] {
    const updatedAt = new Date(this.#meter.now()).toISOString();
    return this.rows.flatMap((row, at) =>
      matches(row) ? (this.rows[at] = { ...row, ...cells, updatedAt }) : [],
    );
  }

  delete(matches: (row: Row) => boolean): Row[] {
    const deleted = this.rows.filter(matches);
    this.rows = this.rows.filter((row) => !matches(row));
    return deleted;
  }
}

export function withoutSystemColumns<T extends JsonObject>(row: T): T {
  return Object.fromEntries(Object.entries(row).filter(([column]) => !SYSTEM_COLUMNS.has(column))) as T;
}
