import type { JsonObject } from '../../common/json.ts';
import { asText } from '../settings.ts';
import { modelled, NodeError, Unsupported } from '../stops.ts';
import type { Cell, Row } from '../types.ts';
import type { Table } from './table.ts';

type Test = (cell: Cell, wanted: Cell) => boolean;

const ordered =
  (test: (cell: NonNullable<Cell>, wanted: NonNullable<Cell>) => boolean): Test =>
  (cell, wanted) =>
    cell !== null && test(cell, wanted!);

const NEED_A_VALUE = new Set<unknown>(['gt', 'gte', 'lt', 'lte', 'like', 'ilike']);

function contains(cell: Cell, wanted: Cell, fold: (text: string) => string): boolean {
  if (typeof wanted !== 'string') throw new NodeError('a "contains" condition needs text to look for');
  if (wanted.includes('%')) throw new Unsupported('a % wildcard in a Data Table condition');
  return cell !== null && fold(String(cell)).includes(fold(wanted));
}

const TESTS: Record<string, Test> = {
  eq: (cell, wanted) => cell === wanted,
  neq: (cell, wanted) => cell !== wanted,
  gt: ordered((cell, wanted) => cell > wanted),
  gte: ordered((cell, wanted) => cell >= wanted),
  lt: ordered((cell, wanted) => cell < wanted),
  lte: ordered((cell, wanted) => cell <= wanted),
  like: (cell, wanted) => contains(cell, wanted, String),
  ilike: (cell, wanted) => contains(cell, wanted, (text) => text.toUpperCase()),
  isEmpty: (cell) => cell === null || cell === '',
  isNotEmpty: (cell) => cell !== null && cell !== '',
  isTrue: (cell) => cell === true,
  isFalse: (cell) => cell === false,
};

/** Which rows a Data Table node's conditions choose. No condition chooses all. */
export function matcher(table: Table, conditions: JsonObject[], all: boolean): (row: Row) => boolean {
  const tests = conditions.map(({ keyName, condition = 'eq', keyValue }) => {
    const column = asText(keyName);
    if (!table.typeOf(column)) throw new NodeError(`the table "${table.name}" has no column "${column}"`);
    const test = modelled(TESTS, condition, 'the Data Table condition');
    const wanted = table.cell(column, keyValue);
    if (wanted === null && NEED_A_VALUE.has(condition))
      throw new NodeError(`the condition on "${column}" has no value to compare with`);
    return (row: Row) => test(row[column] ?? null, wanted);
  });
  return (row) =>
    all || tests.length === 0 ? tests.every((test) => test(row)) : tests.some((test) => test(row));
}
