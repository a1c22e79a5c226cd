// The one answer about a workflow. Every report shows this, and none works out its own.
import { groupBy } from '../common/group-by.ts';
import type { Unchecked } from '../analysis/unchecked.ts';
import { SEVERITIES, type Preset, type Severity } from './rule.ts';

/** Worst first. */
export const ANSWERS = ['do-not-import', 'read-first', 'no-problem-found'] as const;
export type Answer = (typeof ANSWERS)[number];

/** Plain data, with every secret masked. */
export interface Verdict extends Grounds {
  readonly answer: Answer;
}

export interface Grounds {
  /** The workflow's name. */
  readonly workflow: string | null;
  readonly preset: Preset;
  /** Its own findings, gravest first. */
  readonly found: readonly Tally[];
  /** The workflows that it runs by id and that were given, where those have errors or warnings. */
  readonly called: readonly { readonly workflow: string; readonly found: readonly Tally[] }[];
  readonly unchecked: readonly Unchecked[];
  /** `lowered` findings are reported, with a milder severity than the preset's. */
  readonly config?: Hiding & { readonly lowered: number };
  readonly baseline?: Hiding;
}

/** The findings of one rule and severity. */
export interface Tally {
  readonly rule: string;
  readonly severity: Severity;
  readonly count: number;
}

export interface Hiding {
  /** Null for options that the library was given. */
  readonly path: string | null;
  readonly hidden: number;
}

export function verdictOn(grounds: Grounds): Verdict {
  const has = (severity: Severity): boolean => amountOf(allFound(grounds), severity) > 0;
  const needsReading = has('warning') || grounds.unchecked.length > 0;
  const answer = has('error') ? 'do-not-import' : needsReading ? 'read-first' : 'no-problem-found';
  return { answer, ...grounds };
}

export function allFound({ found, called }: Grounds): Tally[] {
  return [...found, ...called.flatMap((one) => one.found)];
}

export function amountOf(found: readonly Tally[], severity: Severity): number {
  return found.reduce((sum, one) => sum + (one.severity === severity ? one.count : 0), 0);
}

export function tallyOf(findings: readonly Omit<Tally, 'count'>[]): Tally[] {
  return SEVERITIES.flatMap((severity) => {
    const alike = findings.filter((finding) => finding.severity === severity);
    return [...groupBy(alike, ({ rule }) => rule)].map(([rule, { length }]) => ({
      rule,
      severity,
      count: length,
    }));
  });
}
