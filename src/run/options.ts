// Checks what a user gives to a run, in a file or in a test.
import { isObject, type JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { COLUMN_TYPES } from '../nodes/tables.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import type { RunnerOptions } from './state.ts';
import type { Reply, RunOptions } from './types.ts';

export function checkedReplies(given: unknown): Reply[] {
  if (!Array.isArray(given))
    throw new UserError('the replies must be a list, such as ["some text", { "status": 401 }]');
  const wrong = given.findIndex((reply) => typeof reply !== 'string' && !isFailure(reply));
  if (wrong < 0) return given as Reply[];
  throw new UserError(
    `reply ${wrong + 1} must be a string, or { "status": 400 to 599 } for a failed call: write a JSON reply as a string`,
  );
}

function isFailure(reply: unknown): boolean {
  return isObject(reply) && typeof reply.status === 'number' && reply.status >= 400 && reply.status < 600;
}

const ITEM_KEYS = new Set(['json', 'pairedItem']);

/** Takes one object or a list, and also items as n8n wraps them. */
export function checkedInput(given: unknown): JsonObject[] {
  const items: unknown[] = [given].flat();
  if (items.length === 0 || !items.every(isObject))
    throw new UserError(
      'the input must be an object, or a list of one or more, such as [{ "item_id": "A-1" }]',
    );
  const isWrapped = (item: JsonObject): boolean =>
    isObject(item.json) && Object.keys(item).every((key) => ITEM_KEYS.has(key));
  return items.every(isWrapped) ? items.map(({ json }) => json as JsonObject) : items;
}

const TABLE_EXAMPLE = '{ "Orders": { "columns": { "total": "number" }, "rows": [{ "total": 12 }] } }';

const isNested = (cell: unknown): boolean =>
  typeof cell === 'object' && cell !== null && !(cell instanceof Date);

export function checkedTables(given: unknown): RunOptions['tables'] {
  if (!isObject(given)) throw new UserError(`the tables must be an object, such as ${TABLE_EXAMPLE}`);
  for (const [name, table] of Object.entries(given)) {
    const { columns = {}, rows = [], ...rest } = isObject(table) ? table : { table };
    if (Object.keys(rest).length > 0 || !isObject(columns) || !Array.isArray(rows) || !rows.every(isObject))
      throw new UserError(`the table "${name}" takes "columns" and "rows", as in ${TABLE_EXAMPLE}`);
    if (rows.some((row) => Object.values(row).some(isNested)))
      throw new UserError(`a row of the table "${name}" holds a list or an object, which no column can`);
    const wrong = Object.keys(columns).find(
      (column) => !COLUMN_TYPES.some((type) => type === columns[column]),
    );
    if (wrong !== undefined)
      throw new UserError(
        `the type of "${wrong}" in the table "${name}" must be one of ${COLUMN_TYPES.join(', ')}`,
      );
  }
  return given as RunOptions['tables'];
}

export function checkedOptions({ replies, input, tables, limits, ...others }: RunnerOptions): RunnerOptions {
  const [unknown] = Object.keys(others);
  if (unknown)
    throw new UserError(`run() has no option "${unknown}": it has replies, replay, input, tables and limits`);
  const stranger = Object.keys(limits ?? {}).find((name) => !Object.hasOwn(DEFAULT_LIMITS, name));
  if (stranger) throw new UserError(`there is no limit "${stranger}": there are seconds, steps and output`);
  const wrong = Object.entries(limits ?? {}).find(([, limit]) => !(limit > 0 && Number.isFinite(limit)));
  if (wrong) throw new UserError(`the limit "${wrong[0]}" must be a number above 0`);
  return {
    replies:
      typeof replies === 'function'
        ? (request) => checkedReplies([replies(request)])[0]!
        : replies && checkedReplies(replies),
    input: input && checkedInput(input),
    tables: tables && checkedTables(tables),
    limits,
  };
}
