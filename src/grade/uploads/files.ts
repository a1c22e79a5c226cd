import { causeOf } from '../../project/files.ts';
import { isFolder, type Entry, type File } from './entry.ts';
import { LIMITS, megabytes, OverLimit } from './limits.ts';
import { isPicture, isSystemFile } from './names.ts';
import { isZip, unzip } from './zip.ts';

export type Upload =
  | { readonly path: string; readonly kind: 'read'; readonly bytes: Uint8Array }
  | { readonly path: string; readonly kind: 'system' | 'picture' }
  | { readonly path: string; readonly kind: 'unreadable' | 'refused'; readonly reason: string };

/** Each of one student's files, through folders and zips. What is not opened is accounted for as a whole. */
export async function* uploadsIn(entries: readonly Entry[]): AsyncGenerator<Upload> {
  const queue = inNameOrder(entries).map((entry) => ({ entry, nesting: 0 }));
  let bytesLeft: number = LIMITS.upload;
  const spend = ({ size }: File): void => {
    if (size > bytesLeft)
      throw new OverLimit(`the upload unpacks to over the limit of ${megabytes(LIMITS.upload)}`);
    bytesLeft -= size;
  };
  const enter = (inner: readonly Entry[], nesting: number): void => {
    if (queue.length + inner.length > LIMITS.entries)
      throw new OverLimit(`the upload holds over the limit of ${LIMITS.entries} files and folders`);
    queue.push(...inNameOrder(inner).map((entry) => ({ entry, nesting })));
  };

  for (const { entry, nesting } of queue) {
    const { name, path } = entry;
    try {
      if (isSystemFile(name)) yield { path, kind: 'system' };
      else if (isFolder(entry)) enter(entry.list(), nesting);
      else if (isPicture(name)) yield { path, kind: 'picture' };
      else if (!isZip(entry)) {
        if (entry.size > LIMITS.file)
          throw new OverLimit(`it is over the limit of ${megabytes(LIMITS.file)}`);
        spend(entry);
        yield { path, kind: 'read', bytes: await entry.read() };
      } else {
        if (nesting >= LIMITS.nesting) throw new OverLimit(`it is more than ${LIMITS.nesting} zips deep`);
        if (!entry.onDisk) spend(entry);
        const inner = (await unzip(entry, LIMITS.entries)).list();
        if (inner.length === 0) throw new Error('it is an empty zip');
        enter(inner, nesting + 1);
      }
    } catch (error) {
      yield { path, kind: error instanceof OverLimit ? 'refused' : 'unreadable', reason: causeOf(error) };
    }
  }
}

function inNameOrder(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
