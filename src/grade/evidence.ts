// Reads what one student handed in.
import { secretsInText } from '../analysis/secrets/detect.ts';
import { maskFor, maskOf, type Mask } from '../analysis/secrets/mask.ts';
import { UserError } from '../common/user-error.ts';
import { readExport, workflowsIn, type Export } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import leakedCredential from '../lint/rules/leaked-credential.ts';
import { executionsIn, type SavedExecution } from '../run/execution.ts';
import type { FileAccount } from './result.ts';
import type { Rubric } from './rubric/rubric.ts';
import { fixOf } from './rules.ts';
import type { Remark } from './topics.ts';
import type { Upload } from './uploads/files.ts';
import { LIMITS } from './uploads/limits.ts';
import { basename } from './uploads/names.ts';
import { isOnlineText, pastedText } from './uploads/online-text.ts';

export interface Found {
  readonly path: string;
  readonly workflow: Workflow;
  readonly isTrace: boolean;
  /** A trace lacks it if its run data is missing or damaged. */
  readonly execution?: SavedExecution;
}

export interface HandedIn {
  readonly files: FileAccount[];
  readonly found: Found[];
  /** What holds whichever workflow is judged. */
  readonly remarks: Remark[];
  readonly masks: Mask[];
}

export async function handedIn(
  rubric: Rubric,
  uploads: AsyncIterable<Upload> | Iterable<Upload>,
): Promise<HandedIn> {
  const all: HandedIn = { files: [], found: [], remarks: [], masks: [] };
  for await (const upload of uploads) {
    try {
      all.files.push(upload.kind === 'read' ? take(rubric, upload.path, upload.bytes, all) : upload);
    } catch (error) {
      all.files.push({ path: upload.path, kind: 'refused', reason: (error as Error).message });
    }
  }
  return all;
}

function take(rubric: Rubric, path: string, bytes: Uint8Array, all: HandedIn): FileAccount {
  const read = readExport(isOnlineText(path) ? pastedText(bytes) : bytes);
  const places = read.documents.flatMap(({ workflows }) => workflows);
  if (all.found.length + places.length > LIMITS.workflows)
    return {
      path,
      kind: 'refused',
      reason: `the upload holds over the limit of ${LIMITS.workflows} workflows`,
    };

  noteSecrets(rubric, path, read, all);
  const executions = readableExecutions(read);
  for (const { workflow, path: place } of places) {
    const execution = executions.find((saved) => saved.workflow === workflow);
    all.found.push({ path, workflow, execution, isTrace: place.at(-1) === 'workflowData' });
  }
  const reason = read.fault?.cause;
  if (places.length === 0 && isOnlineText(path))
    return { path, kind: 'unreadable', reason: 'it is online text, and no whole workflow is pasted into it' };
  if (places.length === 0) return { path, kind: 'unreadable', reason };
  return { path, kind: all.found.at(-1)!.isTrace ? 'trace' : 'workflow', reason };
}

/** A secret counts in every file, also in one whose workflow is not the one to be judged. It is masked under any rubric. */
function noteSecrets({ criteria }: Rubric, file: string, read: Export, { remarks, masks }: HandedIn): void {
  const { text, documents, fault } = read;
  const inText = fault ? secretsInText(text) : [];
  masks.push(maskFor(read), maskOf(inText.map(({ start, end }) => text.slice(start, end))));
  const criterion = criteria.find(({ rule }) => rule === leakedCredential.id);
  if (!criterion) return;
  const problems = [
    ...workflowsIn(read).flatMap((workflow) => leakedCredential.check(workflow)),
    ...documents.filter(({ workflows }) => workflows.length > 0).flatMap(leakedCredential.checkWrapper),
  ];
  for (const problem of problems) {
    const { message, node } = problem;
    remarks.push({
      topic: criterion.id,
      message,
      node: node?.name,
      fix: criterion.feedback ?? fixOf(problem),
      file,
    });
  }
  if (problems.length === 0 && inText[0])
    remarks.push({
      topic: 'possible-secret',
      message: `"${basename(file)}" holds what looks like ${inText[0].kind}`,
      file,
    });
}

function readableExecutions(read: Export): SavedExecution[] {
  try {
    return executionsIn(read);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
