import { gunzipSync } from 'node:zlib';
import { LIMITS, MOST_BYTES } from '../export/limits.ts';
import { entryAt, isFolder, type Entry, type File } from './entry.ts';
import { causeOf, isArchive, isPassedOver, isToolFolder } from './files.ts';
import { isZip, unzip } from './zip.ts';

/** A file in an archive, or why it or the archive cannot be read. Its path goes on from the archive's. */
export type Member = { readonly path: string } & (
  { readonly bytes: Uint8Array } | { readonly error: string }
);

const MOST_ENTRIES = 100_000;
const DEEPEST = 4;
const TOO_LARGE = `it unpacks to over the limit of ${LIMITS.megabytes} MB`;
const TOO_MANY = `it holds over the limit of ${MOST_ENTRIES} files`;

/** The files in a zip or an n8n package, and in the archives inside it. Nothing is unpacked to disk. */
export async function* membersOf(path: string): AsyncGenerator<Member> {
  const left = { bytes: MOST_BYTES, entries: MOST_ENTRIES };
  const isOverLimit = (): boolean => left.bytes < 0 || left.entries < 0;

  async function* walk(entry: Entry, depth: number): AsyncGenerator<Member> {
    try {
      let inner: Entry[];
      if (isFolder(entry)) inner = entry.list();
      else {
        if (depth > 0 || !isZip(entry)) left.bytes -= entry.size;
        if (left.bytes < 0) throw new Error(TOO_LARGE);
        // macOS adds a hidden `._a.zip` for each `a.zip`, which is no archive.
        if (!isArchive(entry.name) || (depth > 0 && isPassedOver(entry.name)))
          return yield { path: entry.path, bytes: await entry.read() };
        if (depth++ >= DEEPEST) throw new Error(`it is more than ${DEEPEST} archives deep`);
        inner = isZip(entry) ? (await unzip(entry, MOST_ENTRIES)).list() : await unpackPackage(entry, left);
      }
      if ((left.entries -= inner.length) < 0) throw new Error(TOO_MANY);
      for (const one of inner.sort((a, b) => (a.path < b.path ? -1 : 1)))
        if (!(isFolder(one) && isToolFolder(one.name))) yield* walk(one, depth);
    } catch (error) {
      if (isOverLimit()) throw error;
      yield { path: entry.path, error: causeOf(error) };
    }
  }

  try {
    yield* walk(entryAt(path), 0);
  } catch (error) {
    yield { path, error: causeOf(error) };
  }
}

/** An `.n8np` is a gzipped tar. */
async function unpackPackage(file: File, left: { bytes: number }): Promise<File[]> {
  const { parseTar } = await import('nanotar');
  const damaged = new Error('it is not an n8n package, or it was cut short');
  const packed = await file.read();
  let tar: Buffer;
  try {
    tar = gunzipSync(packed, { maxOutputLength: Math.max(1, left.bytes) });
  } catch (error) {
    if (!(error instanceof RangeError)) throw damaged;
    left.bytes = -1;
    throw new Error(TOO_LARGE);
  }
  const filter = ({ size, type }: { size: number; type?: string }): boolean => {
    if (!(size >= 0 && size <= tar.length)) throw damaged;
    return type === 'file';
  };
  // nanotar reads the whole of a view's buffer, which Node shares between small views.
  const files = parseTar(new Uint8Array(tar), { filter }).flatMap(({ name, size, data = [] }) => {
    const steps = name.split('/').filter((step) => !/^\.{0,2}$/.test(step));
    if (steps.length === 0 || steps.slice(0, -1).some(isToolFolder)) return [];
    const path = [file.path, ...steps].join('/');
    return { name: steps.at(-1)!, path, size, read: async () => Buffer.from(data) };
  });
  // The files are counted as they are read. This is the rest: headers, padding and what is passed over.
  left.bytes -= tar.length - files.reduce((sum, { size }) => sum + size, 0);
  return files;
}
