import { executionsIn, replayOf } from '../run/execution.ts';
import { checkedInput, checkedReplies, checkedTables } from '../run/options.ts';
import { runWorkflow, type RunnerOptions } from '../run/runner.ts';
import type { RunResult } from '../run/types.ts';
import { decode } from '../workflow/export/read.ts';
import { isObject } from '../workflow/json.ts';
import { maskFor, type Mask } from '../workflow/secrets/mask.ts';
import { UserError } from '../workflow/user-error.ts';
import type { Workflow } from '../workflow/workflow.ts';
import { readInput, readWorkflow } from './files.ts';

/** The paths of the files that a run takes beside its workflow. */
export interface RunFiles {
  readonly replies?: string;
  readonly replay?: string;
  readonly input?: string;
  readonly tables?: string;
}

/** Runs the workflow in a file. Its secrets, and those of a replayed execution, are masked in the result. */
export async function runFile(
  path: string,
  files: RunFiles,
): Promise<{ workflow: Workflow; result: RunResult }> {
  const { read, workflow } = await readWorkflow(path);
  const replay = files.replay === undefined ? undefined : await readReplay(files.replay);
  const options: RunnerOptions = {
    ...replay?.options,
    replies: (await readJson(files.replies, checkedReplies)) ?? replay?.options.replies,
    input: (await readJson(files.input, checkedInput)) ?? replay?.options.input,
    tables: await readJson(files.tables, checkedTables),
  };
  const own = maskFor(read);
  const mask: Mask = replay ? (text) => replay.mask(own(text)) : own;
  return { workflow, result: masked(await runWorkflow(workflow, options), mask) };
}

async function readReplay(path: string): Promise<{ options: RunnerOptions; mask: Mask }> {
  const { read } = await readWorkflow(path);
  const [execution] = executionsIn(read);
  if (!execution)
    throw new UserError(`${path} is no execution with its data: fetch it with ?includeData=true`);
  return { options: replayOf(execution), mask: maskFor(read) };
}

async function readJson<T>(path: string | undefined, check: (json: unknown) => T): Promise<T | undefined> {
  if (path === undefined) return undefined;
  const text = decode(await readInput(path));
  try {
    return check(JSON.parse(text));
  } catch (error) {
    // The parser's message quotes the file, which may hold a secret.
    throw new UserError(
      `cannot read ${path}: ${error instanceof UserError ? error.message : 'it is not valid JSON'}`,
    );
  }
}

function masked<T>(value: T, mask: Mask): T {
  if (typeof value === 'string') return mask(value) as T;
  if (Array.isArray(value)) return value.map((entry: unknown) => masked(entry, mask)) as T;
  if (!isObject(value) || value instanceof Date) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [mask(key), masked(entry, mask)]),
  ) as T;
}
