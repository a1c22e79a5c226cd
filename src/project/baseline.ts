import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { groupBy } from '../common/group-by.ts';
import { identityText } from '../lint/baseline.ts';
import type { FileResult } from '../lint/finding.ts';
import type { Baseline } from '../lint/schemas.ts';
import { validateBaseline } from '../lint/validators.generated.ts';
import { isArchive } from './files.ts';
import { pathFrom } from './folders.ts';
import { readStored, writeList } from './stored.ts';

export const BASELINE_FILE = 'flowlatch.baseline.json';

type Entry = Baseline['findings'][number];

/** The findings that a team already has, by file. Files are named from the folder of the baseline. */
export interface BaselineFile {
  readonly path: string;
  readonly entries: Map<string, Entry[]>;
}

export function readBaseline(path: string): BaselineFile {
  const { findings } = readStored(path, validateBaseline) as Baseline;
  return { path, entries: groupBy(findings, ({ file }) => file) };
}

export function entriesFor({ path, entries }: BaselineFile, exportPath: string): Entry[] {
  return (entries.size > 0 && entries.get(pathFrom(dirname(path), exportPath))) || [];
}

/** Replaces what the baseline has for one file. */
export function record(baseline: BaselineFile, { path, findings }: FileResult): void {
  const file = pathFrom(dirname(baseline.path), path);
  const entries = findings.map(({ workflow, rule, node, mark, digest }) => ({
    file,
    workflow,
    rule,
    node,
    mark,
    digest,
  }));
  baseline.entries.set(file, entries);
}

/** Drops the files that are gone. */
export function writeBaseline({ path, entries }: BaselineFile): void {
  const files = [...entries.keys()].filter((file) => isStillThere(resolve(dirname(path), file))).sort();
  const lines = files
    .flatMap((file) => entries.get(file)!.toSorted((a, b) => (identityText(a) < identityText(b) ? -1 : 1)))
    .map((entry) => JSON.stringify(entry));
  writeList(path, 'findings', lines);
}

/** A file in an archive counts for as long as the archive is there. */
function isStillThere(path: string): boolean {
  let outer = path;
  while (!existsSync(outer) && outer !== dirname(outer)) outer = dirname(outer);
  return outer === path || (isArchive(outer) && statSync(outer).isFile());
}

/** How many entries go on hiding their finding whatever becomes of its node, since they have no digest. */
export function countWithoutDigest({ entries }: BaselineFile): number {
  return [...entries.values()].flat().filter(({ node, digest }) => node !== null && !digest).length;
}
