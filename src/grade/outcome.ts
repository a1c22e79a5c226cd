import type { RunResult } from '../run/types.ts';
import type { JsonObject } from '../workflow/json.ts';

/** What one execution did, whether it ran here or in the student's n8n. */
export interface Outcome extends Pick<RunResult, 'status' | 'error' | 'unsupported' | 'route'> {
  /** What the model answered, to complete "with ...". */
  readonly given: string;
  /** The reply of each attempt that was made. */
  readonly replies: readonly string[];
  /** By table name. */
  readonly rows: ReadonlyMap<string, readonly JsonObject[]>;
}
