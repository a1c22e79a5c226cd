// All outcomes of a test run as one plain value, which is also the JSON report and the saved result.
import { groupBy } from '../common/group-by.ts';
import type { Coverage } from './coverage.ts';
import type { Outcome } from './play.ts';

export interface Share {
  readonly count: number;
  readonly of: number;
}

export interface Tokens {
  readonly input: number;
  readonly output: number;
}

/** The examples of one scenario, without those that are incomplete. */
export interface Evaluation {
  readonly scenario: string;
  readonly passed: Share;
  readonly passAt: number;
  /** By column, how many of its labels were met. */
  readonly fields: Readonly<Record<string, Share>>;
  readonly sentToReview: Share | null;
  readonly modelCalls: number;
  readonly retries: number;
}

export interface FileReport {
  readonly path: string;
  /** Why none of its scenarios could be judged. */
  readonly error?: string;
  readonly scenarios: readonly Outcome[];
  readonly evaluations: readonly Evaluation[];
}

export interface Change {
  readonly path: string;
  readonly name: string;
  /** The column whose label is now met or missed. Null if only the scenario as a whole has changed. */
  readonly field: string | null;
  readonly now: 'right' | 'wrong';
}

export interface TestReport {
  readonly files: readonly FileReport[];
  readonly coverage: readonly (Coverage & { readonly workflow: string })[];
  /** `tokens` is null if the server did not always say. */
  readonly model?: { readonly name: string; readonly calls: number; readonly tokens: Tokens | null };
  /** Why the run ended before the last scenario. */
  readonly stopped?: string;
  readonly since?: {
    readonly path: string;
    readonly compared: number;
    readonly changes: readonly Change[];
    readonly before: readonly (Evaluation & { readonly path: string })[];
  };
}

export interface Summary {
  readonly result: 'passed' | 'failed' | 'incomplete';
  readonly passed: number;
  readonly failed: number;
  /** Examples that failed within what `passAt` allows. */
  readonly allowed: number;
  readonly incomplete: number;
  readonly unreadable: number;
}

export function evaluationsOf(
  outcomes: readonly Outcome[],
  passAt: (scenario: string) => number,
): Evaluation[] {
  const examples = outcomes.filter(({ example }) => example);
  return [...groupBy(examples, ({ example }) => example!.scenario)].map(([scenario, all]) => {
    const labels = groupBy(
      all.flatMap(({ example }) => Object.entries(example!.fields)),
      ([column]) => column,
    );
    const known = all.filter(({ sentToReview }) => sentToReview !== null);
    return {
      scenario,
      passed: shareOf(all, ({ status }) => status === 'passed'),
      passAt: passAt(scenario),
      fields: Object.fromEntries(
        [...labels].map(([column, list]) => [column, shareOf(list, ([, isRight]) => isRight)]),
      ),
      sentToReview: known.length > 0 ? shareOf(known, ({ sentToReview }) => sentToReview!) : null,
      modelCalls: all.reduce((sum, { modelCalls }) => sum + modelCalls, 0),
      retries: all.reduce((sum, { retries }) => sum + retries, 0),
    };
  });
}

function shareOf<T>(list: readonly T[], counts: (entry: T) => boolean): Share {
  return { count: list.filter(counts).length, of: list.length };
}

export function warningsOf({ scenarios }: FileReport): string[] {
  return [...new Set(scenarios.flatMap(({ warnings = [] }) => warnings))];
}

export function isMet({ passed, passAt }: Evaluation): boolean {
  return passed.count / passed.of >= passAt;
}

export function isAllowed({ evaluations }: FileReport, { status, example }: Outcome): boolean {
  return status === 'failed' && evaluations.some((one) => one.scenario === example?.scenario && isMet(one));
}

export function summaryOf({ files, stopped }: TestReport): Summary {
  const counts = {
    passed: 0,
    failed: 0,
    allowed: 0,
    incomplete: 0,
    unreadable: files.filter(({ error }) => error).length,
  };
  for (const file of files)
    for (const outcome of file.scenarios) counts[isAllowed(file, outcome) ? 'allowed' : outcome.status]++;
  const isWhole = !stopped && counts.incomplete + counts.unreadable === 0;
  return { result: isWhole ? (counts.failed > 0 ? 'failed' : 'passed') : 'incomplete', ...counts };
}
