import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RULES } from '../../../src/lint/rules/index.generated.ts';
import { ROOT } from '../../support/cli.ts';
import { exportText } from '../../support/lint.ts';

export const LESSON = readFileSync(join(ROOT, 'workflows/lab.json'), 'utf8');

/** The lesson's export, and an export that each rule reports. */
export const SAMPLES = [LESSON, ...RULES.map(({ examples }) => exportText(examples.bad))];

/** The same cases on every run, unless `SEED` chooses others. `RUNS` multiplies their number. */
export function seeded(runs: number) {
  return {
    seed: Number(process.env.SEED ?? 1),
    numRuns: runs * Number(process.env.RUNS ?? 1),
    endOnFailure: true,
  };
}
