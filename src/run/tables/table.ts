import type { Json, JsonObject } from '../../common/json.ts';
import { SYSTEM_COLUMNS, type ColumnType } from '../../nodes/tables.ts';
import { converted } from '../field-types.ts';
import type { Meter } from '../meter.ts';
import { attempt, NodeError, Unsupported } from '../stops.ts';
import type { Cell, Row } from '../types.ts';

/** n8n allows no other name for a column. */
const COLUMN_NAME = /^[a-z]\w*$/i;

export const ISO_DATE = /^\s*\d{4}-\d\d-\d\d(?!\d)/;

/** An error that the node raises itself, before the table sees the row. */
export class Refusal extends NodeError {}

/**
 * One Data Table. A row is replaced and never changed, since items hold it. A table whose columns nothing lists is taken
 * to have those that are used, each with the type of its values. Where the values leave that open, the run is unsupported.
 */
export class Table {
  readonly name: string;
  readonly columns: ReadonlyMap<string, ColumnType>;
  rows: Row[] = [];
  readonly #meter: Meter;
  /** Each column that is used and that nothing lists, with its first value. */
  readonly #samples = new Map<string, Cell>();
  readonly #doubts = new Set<string>();
  #empty: Row;
  #lastId = 0;

  constructor(name: string, columns: ReadonlyMap<string, ColumnType>, meter: Meter) {
    this.#meter = meter;
    this.name = name;
    this.columns = columns;
    this.#empty = emptyRow([...columns.keys()]);
  }

  /** Adds the starting rows. A column that one of them has is in every row. */
  fill(rows: readonly Row[]): void {
    this.#empty = emptyRow([...this.columns.keys(), ...rows.flatMap(Object.keys)]);
    for (const row of rows) this.insert(row);
  }

  typeOf(column: string): ColumnType | undefined {
    if (this.columns.has(column)) return this.columns.get(column);
    if (SYSTEM_COLUMNS.has(column)) return column === 'id' ? 'number' : 'date';
    if (!this.#couldHave(column)) return undefined;
    const sample = this.#samples.get(column) ?? null;
    this.#samples.set(column, sample);
    // n8n compares dates as moments, and text letter by letter.
    if (typeof sample === 'string' && ISO_DATE.test(sample)) throw this.#unknownType(column);
    const type = typeof sample;
    return type === 'number' || type === 'boolean' ? type : 'string';
  }

  warnings(): string[] {
    return [...this.#assumption(), ...this.#doubts];
  }

  #assumption(): string[] {
    if (this.#samples.size === 0) return [];
    const columns = [...this.#samples].map(([name, cell]) =>
      cell === null ? name : `${name} (${typeof cell})`,
    );
    return [
      `no node lists the columns of the table "${this.name}", so the run assumed ${columns.join(', ')}: give the table's "columns" to catch a wrong name or type`,
    ];
  }

  #couldHave(column: string): boolean {
    return this.columns.size === 0 && COLUMN_NAME.test(column) && !SYSTEM_COLUMNS.has(column);
  }

  #unknownType(column: string): Unsupported {
    return new Unsupported(
      `the column "${column}" of "${this.name}" without its type in the table's "columns"`,
    );
  }

  #unlistedCell(column: string, cell: Cell): Cell {
    const sample = this.#samples.get(column) ?? cell;
    if (cell !== null && typeof sample !== typeof cell) throw this.#unknownType(column);
    this.#samples.set(column, sample);
    return cell;
  }

  /** The values as the table would store them. */
  cells(values: JsonObject): Row {
    return Object.fromEntries(
      Object.entries(values).map(([column, value]) => {
        if (this.#couldHave(column))
          return [
            column,
            this.#unlistedCell(column, (value instanceof Date ? value.toJSON() : (value ?? null)) as Cell),
          ];
        if (!this.columns.has(column))
          throw new NodeError(`the table "${this.name}" has no column "${column}"`);
        return [column, this.cell(column, value)];
      }),
    );
  }

  cell(column: string, value: Json | undefined): Cell {
    const type = this.typeOf(column)!;
    if (value == null) return null;
    const isUnwritable = typeof value === 'number' && !Number.isFinite(value);
    if (type === 'string' && !isUnwritable) return this.#asText(column, value);
    const cell = attempt(() => converted(column, value, type === 'date' ? 'dateTime' : type));
    if (!(cell instanceof NodeError || isUnwritable)) return cell as Cell;
    throw new NodeError(
      `${isUnwritable ? value : JSON.stringify(value)} does not fit the ${type} column "${column}" of "${this.name}"`,
    );
  }

  /** As SQLite, n8n's default database, writes it. */
  #asText(column: string, value: NonNullable<Json>): string {
    if (value instanceof Date) return (value.toJSON() ?? '').replace('T', ' ').slice(0, -1);
    if (typeof value === 'object') throw new Unsupported('a list or an object in a Data Table condition');
    if (typeof value === 'number' && !isSpelledAlike(value))
      this.#doubts.add(
        `n8n may write other digits for a very long or very small number in the text column "${column}" of "${this.name}": round it, or make it text first`,
      );
    return String(typeof value === 'boolean' ? Number(value) : value);
  }

  insert(cells: Row): Row {
    const now = new Date(this.#meter.now()).toISOString();
    const row = Object.assign({}, this.#empty, cells, { id: ++this.#lastId, createdAt: now, updatedAt: now });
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

/** SQLite and JavaScript agree on up to 15 digits, without an exponent. */
function isSpelledAlike(number: number): boolean {
  const size = Math.abs(number);
  return size === 0 || (size >= 1e-4 && size < 1e15 && Number(size.toPrecision(15)) === size);
}

function emptyRow(columns: readonly string[]): Row {
  return Object.fromEntries(columns.map((column) => [column, null]));
}

export function withoutSystemColumns<T extends JsonObject>(row: T): T {
  return Object.fromEntries(Object.entries(row).filter(([column]) => !SYSTEM_COLUMNS.has(column))) as T;
}
