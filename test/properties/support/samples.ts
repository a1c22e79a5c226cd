import { RULES } from '../../../src/lint/rules/index.generated.ts';
import { LAB } from '../../support/lab.ts';
import { exportText } from '../../support/lint.ts';

/** The lesson's export, and an export that each rule reports. */
export const SAMPLES = [LAB, ...RULES.map(({ examples }) => exportText(examples.bad))];

/** The same cases on every run, unless `SEED` chooses others. `RUNS` multiplies their number. */
export function seeded(runs: number) {
  return {
    seed: Number(process.env.SEED ?? 1),
    numRuns: runs * Number(process.env.RUNS ?? 1),
    endOnFailure: true,
  };
}
