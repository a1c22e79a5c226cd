// From what was found to points and a verdict.
import type { CheckResult, Level, Submission } from './result.ts';
import type { Rubric } from './rubric/rubric.ts';
import { criterionOf, type Remark } from './topics.ts';

export interface Findings {
  readonly remarks: readonly Remark[];
  /** The checks that were not made. */
  readonly open: ReadonlyMap<string, 'undecided' | 'skipped'>;
}

export function levelOf({ criteria }: Rubric, { level, topic }: Remark): Level {
  return level ?? criterionOf(criteria, topic).level;
}

/** A check without points is a condition, and failing one leaves none. A rubric without any points gives one for a pass. */
export function scoreOf(
  rubric: Rubric,
  { remarks, open }: Findings,
  strict = false,
): Pick<Submission, 'verdict' | 'points' | 'checks'> {
  const has = (level: Level, id?: string): boolean =>
    remarks.some((remark) => levelOf(rubric, remark) === level && (id ?? remark.topic) === remark.topic);
  const checks = rubric.criteria.map(({ id, title, level, points: possible }): CheckResult => {
    const status = has(level, id) ? 'failed' : (open.get(id) ?? 'passed');
    const points = possible ? { earned: status === 'passed' ? possible : 0, possible } : undefined;
    return { id, title, level, status, points };
  });
  const sum = (key: 'earned' | 'possible'): number =>
    Number(checks.reduce((all, { points }) => all + (points?.[key] ?? 0), 0).toFixed(6));
  const isVoid =
    (strict && has('note')) ||
    checks.some(({ level, status, points }) => level === 'fail' && status === 'failed' && !points);
  const isShort = sum('earned') < rubric.passAt * sum('possible') - 1e-9;
  const isFinal = !checks.some(({ status, points }) => points && status === 'undecided');
  const fails = isVoid || has('fail', 'endless-run') || (isShort && isFinal);
  const verdict = fails ? 'fail' : has('review') || !isFinal ? 'review' : 'pass';
  const points = sum('possible')
    ? { earned: isVoid ? 0 : sum('earned'), possible: sum('possible') }
    : { earned: verdict === 'pass' ? 1 : 0, possible: 1 };
  return { verdict, points, checks };
}
