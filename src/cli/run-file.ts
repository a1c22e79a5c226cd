import { maskFor, maskOfSecretsIn } from '../analysis/secrets/mask.ts';
import { anyMask, masked } from '../analysis/secrets/masked.ts';
import { UserError } from '../common/user-error.ts';
import { decode } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import {
  checkedAnswers,
  checkedInput,
  checkedMoment,
  checkedReplies,
  checkedTables,
} from '../run/options.ts';
import { replaying } from '../run/replay.ts';
import { runWorkflow } from '../run/runner.ts';
import type { RunnerOptions } from '../run/state.ts';
import type { RunResult } from '../run/types.ts';
import { jsonIn, readInput, readWorkflow } from '../project/files.ts';

/** The paths of the files that a run takes beside its workflow. */
export interface RunFiles {
  readonly replies?: string;
  readonly answers?: string;
  readonly replay?: string;
  readonly input?: string;
  readonly tables?: string;
  readonly workflows?: readonly string[];
}

export type RunSettings = RunFiles & Pick<RunnerOptions, 'start' | 'env' | 'vars' | 'now'>;

/** Runs the workflow in a file. The secrets of every file that the run takes are masked in the result. */
export async function runFile(
  path: string,
  { start, env, vars, now, ...files }: RunSettings,
): Promise<{ workflow: Workflow; result: RunResult }> {
  if ([path, ...Object.values(files).flat()].filter((given) => given === '-').length > 1)
    throw new UserError('only one of the files can be -, for stdin');
  const { read, workflow } = await readWorkflow(path);
  const replay = files.replay === undefined ? undefined : (await readWorkflow(files.replay)).read;
  const others = await Promise.all((files.workflows ?? []).map(readWorkflow));
  const given: RunnerOptions = {
    start,
    env,
    vars,
    now: now === undefined ? undefined : checkedMoment(now),
    workflows: others.map((other) => other.workflow),
    answers: await readJson(files.answers, checkedAnswers),
    replies: await readJson(files.replies, checkedReplies),
    input: await readJson(files.input, checkedInput),
    tables: await readJson(files.tables, checkedTables),
  };
  const options = replay ? replaying(replay, files.replay!, workflow, given) : given;
  const exports = [read, ...others.map((other) => other.read), ...(replay ? [replay] : [])];
  const mask = anyMask([
    ...exports.map(maskFor),
    maskOfSecretsIn(options.replies, options.answers, options.input, options.tables, env, vars),
  ]);
  return { workflow, result: masked(await runWorkflow(workflow, options), mask) };
}

async function readJson<T>(path: string | undefined, check: (json: unknown) => T): Promise<T | undefined> {
  if (path === undefined) return undefined;
  const json = jsonIn(path, decode(await readInput(path)));
  try {
    return check(json);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`cannot read ${path}: ${maskOfSecretsIn(error.message)(error.message)}`);
  }
}
