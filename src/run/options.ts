// Checks what a user gives to a run, in a file or in a test.
import { isObject, type JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { COLUMN_TYPES } from '../nodes/tables.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import type { RunnerOptions } from './state.ts';
import type { Answers, ModelRequest, Replies, Reply, RunOptions } from './types.ts';

export function checkedReplies(given: unknown): Reply[] {
  if (!Array.isArray(given))
    throw new UserError('the replies must be a list, such as ["some text", { "status": 401 }]');
  return given.map(checkedReply);
}

function checkedReply(reply: unknown, index: number): Reply {
  const calls = [reply].flat();
  if (typeof reply === 'string' || isFailure(reply) || (calls.length > 0 && calls.every(isToolCall)))
    return reply as Reply;
  throw new UserError(
    `reply ${index + 1} must be a string, or { "status": 400 to 599 } for a failed call, or { "tool": NAME, "input": {…} }: write a JSON reply as a string`,
  );
}

function isFailure(reply: unknown): boolean {
  return isObject(reply) && typeof reply.status === 'number' && reply.status >= 400 && reply.status < 600;
}

function isToolCall(reply: unknown): boolean {
  if (!isObject(reply)) return false;
  const { tool, input = {}, ...others } = reply;
  return typeof tool === 'string' && isObject(input) && Object.keys(others).length === 0;
}

const ANSWERS_EXAMPLE = '{ "Find Customer": [{ "plan": "gold" }] }';

export function checkedAnswers(given: unknown): RunOptions['answers'] {
  if (typeof given === 'function') return given as RunOptions['answers'];
  if (!isObject(given)) throw new UserError(`the answers must be an object, such as ${ANSWERS_EXAMPLE}`);
  for (const [node, answers] of Object.entries(given))
    if (typeof answers !== 'function' && !(Array.isArray(answers) && answers.length > 0))
      throw new UserError(
        `the answers of "${node}" must be a list with one for each call, as in ${ANSWERS_EXAMPLE}: for a call that gives no items, write [[]]`,
      );
  return given as Answers;
}

/** n8n holds both `$env` and `$vars` as text. */
export function checkedVariables(given: unknown, option: string): Record<string, string> {
  if (!isObject(given) || Object.values(given).some((value) => typeof value === 'object'))
    throw new UserError(`${option} must be an object of texts, such as { "REGION": "eu" }`);
  return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, `${value as string}`]));
}

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

function momentOf(text: string): Date {
  const [, day = '', time = '00:00', zone = 'Z'] = ISO_DATE.exec(text) ?? [];
  // JavaScript reads 30 February as a day in March.
  const exists = new Date(day).toJSON()?.startsWith(day);
  return new Date(exists ? `${day}T${time}${zone}` : NaN);
}

export function checkedMoment(given: unknown): Date {
  const moment = given instanceof Date ? given : momentOf(String(given));
  if (!Number.isNaN(moment.getTime())) return moment;
  throw new UserError('now must be an ISO date, such as 2026-03-04T09:30:00Z');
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

export function checkedOptions(options: RunnerOptions): RunnerOptions {
  const { replies, answers, input, start, tables, env, vars, now, workflows, limits, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown)
    throw new UserError(
      `run() has no option "${unknown}": it has replies, answers, replay, input, start, tables, env, vars, now, workflows and limits`,
    );
  const stranger = Object.keys(limits ?? {}).find((name) => !Object.hasOwn(DEFAULT_LIMITS, name));
  if (stranger) throw new UserError(`there is no limit "${stranger}": there are seconds, steps and output`);
  const wrong = Object.entries(limits ?? {}).find(([, limit]) => !(limit > 0 && Number.isFinite(limit)));
  if (wrong) throw new UserError(`the limit "${wrong[0]}" must be a number above 0`);
  return {
    replies: typeof replies === 'function' ? checking(replies) : replies && checkedReplies(replies),
    answers: answers && checkedAnswers(answers),
    input: input && checkedInput(input),
    start,
    tables: tables && checkedTables(tables),
    env: env && checkedVariables(env, 'env'),
    vars: vars && checkedVariables(vars, 'vars'),
    now: now === undefined ? undefined : checkedMoment(now),
    workflows,
    limits,
  };
}

function checking(replies: (request: ModelRequest) => unknown): Replies {
  return (request) => {
    const check = (reply: unknown): Reply => checkedReply(reply, request.index);
    const reply = replies(request);
    return reply instanceof Promise ? reply.then(check) : check(reply);
  };
}
