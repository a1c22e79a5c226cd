import type { Comparison } from '../compare/comparison.ts';

/** The comparisons as one. Where a file holds several workflows, each entry names its own. */
export function diffJson(comparisons: readonly Comparison[]): Omit<Comparison, 'workflow'> {
  const all = <T>(list: (comparison: Comparison) => readonly T[]): T[] =>
    comparisons.flatMap((comparison) =>
      list(comparison).map((entry) => ({ ...entry, workflow: comparison.workflow })),
    );
  return {
    concerns: all(({ concerns }) => concerns),
    newFindings: all(({ newFindings }) => newFindings),
    clearedFindings: all(({ clearedFindings }) => clearedFindings),
    changes: all(({ changes }) => changes),
  };
}
