// What the terminal, the feedback and the class page all say in the same words.
import { groupBy } from '../../common/group-by.ts';
import type { FileAccount } from '../../grade/evidence.ts';
import { TOPICS, type Topic, type Verdict } from '../../grade/remarks.ts';
import type { SharedIds } from '../../grade/shared-ids.ts';
import type { Graded, Reason, Submission } from '../../grade/submission.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { count } from '../terminal.ts';

export const PASSED = 'prose twice ends in one complete review row';

/** A topic with all that was said under it. */
export interface Point extends Topic {
  readonly messages: readonly string[];
}

export function pointsOf(reasons: readonly Reason[]): Point[] {
  return [...groupBy(reasons, ({ topic }) => topic)].map(([topic, same]) => ({
    ...TOPICS[topic],
    messages: same.map(({ message }) => message),
  }));
}

/** The verdict's grounds in a few words. */
export function gistOf({ reasons }: Submission): string {
  return pointsOf(reasons)
    .map(({ title }) => title)
    .join('. ');
}

export function headlineOf({ verdict, reasons }: Submission): string {
  const onlyNotes = reasons.length > 0 && reasons.every(({ level }) => level === 'note');
  const headlines: Record<Verdict, string> = {
    pass: `The exit check passes: ${PASSED}.${onlyNotes ? ' Some things differ from the lesson.' : ''}`,
    review: 'An instructor has to look at this, since flowlatch cannot decide.',
    fail: reasons.some(({ level }) => level === 'fail')
      ? 'The exit check does not pass yet.'
      : 'Grading was strict, so each departure from the lesson counts as a failure.',
  };
  return headlines[verdict];
}

const FILE_KINDS: Record<FileAccount['kind'], string> = {
  workflow: 'a workflow',
  trace: 'an execution trace',
  picture: 'a picture, not read',
  system: 'a system file, not read',
  unreadable: 'not read',
  refused: 'not read',
};

export function fileText({ kind, reason }: FileAccount): string {
  return reason ? `${FILE_KINDS[kind]}: ${reason}` : FILE_KINDS[kind];
}

const MOST_STOPS = 30;

/** The nodes of the run that is shown, in order. An endless run is told up to where it first repeats itself. */
export function routeOf({ shown }: Graded): string | undefined {
  if (!shown?.outcome) return undefined;
  const { route, error } = shown.outcome;
  const names = route.slice(0, MOST_STOPS).map(({ node }) => node);
  const repeat = names.findIndex((name, at) => names.indexOf(name) < at);
  const stops = error?.kind === 'limit' && repeat > 0 ? names.slice(0, repeat + 1) : names;
  return [...stops.map(shown.mask), ...(route.length > stops.length ? ['...'] : [])].join(' > ');
}

export function totalsText({ verdicts: { pass, review, fail }, names }: ClassSummary): string {
  return `${count(names.length, 'submission')}: ${pass} passed, ${fail} failed, ${review} to review.`;
}

export function sharingText({ ids, withOwnExports }: SharedIds): string {
  return `${count(ids, 'node id')} in common${withOwnExports ? ' with the exports that flowlatch ships' : ''}`;
}

export function someOf(names: readonly string[], most: number): string {
  const rest = names.length - most;
  return rest > 1 ? `${names.slice(0, most).join(', ')} and ${rest} more` : names.join(', ');
}
