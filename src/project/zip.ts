import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type * as Yauzl from 'yauzl';
import { isFolder, type Entry, type File, type Folder } from './entry.ts';

/** Its message completes "not read: ". */
export class OverLimit extends Error {}

/** A zip inside another has to be held in memory. */
const MOST_INNER_MEGABYTES = 64;

export function isZip(entry: Entry): boolean {
  return !isFolder(entry) && /\.zip$/i.test(entry.name);
}

/** A zip as a folder. Only its list of entries is read, and nothing is ever unpacked to disk. */
export async function unzip(file: File, mostEntries: number): Promise<Folder> {
  const yauzl = await import('yauzl');
  const zip = await open(yauzl, file);
  if (zip.entryCount > mostEntries)
    throw new OverLimit(`it holds ${zip.entryCount} entries, and the limit is ${mostEntries}`);

  const root = new ZipFolder(file.name.replace(/\.zip$/i, ''), file.path);
  for await (const entry of zip.eachEntry()) {
    const steps = nameOf(yauzl, entry).normalize().split(/[/\\]/);
    const name = steps.pop()!;
    const folder = steps
      .filter((step) => !/^\.{0,2}$/.test(step))
      .reduce((outer, step) => outer.enter(step), root);
    if (name)
      folder.add(
        name,
        { size: entry.uncompressedSize, modified: entry.getLastModDate().getTime() },
        reading(zip, Object.assign(new yauzl.Entry(), placeOf(entry))),
      );
  }
  return root;
}

/** Names are left undecoded, so that one odd name does not cost the whole zip. */
const OPTIONS = { autoClose: false, decodeStrings: false, lazyEntries: true };

async function open(yauzl: typeof Yauzl, file: File): Promise<Yauzl.ZipFile> {
  if (!file.onDisk && file.size > MOST_INNER_MEGABYTES * 2 ** 20)
    throw new OverLimit(`it is a zip of over ${MOST_INNER_MEGABYTES} MB inside another`);
  const opening = file.onDisk
    ? yauzl.fromRandomAccessReaderPromise(readerOf(yauzl, file.onDisk), file.size, OPTIONS)
    : yauzl.fromBufferPromise(await file.read(), OPTIONS);
  return opening.catch(() => {
    throw new Error('it is not a zip archive, or it was cut short');
  });
}

const CHUNK = 64 * 1024;

/** Opens the file for each read, so that thousands of zips need no open file between them. */
function readerOf(yauzl: typeof Yauzl, place: Buffer): Yauzl.RandomAccessReader {
  function* chunks(start: number, end: number): Generator<Buffer> {
    for (let at = start; at < end; at += CHUNK) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK, end - at));
      const descriptor = openSync(place, 'r');
      let length: number;
      try {
        length = readSync(descriptor, chunk, 0, chunk.length, at);
      } finally {
        closeSync(descriptor);
      }
      yield chunk.subarray(0, length);
    }
  }
  return new (class extends yauzl.RandomAccessReader {
    override _readStreamForRange(start: number, end: number): Readable {
      return Readable.from(chunks(start, end), { objectMode: false });
    }
  })();
}

const UTF8_FLAG = 0x800;

/** macOS writes UTF-8 without saying so. */
function nameOf(
  yauzl: typeof Yauzl,
  { generalPurposeBitFlag, fileNameRaw, extraFields }: Yauzl.Entry,
): string {
  const flags = isUtf8(fileNameRaw) ? UTF8_FLAG : generalPurposeBitFlag;
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
}

/** All that it takes to read an entry. The rest of one holds on to several kilobytes of buffers. */
function placeOf(entry: Yauzl.Entry): Partial<Yauzl.Entry> {
  const {
    relativeOffsetOfLocalHeader,
    compressedSize,
    uncompressedSize,
    compressionMethod,
    generalPurposeBitFlag,
  } = entry;
  return {
    relativeOffsetOfLocalHeader,
    compressedSize,
    uncompressedSize,
    compressionMethod,
    generalPurposeBitFlag,
  };
}

/** The stream fails as soon as it gives more than the entry's stated size, so a limit on that size holds. */
function reading(zip: Yauzl.ZipFile, entry: Yauzl.Entry): File['read'] {
  return async () => {
    if (entry.isEncrypted()) throw new Error('it is protected by a password');
    return buffer(await zip.openReadStreamPromise(entry));
  };
}

class ZipFolder implements Folder {
  readonly name: string;
  readonly path: string;
  readonly #folders = new Map<string, ZipFolder>();
  readonly #files: File[] = [];

  constructor(name: string, path: string) {
    this.name = name;
    this.path = path;
  }

  list(): Entry[] {
    return [...this.#folders.values(), ...this.#files];
  }

  enter(name: string): ZipFolder {
    if (!this.#folders.has(name)) this.#folders.set(name, new ZipFolder(name, `${this.path}/${name}`));
    return this.#folders.get(name)!;
  }

  add(name: string, facts: Pick<File, 'size' | 'modified'>, read: File['read']): void {
    this.#files.push({ name, path: `${this.path}/${name}`, ...facts, read });
  }
}
