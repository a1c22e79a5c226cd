export * from './builder/index.ts';
export * from './run/index.ts';
export type { Finding, LintResult } from './lint/finding.ts';
export { lint, type LintOptions } from './lint/lint.ts';
export { triage, type TriageOptions } from './triage/triage.ts';
