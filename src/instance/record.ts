import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { UserError } from '../common/user-error.ts';
import { findInProject, pathFrom, repositoryRoot } from '../project/folders.ts';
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
});

const recordSchema = z.object({ version: z.literal(1), pushed: z.array(pushedSchema) });

/** Which workflow a file became on an instance. Names cannot tell, since two workflows can share one. */
export type Pushed = z.infer<typeof pushedSchema>;

export interface RecordSlot {
  readonly last: Pushed | undefined;
  save(pushed: Omit<Pushed, 'instance' | 'file'>): void;
}

export function recordFor(instance: string, exportPath: string): RecordSlot {
  const path = findInProject(RECORD_FILE) ?? resolve(projectRoot(), RECORD_FILE);
  const file = pathFrom(dirname(path), exportPath);
  const isThis = (entry: Pushed): boolean => entry.instance === instance && entry.file === file;
  return {
    last: read(path).find(isThis),
    save(pushed) {
      const entries = [...read(path).filter((entry) => !isThis(entry)), { instance, file, ...pushed }];
      writeList(path, 'pushed', entries.map((entry) => JSON.stringify(entry)).sort());
    },
  };
}

/** A record that is begun in a subfolder would not be found from the others. */
function projectRoot(): string {
  const manifest = findInProject('package.json');
  return manifest ? dirname(manifest) : (repositoryRoot() ?? '.');
}

function read(path: string): Pushed[] {
  if (!existsSync(path)) return [];
  const { data, error } = recordSchema.safeParse(readJson(path).json);
  if (data) return data.pushed;
  throw new UserError(
    `${path} is damaged, or from a newer flowlatch. Restore it, or each workflow would be uploaded a second time.\n${z.prettifyError(error)}`,
  );
}
