import { UserError } from '../common/user-error.ts';
import { readSource, workflowsIn, type Export, type ExportSource } from '../export/read.ts';
import { checkedOptions } from './options.ts';
import type { RunOptions, RunResult } from './types.ts';

export type {
  Answer,
  AnswerRequest,
  Answers,
  ModelCall,
  ModelRequest,
  Replies,
  Reply,
  RunError,
  RunOptions,
  RunResult,
  Sent,
  Step as RunStep,
  TableSetup,
  ToolCall,
} from './types.ts';

/**
 * Runs a workflow offline as n8n would, with scripted replies and answers, and Data Tables in memory. It takes an export as
 * text, as bytes or as parsed JSON, and performs no action.
 */
export async function run(
  source: ExportSource,
  { replay, workflows = [], ...options }: RunOptions = {},
): Promise<RunResult> {
  const workflow = workflowsIn(readOne(source, 'the workflow'))[0]!;
  if (!Array.isArray(workflows)) throw new UserError('workflows must be a list of exports');
  const others = workflows.flatMap((other: ExportSource, at) =>
    workflowsIn(readAny(other, `entry ${at + 1} of workflows`)),
  );
  const given = checkedOptions({ ...options, workflows: others });
  const { runWorkflow } = await import('./runner.ts');
  if (replay === undefined) return runWorkflow(workflow, given);
  const { replaying } = await import('./replay.ts');
  return runWorkflow(workflow, replaying(readOne(replay, 'the replay'), 'the replay', workflow, given));
}

function readAny(source: ExportSource, name: string): Export {
  const read = readSource(source);
  if (read.fault) throw new UserError(`cannot read ${name}: ${read.fault.cause}`);
  return read;
}

function readOne(source: ExportSource, name: string): Export {
  const read = readAny(source, name);
  const { length } = workflowsIn(read);
  if (length > 1) throw new UserError(`cannot use ${name}: the export holds ${length} workflows: give one`);
  return read;
}
