// Reads what one student handed in.
import { basename } from 'node:path';
import type { Mask } from '../analysis/secrets/mask.ts';
import { UserError } from '../common/user-error.ts';
import { readExport, type Export } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import { executionsIn, type SavedExecution } from '../run/execution.ts';
import { leaksIn } from './leaks.ts';
import { personalRemarks } from './personal.ts';
import type { Remark } from './remarks.ts';
import type { FileAccount } from './result.ts';
import { stepsBeforeReply } from './source.ts';
import { whyNotShown } from './trace.ts';
import type { Entry } from '../project/entry.ts';
import { uploadsIn } from './uploads/files.ts';
import { LIMITS, OverLimit } from './uploads/limits.ts';
import { isOnlineText, pastedText } from './uploads/online-text.ts';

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
    try {
      evidence.files.push(upload.kind === 'read' ? take(upload.path, upload.bytes, evidence) : upload);
    } catch (error) {
      evidence.files.push({ path: upload.path, kind: 'refused', reason: (error as Error).message });
    }
  }
  return evidence;
}

function take(path: string, bytes: Uint8Array, { found, remarks, masks }: Evidence): FileAccount {
  const read = readExport(isOnlineText(path) ? pastedText(bytes) : bytes);
  const places = read.documents.flatMap(({ workflows }) => workflows);
  if (found.length + places.length > LIMITS.workflows)
    throw new OverLimit(`the upload holds over the limit of ${LIMITS.workflows} workflows`);

  const executions = readableExecutions(read);
  const leaks = leaksIn(basename(path), read);
  masks.push(leaks.mask);
  for (const remark of leaks.remarks) remarks.push(remark);
  for (const { workflow, route } of executions)
    remarks.push(...personalRemarks(stepsBeforeReply(workflow, route)));

  for (const { workflow, path: place } of places) {
    const execution = executions.find((saved) => saved.workflow === workflow);
    const isTrace = place.at(-1) === 'workflowData';
    const shortfall = execution ? whyNotShown(execution) : 'its run data is missing or damaged';
    found.push({ path, workflow, isTrace, shortfall: isTrace ? shortfall : undefined });
  }
  const reason = read.fault?.cause;
  if (places.length === 0 && isOnlineText(path))
    return { path, kind: 'unreadable', reason: 'it is online text, and no whole workflow is pasted into it' };
  if (places.length === 0) return { path, kind: 'unreadable', reason };
  return { path, kind: found.at(-1)!.isTrace ? 'trace' : 'workflow', reason };
}

function readableExecutions(read: Export): SavedExecution[] {
  try {
    return executionsIn(read);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
