import type { Export } from '../export/read.ts';
import type { FileResult } from '../lint/finding.ts';
import type { Severity } from '../lint/rule.ts';
import type { Answer } from '../lint/verdict.ts';
import type { Paint } from './terminal.ts';

/** Gives a report piece by piece and keeps no file, so that memory follows the largest file and not their number. */
export interface Reporter {
  readonly start: string;
  /** Pictures are drawn from `read`, the export that the file was linted from. */
  file(file: FileResult, read?: Export): string;
  end(summary: Summary): string;
}

/** What a reporter needs to know about where it runs. */
export interface Surroundings {
  readonly paint: Paint;
  /** flowlatch's own. */
  readonly version: string;
  /** A path from the root of the repository, with forward slashes. */
  readonly inRepository: (path: string) => string;
}

export interface Summary {
  readonly totals: Totals;
  /** Sentences about the config and the baseline, such as an ignore that no longer matches. */
  readonly notices: readonly string[];
}

export type Totals = Record<
  | Severity
  | 'workflows'
  | 'unreadable'
  | 'skipped'
  | 'ignored'
  | 'baselined'
  | 'overruled'
  | 'fixed'
  | 'fixable',
  number
> & { readonly verdicts: Record<Answer, number> };

export function emptyTotals(): Totals {
  const files = { workflows: 0, unreadable: 0, skipped: 0 };
  return {
    ...files,
    error: 0,
    warning: 0,
    info: 0,
    ignored: 0,
    baselined: 0,
    overruled: 0,
    fixed: 0,
    fixable: 0,
    verdicts: { 'do-not-import': 0, 'read-first': 0, 'no-problem-found': 0 },
  };
}

export function addToTotals(totals: Totals, file: FileResult): void {
  totals.workflows += file.workflows;
  totals.ignored += file.ignored?.length ?? 0;
  totals.baselined += file.baselined ?? 0;
  totals.overruled += file.overruled ?? 0;
  totals.fixed += file.fixed ?? 0;
  for (const { answer } of file.verdicts ?? []) totals.verdicts[answer]++;
  if (file.error) totals.unreadable++;
  for (const { severity, fixable } of file.findings) {
    totals[severity]++;
    if (fixable) totals.fixable++;
  }
}
