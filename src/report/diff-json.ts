import type { Comparison } from '../compare/comparison.ts';
import type { Verdict } from '../lint/verdict.ts';

/** The comparisons as one. Where a file holds several workflows, each entry names its own. */
export function diffJson(
  comparisons: readonly Comparison[],
): Omit<Comparison, 'workflow' | 'verdict'> & { verdicts: Verdict[] } {
  const all = <T>(list: (comparison: Comparison) => readonly T[]): T[] =>
    comparisons.flatMap((comparison) =>
      list(comparison).map((entry) => ({ ...entry, workflow: comparison.workflow })),
    );
  return {
    verdicts: comparisons.flatMap(({ verdict }) => verdict ?? []),
    concerns: all(({ concerns }) => concerns),
    newFindings: all(({ newFindings }) => newFindings),
    clearedFindings: all(({ clearedFindings }) => clearedFindings),
    changes: all(({ changes }) => changes),
  };
}
