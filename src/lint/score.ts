import type { Severity } from './rule.ts';
import { allFound, type Answer, type Verdict } from './verdict.ts';

/** So that a workflow that needs work never looks nearly perfect. */
const CEILINGS: Record<Answer, number> = { 'no-problem-found': 100, 'read-first': 80, 'do-not-import': 50 };

/** The share of the score that one finding leaves. A product never reaches 0, so two bad workflows still compare. */
const LEAVES: Record<Severity, number> = { error: 0.7, warning: 0.93, info: 0.99 };

/** 100 for a workflow that was checked whole and has no findings. */
export function scoreOf(verdict: Verdict): number {
  const share = allFound(verdict).reduce((left, { severity, count }) => left * LEAVES[severity] ** count, 1);
  return Math.round(CEILINGS[verdict.answer] * share);
}
