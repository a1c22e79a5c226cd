// Tells which of one student's submissions is the latest.
import { basename, resolve, sep } from 'node:path';
import { groupBy } from '../../common/group-by.ts';
import { isFolder, type Entry } from '../../project/entry.ts';
import { attachmentOf, isPicture, platformOwner, stemOf, wordsOf } from './names.ts';

export interface Handed {
  readonly entry: Entry;
  /** The download or folder that it came in. What one student has in one round is one submission. */
  readonly round: string;
  /** The round holds work that is named after students who are known from elsewhere. */
  readonly isAgain?: boolean;
}

const AGAIN = /(?<!\p{L})(?:re-?submissions?|resits?|late)(?!\p{L})\D{0,2}(\d*)/iu;
const NUMBERED = /(?<!\p{L})round\D?(\d+)/iu;

/** What a folder's name says of its place in time: `round2` follows `round1`, and `resubmissions` follows both. */
export function rankOf(folder: string): number {
  const name = basename(resolve(folder));
  const again = AGAIN.exec(name);
  return again ? 1000 + Number(again[1]) : Number(NUMBERED.exec(name)?.[1] ?? 0);
}

/** Copying and unpacking give files times that differ by less than this, and say nothing. */
const SAME_TIME = 60_000;

export const inOrder = new Intl.Collator('en', { numeric: true }).compare;

/** The files of the latest submission. `paths` are those that were given, whose order counts if nothing else does. */
export function latestOf<T extends Handed>(own: readonly T[], paths: readonly string[]): T[] {
  const placeOf = ({ entry }: T): number =>
    paths.findLastIndex((path) => (resolve(entry.path) + sep).startsWith(resolve(path) + sep));
  const earlierFirst = (a: readonly T[], b: readonly T[]): number => {
    const by = (measure: (handed: T) => number): number =>
      Math.max(...a.map(measure)) - Math.max(...b.map(measure));
    const time = by(({ entry }) => timeOf(entry));
    // A measure that one of them lacks is NaN, and the next one decides.
    return (
      by(({ entry }) => attachmentOf(entry.name)?.id ?? NaN) ||
      by(({ round }) => rankOf(round)) ||
      by(({ isAgain }) => Number(isAgain === true)) ||
      (Math.abs(time) > SAME_TIME ? time : 0) ||
      by(placeOf) ||
      inOrder(stemOf(a[0]!.round), stemOf(b[0]!.round))
    );
  };
  const rounds = [...groupBy(own, ({ round }) => round).values()];
  const additions = rounds.filter((round) => round.every(isAddition));
  const submissions = rounds.filter((round) => !additions.includes(round)).sort(earlierFirst);
  const latest = [...(submissions.at(-1) ?? []), ...additions.flat()];
  return latest.filter(({ entry }) => !latest.some((other) => isUploadedAgain(entry.name, other.entry.name)));
}

/** A trace or a picture that the instructor filed apart. What a platform named is always a whole submission. */
function isAddition({ entry: { name }, round }: Handed): boolean {
  const words = wordsOf(`${basename(round)} ${name}`);
  return (
    !platformOwner(name) &&
    (isPicture(name) || words.some((word) => /^(?:execution|screenshot|trace)s?$/.test(word)))
  );
}

function timeOf(entry: Entry): number {
  try {
    const files = isFolder(entry) ? entry.list() : [entry];
    return (
      files.reduce((latest, file) => Math.max(latest, isFolder(file) ? 0 : (file.modified ?? 0)), 0) || NaN
    );
  } catch {
    return NaN;
  }
}

/** Canvas calls a second upload of `workflow.json` `workflow-1.json`. Two downloads may be unpacked in one folder. */
function isUploadedAgain(name: string, otherName: string): boolean {
  const [first, second] = [attachmentOf(name), attachmentOf(otherName)];
  if (!first || !second || second.id <= first.id) return false;
  return [second.name, second.name.replace(/-\d{1,2}(?=\.\w+$)/, '')].includes(first.name);
}
