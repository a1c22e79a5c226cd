import { UserError } from '../../common/user-error.ts';
import { readExport, type Export } from '../../export/read.ts';
import type { FileResult } from '../../lint/finding.ts';
import type { Repaired } from '../../lint/fix.ts';
import { lintExport, type LintOptions } from '../../lint/lint.ts';
import { causeOf, readBytes, writeWhole } from '../../project/files.ts';

/** About fifty workflows. */
const LARGE_FILE = 2 ** 20;

export interface Linted {
  readonly file: FileResult;
  /** For a report that draws the workflow. It does not come back from another thread. */
  readonly read?: Export;
  readonly repaired?: readonly Repaired[];
  /** Why the file's repairs could not be made. */
  readonly unfixed?: string;
}

export function unread(path: string, error: string): Linted {
  return { file: { path, workflows: 0, findings: [], error } };
}

export function lintBytes(path: string, bytes: Uint8Array, options: LintOptions): Linted {
  const read = readExport(bytes);
  return { file: { path, ...lintExport(read, options) }, read };
}

/** Lints a file, or stdin for `-`. It does not throw, so that one bad file does not stop the others. */
export async function lintFile(path: string, options: LintOptions): Promise<Linted> {
  try {
    const bytes = await readBytes(path);
    if (bytes.length > LARGE_FILE) (await import('./optimiser.ts')).restrainOptimiser();
    return lintBytes(path, bytes, options);
  } catch (error) {
    return unread(path, causeOf(error));
  }
}

/** Makes a file's safe repairs, and gives what is left. Where it cannot, the file stays as it was. */
export async function fixFile(path: string, options: LintOptions): Promise<Linted> {
  const before = await lintFile(path, options);
  const { error, baselined, findings } = before.file;
  if (error || !(baselined || findings.some(({ fixable }) => fixable))) return before;
  const { fix } = await import('../../lint/fix.ts');
  try {
    const { bytes, repaired } = fix(await readBytes(path), options);
    if (repaired.length === 0) return before;
    writeWhole(path, bytes);
    const { file, read } = lintBytes(path, bytes, options);
    return { file: { ...file, fixed: repaired.length }, read, repaired };
  } catch (error) {
    if (error instanceof UserError) return { ...before, unfixed: error.message };
    throw error;
  }
}
