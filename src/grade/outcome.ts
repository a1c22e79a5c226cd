import type { JsonObject } from '../common/json.ts';
import { BASE, type Workflow } from '../export/workflow.ts';
import type { RunResult } from '../run/types.ts';

/** What one execution did, whether it ran here or in the student's n8n. */
export interface Outcome extends Pick<RunResult, 'status' | 'error' | 'unsupported' | 'route'> {
  /** What the model answered, to complete "with ...". */
  readonly given: string;
  /** The reply of each attempt that was made. */
  readonly replies: readonly string[];
  /** By table name. */
  readonly rows: ReadonlyMap<string, readonly JsonObject[]>;
}

/** Stop and Error ends a run on purpose, as to mark it red in n8n's list, so only the rows before it count. */
export function endsOnPurpose({ byName }: Workflow, error: { readonly node: string } | undefined): boolean {
  return !!error && byName.get(error.node)?.type === `${BASE}stopAndError`;
}
