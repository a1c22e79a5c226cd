// Reads a rubric, and holds it to its model answer before anyone is graded by it.
import { dirname, resolve } from 'node:path';
import { UserError } from '../common/user-error.ts';
import { readRubric } from '../grade/rubric/read.ts';
import type { Rubric } from '../grade/rubric/rubric.ts';
import { grade } from '../grade/submission.ts';
import { readInput } from '../project/files.ts';
import { examplesIn } from './test/csv.ts';
import { Reader } from './test/load.ts';

export async function rubricIn(path: string): Promise<Rubric> {
  const beside = (file: string): string => resolve(dirname(path), file);
  const reader = new Reader();
  const { rubric, answers } = await readRubric(path, await reader.text(path), async (file, wanted) =>
    examplesIn(file, await reader.text(beside(file)), wanted),
  );
  const uploads = await Promise.all(
    answers.map(
      async (file) => ({ path: file, kind: 'read', bytes: await readInput(beside(file)) }) as const,
    ),
  );
  const { submission } = await grade({ label: '' }, uploads, { rubric, strict: true });
  if (submission.reasons.length === 0) return rubric;
  const reasons = submission.reasons.map(({ title, message }) => `\n  ${title}: ${message}`);
  throw new UserError(
    `${path} is not used, since its model answer ${answers[0]} does not get full marks without a note:${reasons.join('')}`,
  );
}
