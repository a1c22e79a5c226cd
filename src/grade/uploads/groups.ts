// Tells a folder that holds several students, such as a group or a round of resubmissions, from one student's own.
import { groupBy } from '../../common/group-by.ts';
import { isFolder, type Entry } from '../../project/entry.ts';
import { isImpersonal, isSystemFile, mayHoldWorkflow, ownerOfFile, platformOwner, wordsOf } from './names.ts';
import { rankOf } from './rounds.ts';

/** How instructors name a part of a class. */
const GROUP =
  /^(?:(?:group|team|section|tutorial|cohort|round|batch|resubmission|resit|submission)s?|class|late|(?:mon|tues|wednes|thurs|fri|satur|sun)day)$/;

/** Whatever follows one of these is the name of a group, as in `Team Red` or `groupA`. */
const NAMED_GROUP = /^(?:group|team|section|tutorial|cohort)(?:\p{L}?(?!\p{L}))/iu;

/** How students name the parts and versions of their own work. */
const OWN_WORK =
  /^(?:(?:attempt|backup|draft|execution|export|file|part|screenshot|step|trace|version|workflow)s?|company|lab|new|old|\p{sc=Latin})$/u;

/** What a browser adds to the name of a second download. */
const COPY = / ?\(\d+\)$/;

export function mayBePerson(name: string): boolean {
  return wordsOf(name).some((word) => !OWN_WORK.test(word) && !isImpersonal(word)) || /\d{5}/.test(name);
}

export function ownerNameOf(entry: Entry): string {
  return platformOwner(entry.name)?.name ?? (isFolder(entry) ? entry.name : ownerOfFile(entry.name));
}

/** One person, however a platform or a file spells them: `Ana Ruiz`, `ana_ruiz`. */
export function personKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

export function workAmong(entries: readonly Entry[]): Entry[] {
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

/** Without what marks a file or folder as a later version, as in `Ana Ruiz v2`. */
export function withoutVersion(name: string): string {
  return name.replace(
    /(?<=.)[ _-]+\(?(?:(?:v|version|round)[ _-]?\d{1,2}|re-?submi(?:ssion|tted)|resit|late)\)?$/i,
    '',
  );
}

/** A folder that is `grouplike` holds several folders or zips with people's names, as one student's own may too. */
type FolderKind = 'group' | 'grouplike' | 'student';

/** What the folder `name` is, by its own name and those of its entries. */
function kindOfFolder(name: string, entries: readonly Entry[]): FolderKind {
  const work = workAmong(entries);
  if (work.some((entry) => entry.name.includes('_assignsubmission_'))) return 'group';
  if (work.length === 0 || !work.map(ownerNameOf).every(mayBePerson)) return 'student';
  const holders = work.filter((entry) => isFolder(entry) || /\.zip$/i.test(entry.name));
  // One file in `Team 3` may be that team's joint work.
  const namesStudents =
    peopleAmong(work).size > 1 || holders.length > 0 || platformOwner(work[0]!.name) || rankOf(name) > 0;
  if (isPartOfClass(name) && namesStudents) return 'group';
  return peopleAmong(holders).size > 1 ? 'grouplike' : 'student';
}

export function isPartOfClass(name: string): boolean {
  const words = wordsOf(name);
  const others = words.filter((word) => !GROUP.test(word));
  return NAMED_GROUP.test(name) || (others.length < words.length && !mayBePerson(others.join(' ')));
}

/** Only names are kept, since the entries of a zip inside another hold on to all its bytes. */
export interface Listed {
  readonly name: string;
  readonly kind: FolderKind;
  readonly isEmpty: boolean;
  /** Empty unless all its work is named after people. */
  readonly people: readonly string[];
}

export function listingOf(name: string, entries: readonly Entry[]): Listed {
  const ids = entries.flatMap((entry) => platformOwner(entry.name)?.id ?? []);
  // One student's own `sheet_2_1_final.json` has Canvas's form too.
  const isDownload = ids.length > entries.length / 2 && new Set(ids).size > 1;
  return {
    name,
    kind: isDownload ? 'group' : kindOfFolder(name, entries),
    isEmpty: entries.length === 0,
    people: workAmong(entries).map(ownerNameOf).every(mayBePerson) ? [...peopleAmong(entries)] : [],
  };
}

/**
 * The folders that are groups by the company that they keep. A series such as `Kurs 1` and `Kurs 2` is one of groups if
 * one of them is known to be, or if most hold several names and none recurs, as those of an exercise's parts would.
 */
export function seriesOfGroups<T extends Listed>(folders: readonly T[]): T[] {
  const candidates = folders.filter(
    ({ name, people }) => people.length > 0 && !/student|participant|\d{5}/i.test(name),
  );
  return [...groupBy(candidates, ({ name }) => seriesOf(name)).values()].flatMap((series) => {
    const people = series.flatMap((folder) => folder.people);
    const areApart = new Set(people).size === people.length;
    const several = series.filter((folder) => folder.people.length > 1).length;
    const areGroups =
      series.some(({ kind }) => kind === 'group') || (several > 1 && several > series.length / 2);
    return areApart && areGroups ? series : [];
  });
}

/** What is left of a name without its number, letter or weekday. */
function seriesOf(name: string): string {
  if (NAMED_GROUP.test(name)) return name.slice(0, 4).toLowerCase();
  return wordsOf(name)
    .filter((word) => !/^\p{sc=Latin}$/u.test(word) && !(GROUP.test(word) && word.endsWith('day')))
    .join(' ');
}
