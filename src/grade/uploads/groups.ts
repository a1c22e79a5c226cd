// Tells a folder that holds several students, such as a group or a round of resubmissions, from one student's own.
import { isFolder, type Entry } from '../../project/entry.ts';
import { isImpersonal, isSystemFile, mayHoldWorkflow, ownerOfFile, platformOwner, wordsOf } from './names.ts';

/** How instructors name a part of a class. */
const GROUP =
  /^(?:(?:group|team|section|tutorial|cohort|round|batch|resubmission|resit|submission)s?|class|late)$/;

/** How students name the parts and versions of their own work. */
const OWN_WORK =
  /^(?:(?:attempt|backup|draft|execution|export|file|part|screenshot|step|trace|version|workflow)s?|company|lab|new|old|\p{sc=Latin})$/u;

/** What a browser adds to the name of a second download. */
const COPY = / ?\(\d+\)$/;

function mayBePerson(name: string): boolean {
  return wordsOf(name).some((word) => !OWN_WORK.test(word) && !isImpersonal(word)) || /\d{5}/.test(name);
}

export function ownerNameOf(entry: Entry): string {
  return platformOwner(entry.name)?.name ?? (isFolder(entry) ? entry.name : ownerOfFile(entry.name));
}

/** One person, however a platform or a file spells them: `Ana Ruiz`, `ana_ruiz`. */
export function personKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function workAmong(entries: readonly Entry[]): Entry[] {
  return entries.filter(
    (entry) => !isSystemFile(entry.name) && (isFolder(entry) || mayHoldWorkflow(entry.name)),
  );
}

/** The different people that a folder's entries may be named after. */
export function peopleAmong(entries: readonly Entry[]): Set<string> {
  return new Set(
    workAmong(entries)
      .map(ownerNameOf)
      .filter(mayBePerson)
      .map((name) => personKey(name.replace(COPY, ''))),
  );
}

/** Whether all the work among a folder's entries is named after students whom `ownerOf` knows. */
export function areResubmissions(entries: readonly Entry[], ownerOf: (entry: Entry) => unknown): boolean {
  const work = workAmong(entries);
  return work.length > 0 && work.every((entry) => mayBePerson(ownerNameOf(entry)) && ownerOf(entry));
}

/** A folder that is `grouplike` holds several folders or zips with people's names, as one student's own may too. */
export type FolderKind = 'group' | 'grouplike' | 'student';

/** What the folder `name` is, by its own name and those of its entries. */
export function kindOfFolder(name: string, entries: readonly Entry[]): FolderKind {
  const work = workAmong(entries);
  if (work.some((entry) => entry.name.includes('_assignsubmission_'))) return 'group';
  if (work.length === 0 || !work.map(ownerNameOf).every(mayBePerson)) return 'student';
  const holders = work.filter((entry) => isFolder(entry) || /\.zip$/i.test(entry.name));
  const isPartOfClass =
    wordsOf(name).some((word) => GROUP.test(word)) && !mayBePerson(withoutGroupWords(name));
  // One file in `Team 3` may be that team's joint work.
  const namesStudents = peopleAmong(work).size > 1 || holders.length > 0 || platformOwner(work[0]!.name);
  if (isPartOfClass && namesStudents) return 'group';
  return peopleAmong(holders).size > 1 ? 'grouplike' : 'student';
}

function withoutGroupWords(name: string): string {
  return wordsOf(name)
    .filter((word) => !GROUP.test(word))
    .join(' ');
}
