// What the terminal, the feedback and the class page all say in the same words.
import { groupBy } from '../../common/group-by.ts';
import { basename } from '../../grade/uploads/names.ts';
import type { Exercise, FileAccount, Graded, Reason, Submission, Verdict } from '../../grade/result.ts';
import type { SharedIds } from '../../grade/shared-ids.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { count } from '../terminal.ts';

/** A topic with all that was said under it. */
export interface Point extends Pick<Reason, 'level' | 'title' | 'revisit'> {
  readonly messages: readonly string[];
  readonly fixes: readonly string[];
}

/** Where several files were read, each message names its own. */
export function pointsOf({ reasons, files }: Submission): Point[] {
  const hasSeveral = files.filter(({ kind }) => kind === 'workflow' || kind === 'trace').length > 1;
  const told = ({ file, message }: Reason): string =>
    hasSeveral && file ? `in "${basename(file)}", ${message}` : message;
  return [...groupBy(reasons, ({ level, topic }) => `${level} ${topic}`).values()].map((same) => {
    const { level, title, revisit } = same[0]!;
    return {
      level,
      title,
      revisit,
      messages: same.map(told),
      fixes: [...new Set(same.map(({ fix }) => fix))],
    };
  });
}

/** The verdict's grounds in a few words, and then the notes. */
export function gistOf(submission: Submission): string {
  const points = pointsOf(submission);
  const firstNote = points.find(({ level }) => level === 'note');
  const titles = points.map((point) => (point === firstNote ? `Note: ${point.title}` : point.title));
  return [...(submission.decision ? ['Your decision'] : []), ...titles].join('. ');
}

/** A verdict says all there is to say about a single point, and a review has no points yet. */
export function scoreText({ verdict, points: { earned, possible } }: Submission): string | undefined {
  const isPlain = possible === 1 && earned === Number(verdict === 'pass');
  return verdict === 'review' || isPlain ? undefined : `${earned} of ${count(possible, 'point')}`;
}

export function passedText({ title, passed }: Exercise): string {
  return `${title} passes: ${passed}`;
}

export function headlineOf({ exercise, submission: { verdict, reasons, decision } }: Graded): string {
  if (decision) return `An instructor looked at this, and decided. ${decision.comment ?? ''}`.trim();
  const onlyNotes = reasons.length > 0 && reasons.every(({ level }) => level === 'note');
  const headlines: Record<Verdict, string> = {
    pass: `${passedText(exercise)}.${onlyNotes ? ' There are some notes.' : ''}`,
    review: 'An instructor has to look at this, since flowlatch cannot decide.',
    fail: reasons.some(({ level }) => level === 'fail')
      ? `${exercise.title} does not pass yet.`
      : 'Grading was strict, so each note counts as a failure.',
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
