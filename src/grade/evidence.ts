// Reads what one student handed in.
import { basename } from 'node:path';
import { executionsIn, type SavedExecution } from '../run/execution.ts';
import { readExport, type Export } from '../workflow/export/read.ts';
import { NestingError } from '../workflow/json.ts';
import type { Mask } from '../workflow/secrets/mask.ts';
import { UserError } from '../workflow/user-error.ts';
import type { Workflow } from '../workflow/workflow.ts';
import { leaksIn } from './leaks.ts';
import { personalRemarks } from './personal.ts';
import type { Remark } from './remarks.ts';
import { stepsBeforeReply } from './source.ts';
import { whyNotShown } from './trace.ts';
import type { Entry } from './uploads/entry.ts';
import { uploadsIn, type Upload } from './uploads/files.ts';

/** What became of one file. */
export interface FileAccount {
  readonly path: string;
  readonly kind: 'workflow' | 'trace' | Exclude<Upload['kind'], 'read'>;
  /** Why some or all of it was not used. */
  readonly reason?: string;
}

export interface Found {
  readonly path: string;
  readonly workflow: Workflow;
  readonly isTrace: boolean;
  /** Why a trace does not show the exit check. */
  readonly shortfall?: string;
}

export interface Evidence {
  readonly files: FileAccount[];
  readonly found: Found[];
  /** What holds whichever workflow is judged. */
  readonly remarks: Remark[];
  readonly masks: Mask[];
}

export async function evidenceIn(entries: readonly Entry[]): Promise<Evidence> {
  const evidence: Evidence = { files: [], found: [], remarks: [], masks: [] };
  for await (const upload of uploadsIn(entries)) {
    evidence.files.push(upload.kind === 'read' ? take(upload.path, upload.bytes, evidence) : upload);
  }
  return evidence;
}

function take(path: string, bytes: Uint8Array, evidence: Evidence): FileAccount {
  const read = readExport(bytes);
  const executions = readableExecutions(read);
  try {
    const { remarks, mask } = leaksIn(basename(path), read, executions);
    evidence.masks.push(mask);
    for (const remark of remarks) evidence.remarks.push(remark);
  } catch (error) {
    if (error instanceof NestingError) return { path, kind: 'refused', reason: error.message };
    throw error;
  }
  for (const { workflow, route } of executions)
    evidence.remarks.push(...personalRemarks(stepsBeforeReply(workflow, route)));

  const byWorkflow = new Map(executions.map((execution) => [execution.workflow, execution]));
  let kind: FileAccount['kind'] = 'unreadable';
  for (const { workflow, path: place } of read.documents.flatMap(({ workflows }) => workflows)) {
    const execution = byWorkflow.get(workflow);
    const isTrace = place.at(-1) === 'workflowData';
    const shortfall = execution ? whyNotShown(execution) : 'its run data is missing or damaged';
    evidence.found.push({ path, workflow, isTrace, shortfall: isTrace ? shortfall : undefined });
    kind = isTrace ? 'trace' : 'workflow';
  }
  return { path, kind, reason: read.fault?.cause };
}

function readableExecutions(read: Export): SavedExecution[] {
  try {
    return executionsIn(read);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
