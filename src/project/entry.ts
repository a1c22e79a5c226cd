import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';

/** Something on disk or in a zip. Nothing is read until it is asked for, so a class costs only its names. */
export type Entry = File | Folder;

interface Named {
  /** In composed form, since macOS writes an accent as a character of its own. */
  readonly name: string;
  /** For people to read. It goes on through zips as through folders. */
  readonly path: string;
}

export interface File extends Named {
  readonly size: number;
  /** When it was last changed, in milliseconds since 1970. */
  readonly modified?: number;
  /** Undefined inside a zip. */
  readonly onDisk?: Buffer;
  read(): Promise<Buffer>;
}

export interface Folder extends Named {
  list(): Entry[];
}

export function isFolder(entry: Entry): entry is Folder {
  return 'list' in entry;
}

export function entryAt(path: string): Entry {
  return diskEntry(Buffer.from(path), basename(resolve(path)).normalize(), path);
}

/** The place is kept as bytes, because `unzip` leaves the names from an old Windows zip in a code page. */
function diskEntry(place: Buffer, name: string, path: string): Entry {
  const stats = statSync(place);
  if (stats.isDirectory()) return { name, path, list: () => listing(place, path) };
  // Reading a pipe or a device may never end.
  if (!stats.isFile()) throw new Error('it is not a regular file');
  return {
    name,
    path,
    size: stats.size,
    modified: stats.mtimeMs,
    onDisk: place,
    read: async () => readFileSync(place),
  };
}

function listing(folder: Buffer, folderPath: string): Entry[] {
  return readdirSync(folder, 'buffer').map((bytes) => {
    const name = bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1').normalize();
    const path = join(folderPath, name);
    try {
      return diskEntry(Buffer.concat([folder, Buffer.from(sep), bytes]), name, path);
    } catch (error) {
      return { name, path, size: 0, read: () => Promise.reject(error) };
    }
  });
}
