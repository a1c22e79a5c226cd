import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { UserError } from '../common/user-error.ts';
import { causeOf } from '../project/files.ts';
import { findInProject, leadsOut, pathFrom } from '../project/folders.ts';
import { readJson, writeList } from '../project/stored.ts';

export const RECORD_FILE = 'flowlatch.pushed.json';

const pushedSchema = z.object({
  /** The address, and after a `#` the environment's prefix. */
  instance: z.string(),
  file: z.string(),
  id: z.string(),
  /** A digest of each part as n8n stored it, to tell later edits by. */
  parts: z.array(z.tuple([z.string(), z.string()])),
  /** The credentials that the file named, as `credentialWishes` lists them. */
  wishes: z.array(z.string()),
  pinned: z.boolean(),
  /** The tags that came from the file. */
  tags: z.array(z.string()).optional(),
  /** The tables that the file named, as `tableWishes` lists them, if they are chosen in the editor. */
  manualTables: z.array(z.string()).optional(),
});

const recordSchema = z.object({ version: z.literal(1), pushed: z.array(pushedSchema) });

/** Which workflow a file became on an instance. Names cannot tell, since two workflows can share one. */
export type Pushed = z.infer<typeof pushedSchema>;

export interface RecordSlot {
  readonly last: Pushed | undefined;
  /** The entries whose files are gone. This file may be one of them, renamed. */
  readonly orphans: readonly Pushed[];
  checkWritable(): void;
  /** It takes the place of any other entry for the same workflow. */
  save(pushed: Omit<Pushed, 'instance' | 'file'>): void;
}

/** The entries of one environment in one record. */
export interface PushRecord {
  readonly entries: readonly Pushed[];
  /** Where an entry's export is, from the working folder. */
  pathOf(entry: Pushed): string;
  /** An export's `file`. */
  fileOf(exportPath: string): string;
  checkWritable(): void;
  /** Each takes the place of any other entry for the same file or workflow. */
  save(entries: readonly Omit<Pushed, 'instance'>[]): void;
}

/** The record that lists an export, or that would. */
export function recordNear(instance: string, exportPath: string): PushRecord {
  const folders = foldersFrom(nearestRealFolder(dirname(exportPath)));
  const listsExport = (path: string): boolean => {
    const file = pathFrom(dirname(path), exportPath);
    return read(path).some((entry) => entry.file === file && entry.instance === instance);
  };
  const path = recordsAround(folders).find(listsExport) ?? join(homeAmong(folders), RECORD_FILE);
  return {
    entries: read(path).filter((entry) => entry.instance === instance),
    pathOf: ({ file }) => relative('.', resolve(dirname(path), file)),
    fileOf: (exportPath) => pathFrom(dirname(path), exportPath),
    checkWritable() {
      try {
        accessSync(dirname(path), constants.W_OK);
      } catch (error) {
        throw new UserError(`cannot write ${path}: ${causeOf(error)}`);
      }
    },
    save(entries) {
      const [files, ids] = [new Set(entries.map(({ file }) => file)), new Set(entries.map(({ id }) => id))];
      const others = read(path).filter(
        (entry) => entry.instance !== instance || (!files.has(entry.file) && !ids.has(entry.id)),
      );
      const all = [...others, ...entries.map((entry) => pushedSchema.parse({ ...entry, instance }))];
      writeList(path, 'pushed', all.map((entry) => JSON.stringify(entry)).sort());
      parsed.delete(path);
    },
  };
}

export function recordFor(instance: string, exportPath: string): RecordSlot {
  const record = recordNear(instance, exportPath);
  const file = record.fileOf(exportPath);
  return {
    last: record.entries.find((entry) => entry.file === file),
    get orphans() {
      return record.entries.filter((entry) => !existsSync(record.pathOf(entry)));
    },
    checkWritable: () => record.checkWritable(),
    save: (pushed) => record.save([{ ...pushed, file }]),
  };
}

/** An export's entries for all environments. */
export function entriesOf(exportPath: string): Pushed[] {
  return recordsAround(foldersFrom(nearestRealFolder(dirname(exportPath)))).flatMap((path) =>
    read(path).filter(({ file }) => file === pathFrom(dirname(path), exportPath)),
  );
}

/** A record in the working folder can list an export that is elsewhere. */
function recordsAround(folders: readonly string[]): string[] {
  return [findInProject(RECORD_FILE) ?? [], ...folders.map((folder) => join(folder, RECORD_FILE))].flat();
}

/** `pull` asks before it has made the folder. */
function nearestRealFolder(folder: string): string {
  return existsSync(folder) ? realpathSync(folder) : nearestRealFolder(dirname(resolve(folder)));
}

/** A folder and those above it, as far as the root of its repository. */
function foldersFrom(folder: string): string[] {
  const isLast = dirname(folder) === folder || existsSync(join(folder, '.git'));
  return isLast ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

/** Which of an export's folders gets its first entry. A stray record above the export's project does not. */
function homeAmong(folders: readonly string[]): string {
  const holding = (name: string, among = folders): string | undefined =>
    among.find((folder) => existsSync(join(folder, name)));
  const isBelowHere = !leadsOut(pathFrom(process.cwd(), join(folders[0]!, RECORD_FILE)));
  const root = holding('.git') ?? holding('package.json') ?? (isBelowHere ? process.cwd() : folders[0]!);
  const project = folders.slice(0, folders.indexOf(root) + 1);
  return holding(RECORD_FILE, project) ?? holding('package.json', project) ?? root;
}

/** A thousand exports share a record, so it is parsed again only when it has been written. */
const parsed = new Map<string, { state: string; entries: Pushed[] }>();

function read(path: string): Pushed[] {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!stats) return [];
  const state = `${stats.ino} ${stats.size} ${stats.ctimeNs}`;
  if (parsed.get(path)?.state !== state) parsed.set(path, { state, entries: parse(path) });
  return parsed.get(path)!.entries;
}

function parse(path: string): Pushed[] {
  const { data, error } = recordSchema.safeParse(readJson(path).json);
  if (data) return data.pushed;
  throw new UserError(
    `${path} is damaged, or from a newer flowlatch. Restore it, or each workflow would be uploaded a second time.\n${z.prettifyError(error)}`,
  );
}
