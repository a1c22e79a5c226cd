import type { Json, JsonObject } from '../../common/json.ts';
import type { ColumnType } from '../../nodes/tables.ts';
import { asText } from '../settings.ts';
import { modelled, NodeError, Unsupported } from '../stops.ts';
import { dateOnServer } from '../time-zone.ts';
import type { Cell, Row } from '../types.ts';
import { Refusal, type Table } from './table.ts';

type Test = (cell: Cell, wanted: Cell) => boolean;

const ordered =
  (test: (cell: NonNullable<Cell>, wanted: NonNullable<Cell>) => boolean): Test =>
  (cell, wanted) =>
    cell !== null && test(cell, wanted!);

const NEED_A_VALUE = new Set<unknown>(['gt', 'gte', 'lt', 'lte']);

const NEED_NO_VALUE = new Set<unknown>(['isEmpty', 'isNotEmpty']);

/** n8n turns these into a test of equality. */
const FLAGS = new Map<unknown, boolean>([
  ['isTrue', true],
  ['isFalse', false],
]);

function contains(cell: Cell, wanted: string, fold: (text: string) => string): boolean {
  return cell !== null && fold(String(cell)).includes(fold(wanted));
}

function refuseAsPattern(type: ColumnType, value: Json | undefined): void {
  if (typeof value !== 'string' || type !== 'string')
    throw new NodeError('a "contains" condition needs text to look for, in a column of text');
  if (value.includes('%')) throw new Unsupported('a % wildcard in a Data Table condition');
}

const TESTS: Record<string, Test> = {
  eq: (cell, wanted) => cell === wanted,
  neq: (cell, wanted) => cell !== wanted,
  gt: ordered((cell, wanted) => cell > wanted),
  gte: ordered((cell, wanted) => cell >= wanted),
  lt: ordered((cell, wanted) => cell < wanted),
  lte: ordered((cell, wanted) => cell <= wanted),
  like: (cell, wanted) => contains(cell, wanted as string, String),
  ilike: (cell, wanted) => contains(cell, wanted as string, (text) => text.toUpperCase()),
  isEmpty: (cell) => cell === null || cell === '',
  isNotEmpty: (cell) => cell !== null && cell !== '',
};

/** A condition's date is read by JavaScript, in the server's zone, unlike a date that is written to a row. */
function wantedIn(table: Table, column: string, value: Json | undefined): Cell {
  if (table.typeOf(column) !== 'date' || (typeof value !== 'string' && value !== undefined))
    return table.cell(column, value);
  const date = dateOnServer(value).toJSON() as string | null;
  if (date === null)
    throw new (value === undefined ? NodeError : Refusal)(
      `the condition on "${column}" has no valid date to compare with`,
    );
  return date;
}

/** Which rows a Data Table node's conditions choose. No condition chooses all. */
export function matcher(table: Table, conditions: JsonObject[], all: boolean): (row: Row) => boolean {
  const tests = conditions.map(({ keyName, condition: chosen = 'eq', keyValue: given }) => {
    const [condition, keyValue] = FLAGS.has(chosen) ? ['eq', FLAGS.get(chosen)] : [chosen, given];
    const column = asText(keyName);
    if (!table.typeOf(column)) throw new Refusal(`the table "${table.name}" has no column "${column}"`);
    const test = modelled(TESTS, condition, 'the Data Table condition');
    const wanted = NEED_NO_VALUE.has(condition) ? null : wantedIn(table, column, keyValue);
    if (condition === 'like' || condition === 'ilike') refuseAsPattern(table.typeOf(column)!, keyValue);
    if (wanted === null && NEED_A_VALUE.has(condition))
      throw new NodeError(`the condition on "${column}" has no value to compare with`);
    // A missing value is SQL's NULL, which nothing equals. n8n's "not equal" always takes the empty cells too.
    if (keyValue === undefined && !NEED_NO_VALUE.has(condition))
      return (row: Row) => condition === 'neq' && (row[column] ?? null) === null;
    return (row: Row) => test(row[column] ?? null, wanted);
  });
  return (row) =>
    all || tests.length === 0 ? tests.every((test) => test(row)) : tests.some((test) => test(row));
}
