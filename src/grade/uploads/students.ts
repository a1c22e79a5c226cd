import { basename, dirname, resolve, sep } from 'node:path';
import { groupBy } from '../../common/group-by.ts';
import { UserError } from '../../common/user-error.ts';
import { causeOf } from '../../project/files.ts';
import { entryAt, isFolder, type Entry, type Folder } from '../../project/entry.ts';
import {
  isPartOfClass,
  mayBePerson,
  seriesOfGroups,
  withoutVersion,
  workAmong,
  listingOf,
  ownerNameOf,
  peopleAmong,
  personKey,
} from './groups.ts';
import { LIMITS } from './limits.ts';
import {
  isClassPaperwork,
  isImpersonal,
  isSystemFile,
  mayHoldWorkflow,
  platformOwner,
  stemOf,
  wordsOf,
  type Owner,
} from './names.ts';
import { holdsOnlyResults, resultsAmong } from './results.ts';
import { inOrder, latestOf, rankOf, type Handed } from './rounds.ts';
import { isZip, unzip } from '../../project/zip.ts';

export interface Student extends Owner {
  /** The name, with what tells two of one name apart. */
  readonly label: string;
  readonly entries: readonly Entry[];
  /** A folder of theirs holds files with different names, which may each be a person's. */
  readonly mayBeGroup?: boolean;
}

/** A file that is no student's. */
export interface Stray {
  readonly path: string;
  readonly reason: string;
}

export interface Roll {
  readonly students: readonly Student[];
  readonly strays: readonly Stray[];
}

export interface RollOptions {
  /** Takes everything as this one student's work. */
  readonly student?: string;
  /** A folder of results, which may lie among the uploads. */
  readonly out?: string;
}

/** Says whose an entry is. Without an id, one name is one student only inside one folder. */
interface Claim extends Owner, Handed {
  readonly folder: string;
  readonly mayBeGroup?: boolean;
}

interface Sorting {
  readonly claims: Claim[];
  readonly strays: Stray[];
  readonly out: string | undefined;
}

/** Shares the files under `paths` out among students, by their names alone. */
export async function rollOf(paths: readonly string[], { student, out }: RollOptions = {}): Promise<Roll> {
  const distinct = new Map(paths.map((path) => [resolve(path), path]));
  const given = await Promise.all(
    [...distinct.values()].map((path) => orRefuse(path, async () => entryAt(path))),
  );
  if (student) return { students: [{ name: student, label: student, entries: given }], strays: [] };

  const sorting: Sorting = { claims: [], strays: [], out: out && resolve(out) };
  const isContainer = (entry: Entry): boolean => isFolderOrZip(entry) && !platformOwner(entry.name);
  for (const entry of given.filter(isContainer))
    await orRefuse(entry.path, async () => sortFolder(await opened(entry), { depth: 0 }, sorting));
  const loose = given.filter((entry) => !isContainer(entry));
  for (const [folder, files] of groupBy(loose, ({ path }) => dirname(path))) {
    const owner = files.length > 1 && areOneStudents(files) ? { name: basename(resolve(folder)) } : undefined;
    for (const entry of files)
      sorting.claims.push({ ...(owner ?? ownerOf(entry)), entry, folder, round: folder });
  }
  const { strays } = sorting;
  const claims = await withResubmissions(withRounds(sorting.claims), strays);
  return { students: studentsFrom(withoutReplaced(claims, paths, strays)), strays };
}

async function orRefuse<T>(path: string, work: () => Promise<T>): Promise<T> {
  return work().catch((error: unknown) => {
    throw new UserError(`cannot read ${path}: ${causeOf(error)}`);
  });
}

async function opened(entry: Entry): Promise<Folder> {
  return isFolder(entry) ? entry : unzip(entry, LIMITS.classEntries);
}

function ownerOf(entry: Entry): Owner {
  return platformOwner(entry.name) ?? { name: ownerNameOf(entry) };
}

interface Place {
  readonly depth: number;
  /** It is known to hold students, even if only one. */
  readonly isGroup?: boolean;
  /** The folder around it that is named like a round. */
  readonly round?: string;
}

async function sortFolder(folder: Folder, place: Place, sorting: Sorting): Promise<void> {
  const { depth } = place;
  const round = rankOf(folder.path) > 0 ? folder.path : place.round;
  const listed = folder.list();
  const results = resultsAmong(listed);
  const entries: Entry[] = [];
  for (const entry of listed) {
    const reason = whyStray(entry, results, sorting);
    if (reason) sorting.strays.push({ path: entry.path, reason });
    else entries.push(entry);
  }

  const isDownload = entries.some(({ name }) => platformOwner(name));
  const isOneStudents =
    !isDownload && (areOneStudents(entries) || (depth > 0 && !place.isGroup && isOneExport(entries)));
  const isAlone = entries.filter(({ name }) => !isClassPaperwork(name)).length === 1;
  const inner = [];
  for (const entry of entries.filter((entry) => isFolderOrZip(entry) && !platformOwner(entry.name))) {
    const held =
      depth < LIMITS.nesting ? (await entriesIn(entry)).filter(({ name }) => !isSystemFile(name)) : [];
    inner.push({ entry, ...listingOf(ownerNameOf(entry), held) });
  }
  const kinds = new Map(inner.map(({ entry, kind }) => [entry, kind]));
  for (const { entry } of seriesOfGroups(inner)) kinds.set(entry, 'group');
  const wrapper = isAlone ? inner.find(({ isEmpty }) => !isEmpty)?.entry : undefined;
  // Where most of a class is in groups, a folder that looks like one is one.
  const groups = [...kinds.values()].filter((kind) => kind !== 'student').length;
  const isGrouped = groups > 1 && groups > entries.filter(({ name }) => !isClassPaperwork(name)).length / 2;
  for (const entry of entries) {
    const isGroup = kinds.get(entry) === 'group' || (kinds.get(entry) === 'grouplike' && isGrouped);
    const claim = (owner: Owner): number =>
      sorting.claims.push({ ...owner, entry, folder: folder.path, round: round ?? folder.path });
    if (isOneStudents) claim({ name: folder.name });
    else if (platformOwner(entry.name)) claim(ownerOf(entry));
    else if (!isFolder(entry) && isClassPaperwork(entry.name))
      sorting.strays.push({ path: entry.path, reason: 'its name is that of no student' });
    else if (isGroup || entry === wrapper) {
      const holdsStudents = isGroup || (place.isGroup && isPartOfClass(entry.name));
      await sortFolder(await opened(entry), { depth: depth + 1, isGroup: holdsStudents, round }, sorting);
    } else claim(ownerOf(entry));
  }
}

/** What a folder or zip holds, or nothing if it cannot be opened. */
async function entriesIn(entry: Entry): Promise<Entry[]> {
  try {
    return isFolderOrZip(entry) ? (await opened(entry)).list() : [];
  } catch {
    return [];
  }
}

/**
 * A group holds resubmissions if it is named like a later round, or if it lies inside the class's folder and all its
 * students have a namesake out there.
 */
function withRounds(claims: readonly Claim[]): Claim[] {
  const namesakes = groupBy(claims, ({ name }) => personKey(name));
  const firstOf = ({ name, id, folder, round }: Claim): Claim | undefined => {
    const isAround = (other: Claim): boolean => resolve(folder).startsWith(resolve(other.folder) + sep);
    if (id !== undefined) return undefined;
    const others = namesakes.get(personKey(name))!.filter((other) => other.folder !== folder);
    const first = others.reduce((least, other) => Math.min(least, rankOf(other.round)), Infinity);
    const isFirst = (other: Claim): boolean => rankOf(other.round) === first && first < rankOf(round);
    return onlyStudent(others.filter(isAround)) ?? onlyStudent(others.filter(isFirst));
  };
  return [...groupBy(claims, ({ folder }) => folder).values()].flatMap((round) =>
    round.every(firstOf) || rankOf(round[0]!.round) > 0
      ? round.map((claim) => again(firstOf(claim), claim.entry, claim.round) ?? claim)
      : round,
  );
}

function again(first: Claim | undefined, entry: Entry, round: string): Claim | undefined {
  return (
    first && {
      ...first,
      late: platformOwner(entry.name)?.late,
      mayBeGroup: undefined,
      entry,
      round,
      isAgain: true,
    }
  );
}

function withoutReplaced(claims: readonly Claim[], paths: readonly string[], strays: Stray[]): Claim[] {
  return [...groupBy(claims, studentKey).values()].flatMap((own) => {
    if (own.length === 1 || own.length > LIMITS.entries) return own;
    const latest = latestOf(own, paths);
    for (const { entry } of own.filter((claim) => !latest.includes(claim)))
      strays.push({ path: entry.path, reason: 'a later submission replaces it' });
    return latest;
  });
}

/** Of two students with one name, we could not say which is meant. */
function onlyStudent(claims: readonly Claim[]): Claim | undefined {
  return new Set(claims.map(studentKey)).size === 1 ? claims[0] : undefined;
}

/** A folder or zip whose entries are all named after other students is theirs, and no student of its own. */
async function withResubmissions(claims: readonly Claim[], strays: Stray[]): Promise<Claim[]> {
  const namesakes = groupBy(claims, ({ name }) => personKey(name));
  const shared: Claim[] = [];
  for (const claim of claims) {
    const earlierName = withoutVersion(claim.name);
    const isVersion = claim.id === undefined && earlierName !== claim.name;
    const first = isVersion ? onlyStudent(namesakes.get(personKey(earlierName)) ?? []) : undefined;
    if (first) {
      shared.push(again(first, claim.entry, claim.entry.path)!);
      continue;
    }
    const ownerAmongOthers = (entry: Entry): Claim | undefined => {
      const { name, id } = ownerOf(entry);
      const found = (namesakes.get(personKey(name)) ?? []).filter(
        (other) => id === undefined || other.id === id,
      );
      return personKey(name) === personKey(claim.name) ? undefined : onlyStudent(found);
    };
    let entries = claim.id === undefined ? await entriesIn(claim.entry) : [];
    // Zipping a folder puts that folder into the zip.
    const [only, other] = workAmong(entries);
    if (only && !other && isFolder(only) && !ownerAmongOthers(only)) entries = await entriesIn(only);
    const work = workAmong(entries);
    if (work.length === 0 || !work.every((one) => mayBePerson(ownerNameOf(one)) && ownerAmongOthers(one))) {
      shared.push({ ...claim, mayBeGroup: peopleAmong(entries).size > 1 });
      continue;
    }
    for (const entry of entries) {
      const owned = again(ownerAmongOthers(entry), entry, claim.entry.path);
      if (owned) shared.push(owned);
      else
        strays.push({
          path: entry.path,
          reason: isSystemFile(entry.name) ? 'a system file' : 'its name is that of no student',
        });
    }
  }
  return shared;
}

function whyStray(entry: Entry, results: readonly Entry[], { out }: Sorting): string | undefined {
  if (isSystemFile(entry.name)) return 'a system file';
  if (isFolder(entry) && resolve(entry.path) === out) return 'the folder for the results';
  const isResult = results.includes(entry) || (!platformOwner(entry.name) && holdsOnlyResults(entry));
  return isResult ? 'the results of an earlier run' : undefined;
}

/** Such as `workflow.json` and `execution-12.json`. `workflow (1).json` beside the first is another student's. */
function areOneStudents(entries: readonly Entry[]): boolean {
  const stems = entries
    .filter((entry) => isFolder(entry) || mayHoldWorkflow(entry.name))
    .map(({ name }) => stemOf(name));
  const kinds = new Set(stems.map((stem) => wordsOf(stem).join()));
  return (
    stems.length > 0 &&
    stems.every(isImpersonal) &&
    kinds.size === stems.length &&
    !entries.some(isFolderOrZip)
  );
}

function isFolderOrZip(entry: Entry): boolean {
  return isFolder(entry) || isZip(entry);
}

function isOneExport(entries: readonly Entry[]): boolean {
  return entries.length === 1 && !isFolderOrZip(entries[0]!);
}

function studentKey({ name, id, folder }: Claim): string {
  return JSON.stringify([name, id ?? [folder]]);
}

function studentsFrom(claims: readonly Claim[]): Student[] {
  const byStudent = groupBy(claims, studentKey);
  const namesakes = groupBy(byStudent.values(), ([first]) => first!.name);
  return [...byStudent.values()]
    .map((own): Student => {
      const { name, id, platform, folder } = own[0]!;
      const isAmbiguous = namesakes.get(name)!.length > 1;
      const label = isAmbiguous ? `${name} (${id ?? folder})` : name;
      return {
        name,
        id,
        platform,
        label,
        late: own.some(({ late }) => late) || undefined,
        mayBeGroup: own.some(({ mayBeGroup }) => mayBeGroup),
        entries: own.map(({ entry }) => entry),
      };
    })
    .sort((a, b) => inOrder(a.label, b.label));
}
