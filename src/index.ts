export * from './builder/index.ts';
export * from './run/index.ts';
export type { Finding, LintResult } from './lint/finding.ts';
export { lint } from './lint/library.ts';
export type { LintOptions } from './lint/lint.ts';
export type { Verdict } from './lint/verdict.ts';
export { triage, type TriageOptions } from './triage/triage.ts';
