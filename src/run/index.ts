import { UserError } from '../common/user-error.ts';
import { readExport, workflowsIn, type Export } from '../export/read.ts';
import { checkedOptions } from './options.ts';
import type { RunOptions, RunResult, ExportSource } from './types.ts';

export type {
  ModelCall,
  ModelRequest,
  Replies,
  Reply,
  RunError,
  RunOptions,
  RunResult,
  Step as RunStep,
  TableSetup,
} from './types.ts';

/**
 * Runs a workflow offline as n8n would, with scripted model replies and Data Tables in memory. It takes an export as
 * text, as bytes or as parsed JSON, and performs no action.
 */
export async function run(source: ExportSource, { replay, ...options }: RunOptions = {}): Promise<RunResult> {
  const workflow = workflowsIn(readOne(source, 'the workflow'))[0]!;
  const given = checkedOptions(options);
  const { runWorkflow } = await import('./runner.ts');
  if (replay === undefined) return runWorkflow(workflow, given);
  const { replaying } = await import('./replay.ts');
  return runWorkflow(workflow, replaying(readOne(replay, 'the replay'), 'the replay', given));
}

function readOne(source: ExportSource, name: string): Export {
  const isText = typeof source === 'string' || source instanceof Uint8Array;
  const read = readExport(isText ? source : JSON.stringify(source));
  if (read.fault) throw new UserError(`cannot read ${name}: ${read.fault.cause}`);
  const { length } = workflowsIn(read);
  if (length > 1) throw new UserError(`cannot use ${name}: the export holds ${length} workflows: give one`);
  return read;
}
