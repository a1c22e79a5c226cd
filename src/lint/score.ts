import type { Finding } from './finding.ts';
import type { Severity } from './rule.ts';

/** The share of the score that one finding leaves. A product never reaches 0, so two bad workflows still compare. */
const LEAVES: Record<Severity, number> = { error: 0.7, warning: 0.93, info: 0.99 };

/** 100 for a workflow with no findings. */
export function scoreOf(findings: readonly Pick<Finding, 'severity'>[]): number {
  return Math.round(findings.reduce((score, { severity }) => score * LEAVES[severity], 100));
}
