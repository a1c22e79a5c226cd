import type { FileResult } from '../lint/finding.ts';
import { lint, type LintOptions } from '../lint/lint.ts';
import { lendCompiler } from '../workflow/script/script.ts';
import { UserError } from '../workflow/user-error.ts';
import { compiles } from './compiles.ts';
import { causeOf, readBytes, writeWhole } from './files.ts';

lendCompiler(compiles);

/** Lints a file, or stdin for `-`. It does not throw, so that one bad file does not stop the others. */
export async function lintFile(path: string, options: LintOptions): Promise<FileResult> {
  try {
    return { path, ...lint(await readBytes(path), options) };
  } catch (error) {
    return { path, workflows: 0, findings: [], error: causeOf(error) };
  }
}

/** Makes a file's safe repairs, and gives what is left. Where it cannot, the file stays as it was. */
export async function fixFile(
  path: string,
  options: LintOptions,
): Promise<FileResult & { unfixed?: string }> {
  const before = await lintFile(path, options);
  if (before.error || !(before.baselined || before.findings.some(({ fixable }) => fixable))) return before;
  const { fix } = await import('../lint/fix.ts');
  try {
    const { bytes, fixed } = fix(await readBytes(path), options);
    if (fixed === 0) return before;
    writeWhole(path, bytes);
    return { path, ...lint(bytes, options), fixed };
  } catch (error) {
    if (error instanceof UserError) return { ...before, unfixed: error.message };
    throw error;
  }
}
