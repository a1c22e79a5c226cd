import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { UserError } from '../../common/user-error.ts';
import { shippedRubric } from '../../grade/rubric/shipped.ts';
import { grade, type Terms } from '../../grade/submission.ts';
import { Tally } from '../../grade/tally.ts';
import { uploadsIn } from '../../grade/uploads/files.ts';
import { rollOf, type Roll } from '../../grade/uploads/students.ts';
import { sheltered } from '../interrupts.ts';
import { restrainOptimiser } from '../lint/optimiser.ts';
import { EXIT, exitWith, tell } from '../output.ts';
import { delaySandboxOptimiser } from '../sandbox-tuning.ts';
import { hintOutput, jsonOutput, textOutput, type Output } from './output.ts';
import type { ResultsFolder } from './results-folder.ts';

export interface GradeOptions {
  readonly strict?: boolean;
  readonly rubric?: string;
  readonly out?: string;
  readonly gradebook?: string;
  readonly column?: string;
  readonly overwrite?: boolean;
  readonly student?: string;
  readonly format: 'text' | 'json';
}

export async function gradeClass(
  paths: readonly string[],
  { strict = false, rubric: file, out, student, format, ...filling }: GradeOptions,
): Promise<void> {
  if (filling.gradebook === undefined && (filling.column !== undefined || filling.overwrite))
    throw new UserError('--column and --overwrite are for a gradebook: give it with --gradebook');
  if (filling.gradebook !== undefined && out === undefined)
    throw new UserError('--gradebook needs a folder for the file that it fills in: add --out results');
  if (out !== undefined && paths.some((path) => resolve(path) === resolve(out)))
    throw new UserError(
      `the results would mix with the uploads: give --out a folder of its own, such as ${join(out, 'results')}`,
    );
  const rubric =
    file === undefined ? shippedRubric() : await (await import('../rubric-file.ts')).rubricIn(file);
  const terms = { rubric, strict };
  const roll = await rollOf(paths, { student, out });
  const names = roll.students.map(({ label }) => label);
  if (names.length === 0) throw new UserError(`found no upload in ${paths.join(', ')}`);

  const printed = (): Output => (format === 'json' ? jsonOutput() : textOutput(names));
  const hint = hintOutput(paths);
  if (out === undefined) return gradeAll(roll, terms, [printed(), hint]);

  const { resultsFolder } = await import('./results-folder.ts');
  const folder = await resultsFolder(out, roll.students, { ...filling, strict, passAt: rubric.passAt });
  await sheltered(
    () => {
      folder.open();
      return gradeAll(roll, terms, [printed(), folder, hint], folder);
    },
    () => folder.removeDrafts(),
  );
  tell(folder.writtenText);
}

async function gradeAll(
  { students, strays }: Roll,
  terms: Terms,
  outputs: readonly Output[],
  folder?: ResultsFolder,
): Promise<void> {
  // V8 lets garbage grow to three times what is kept, which would multiply the little that each student adds.
  setFlagsFromString('--heap-growing-percent=60');
  if (students.length === 1) delaySandboxOptimiser();
  else restrainOptimiser();
  const tally = new Tally();
  for (const [place, student] of students.entries()) {
    showProgress(`Grading ${place + 1} of ${students.length}`);
    const judged = await grade(student, uploadsIn(student.entries), terms);
    const graded = (await folder?.decided(student, judged)) ?? judged;
    showProgress('');
    tally.add(graded);
    for (const output of outputs) output.add(graded, place);
    if (graded.submission.verdict !== 'pass') exitWith(EXIT.rejected);
    // Lets a pipe take what was printed, which would otherwise pile up until the end, and lets an interrupt in.
    await setImmediate();
  }
  const summary = { ...tally.summary(strays), ...folder?.account };
  for (const output of outputs) output.finish(summary);
}

/** One line that overwrites itself, and only for a person. */
function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${text}`);
}
