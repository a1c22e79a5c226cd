import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { UserError } from '../../common/user-error.ts';
import { grade } from '../../grade/submission.ts';
import { Tally } from '../../grade/tally.ts';
import { RESULTS } from '../../grade/uploads/results.ts';
import { rollOf, type Roll } from '../../grade/uploads/students.ts';
import { sheltered } from '../interrupts.ts';
import { EXIT, exitWith, tell } from '../output.ts';
import { delaySandboxOptimiser } from '../sandbox-tuning.ts';
import { hintOutput, jsonOutput, textOutput, type Output } from './output.ts';

export interface GradeOptions {
  readonly strict?: boolean;
  readonly out?: string;
  readonly student?: string;
  readonly format: 'text' | 'json';
}

export async function gradeClass(
  paths: readonly string[],
  { strict = false, out, student, format }: GradeOptions,
): Promise<void> {
  if (out !== undefined && paths.some((path) => resolve(path) === resolve(out)))
    throw new UserError(
      `the results would mix with the uploads: give --out a folder of its own, such as ${join(out, 'results')}`,
    );
  const roll = await rollOf(paths, { student, out });
  const names = roll.students.map(({ label }) => label);
  if (names.length === 0) throw new UserError(`found no upload in ${paths.join(', ')}`);

  const printed = (): Output => (format === 'json' ? jsonOutput() : textOutput(names));
  const hint = hintOutput(paths);
  if (out === undefined) return gradeAll(roll, strict, [printed(), hint]);

  const { ResultsFolder } = await import('./results-folder.ts');
  const folder = new ResultsFolder(out, names.length, strict);
  await sheltered(
    () => {
      folder.open();
      return gradeAll(roll, strict, [printed(), folder, hint]);
    },
    () => folder.removeDrafts(),
  );
  const files = [RESULTS.report, RESULTS.gradebook, ...(names.length === 1 ? [RESULTS.gradescope] : [])];
  tell(`Wrote ${files.join(', ')} and ${RESULTS.feedback}/ in ${out}.`);
}

async function gradeAll(
  { students, strays }: Roll,
  strict: boolean,
  outputs: readonly Output[],
): Promise<void> {
  // V8 lets garbage grow to three times what is kept, which would multiply the little that each student adds.
  setFlagsFromString('--heap-growing-percent=60');
  if (students.length === 1) delaySandboxOptimiser();
  const tally = new Tally();
  for (const [place, student] of students.entries()) {
    showProgress(`Grading ${place + 1} of ${students.length}`);
    const graded = await grade(student, strict);
    showProgress('');
    tally.add(graded);
    for (const output of outputs) output.add(graded, place);
    if (graded.submission.verdict !== 'pass') exitWith(EXIT.rejected);
    // Lets a pipe take what was printed, which would otherwise pile up until the end, and lets an interrupt in.
    await setImmediate();
  }
  const summary = tally.summary(strays);
  for (const output of outputs) output.finish(summary);
}

/** One line that overwrites itself, and only for a person. */
function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${text}`);
}
