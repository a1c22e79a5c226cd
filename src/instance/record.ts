import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { UserError } from '../common/user-error.ts';
import { causeOf } from '../project/files.ts';
import { findInProject, leadsOut, pathFrom } from '../project/folders.ts';
import { readJson, writeList } from '../project/stored.ts';

export const RECORD_FILE = 'flowlatch.pushed.json';

const pushedSchema = z.object({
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

export function recordFor(instance: string, exportPath: string): RecordSlot {
  const entriesIn = (path: string): Pushed[] => read(path).filter((entry) => entry.instance === instance);
  const lastIn = (path: string): Pushed | undefined =>
    entriesIn(path).find(({ file }) => file === pathFrom(dirname(path), exportPath));

  const folders = foldersFrom(realpathSync(dirname(exportPath)));
  // A record in the working folder can list an export that is elsewhere.
  const candidates = [
    findInProject(RECORD_FILE) ?? [],
    ...folders.map((folder) => join(folder, RECORD_FILE)),
  ].flat();
  const path = candidates.find(lastIn) ?? join(homeAmong(folders), RECORD_FILE);
  const file = pathFrom(dirname(path), exportPath);
  return {
    last: lastIn(path),
    orphans: entriesIn(path).filter((entry) => !existsSync(resolve(dirname(path), entry.file))),
    checkWritable() {
      try {
        accessSync(dirname(path), constants.W_OK);
      } catch (error) {
        throw new UserError(`cannot write ${path}: ${causeOf(error)}`);
      }
    },
    save(pushed) {
      const others = read(path).filter(
        (entry) => entry.instance !== instance || (entry.file !== file && entry.id !== pushed.id),
      );
      writeList(
        path,
        'pushed',
        [...others, { instance, file, ...pushed }].map((entry) => JSON.stringify(entry)).sort(),
      );
    },
  };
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

function read(path: string): Pushed[] {
  if (!existsSync(path)) return [];
  const { data, error } = recordSchema.safeParse(readJson(path).json);
  if (data) return data.pushed;
  throw new UserError(
    `${path} is damaged, or from a newer flowlatch. Restore it, or each workflow would be uploaded a second time.\n${z.prettifyError(error)}`,
  );
}
