import { mostValuesIn } from '../../export/limits.ts';
import { causeOf } from '../../project/files.ts';
import { isFolder, type Entry, type File } from '../../project/entry.ts';
import { LIMITS, megabytes } from './limits.ts';
import { isPicture, isSystemFile } from './names.ts';
import { holdsOnlyResults } from './results.ts';
import { isZip, OverLimit, unzip } from '../../project/zip.ts';

export type Upload =
  | { readonly path: string; readonly kind: 'read'; readonly bytes: Uint8Array }
  | { readonly path: string; readonly kind: 'system' | 'picture' }
  | { readonly path: string; readonly kind: 'unreadable' | 'refused'; readonly reason: string };

/** Each of one student's files, through folders and zips. What is not opened is accounted for as a whole. */
export async function* uploadsIn(entries: readonly Entry[]): AsyncGenerator<Upload> {
  const spend = allowance();
  const queue = inNameOrder(entries).map((entry) => ({ entry, nesting: 0 }));
  const enter = (inner: readonly Entry[], nesting: number): void => {
    spend('entries', inner.length);
    queue.push(...inNameOrder(inner).map((entry) => ({ entry, nesting })));
  };

  for (const { entry, nesting } of queue) {
    const { name, path } = entry;
    try {
      if (isSystemFile(name) || holdsOnlyResults(entry)) yield { path, kind: 'system' };
      else if (isFolder(entry)) enter(entry.list(), nesting);
      else if (isZip(entry)) enter(await entriesOfZip(entry, nesting, spend), nesting + 1);
      else if (isPicture(name)) yield { path, kind: 'picture' };
      else yield { path, kind: 'read', bytes: await bytesOf(entry, spend) };
    } catch (error) {
      yield { path, kind: error instanceof OverLimit ? 'refused' : 'unreadable', reason: causeOf(error) };
    }
  }
}

const EXCESS = {
  upload: `the upload unpacks to over the limit of ${megabytes(LIMITS.upload)}`,
  entries: `the upload holds over the limit of ${LIMITS.entries} files and folders`,
  values: `the upload holds over the limit of ${LIMITS.values} JSON values`,
};

type Spend = (limit: keyof typeof EXCESS, amount: number) => void;

function allowance(): Spend {
  const spent = { upload: 0, entries: 0, values: 0 };
  return (limit, amount) => {
    if (spent[limit] + amount > LIMITS[limit]) throw new OverLimit(EXCESS[limit]);
    spent[limit] += amount;
  };
}

async function entriesOfZip(file: File, nesting: number, spend: Spend): Promise<Entry[]> {
  if (nesting >= LIMITS.nesting) throw new OverLimit(`it is more than ${LIMITS.nesting} zips deep`);
  if (!file.onDisk) spend('upload', file.size);
  const entries = (await unzip(file, LIMITS.entries)).list();
  if (entries.length === 0) throw new Error('it is an empty zip');
  return entries;
}

async function bytesOf(file: File, spend: Spend): Promise<Buffer> {
  if (file.size > LIMITS.file) throw new OverLimit(`it is over the limit of ${megabytes(LIMITS.file)}`);
  spend('upload', file.size);
  const bytes = await file.read();
  spend('values', mostValuesIn(bytes, LIMITS.values));
  return bytes;
}

function inNameOrder(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
