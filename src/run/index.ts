import { readExport, workflowsIn } from '../workflow/export/read.ts';
import { UserError } from '../workflow/user-error.ts';
import { checkedOptions } from './options.ts';
import type { RunOptions, RunResult } from './types.ts';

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
export async function run(
  source: string | Uint8Array | object,
  options: RunOptions = {},
): Promise<RunResult> {
  const read = readExport(
    typeof source === 'string' || source instanceof Uint8Array ? source : JSON.stringify(source),
  );
  if (read.fault) throw new UserError(`cannot read the workflow: ${read.fault.cause}`);
  const workflows = workflowsIn(read);
  if (workflows.length > 1) throw new UserError(`the export holds ${workflows.length} workflows: give one`);
  const { runWorkflow } = await import('./runner.ts');
  return runWorkflow(workflows[0]!, checkedOptions(options));
}
