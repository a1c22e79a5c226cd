import {
  chmodSync,
  createReadStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import type { Json } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { MOST_BYTES, TOO_LARGE } from '../export/limits.ts';
import { positionsIn } from '../export/locate.ts';
import { IS_A_LINK, parseOne, type Flaw } from '../export/parse.ts';
import { decode, readExport, workflowsIn, type Export } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';

/** The cause of a failed file operation in words, such as "no such file or directory". */
export function causeOf(error: unknown): string {
  const { errno, code, message } = error as NodeJS.ErrnoException;
  if (code === 'EISDIR') return 'it is a folder, and a file is needed';
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** What people give in place of an export. */
const MISTAKEN = [
  {
    form: /\.[cm]?ts$/,
    cause: 'it is a template: run `flowlatch build`, and give the export that it writes',
  },
  {
    form: /^https?:\/\//,
    cause: IS_A_LINK,
  },
];

/** The bytes of a file, or of stdin for `-`. */
export async function readBytes(path: string): Promise<Uint8Array> {
  if (path === '-') return readStream(process.stdin);
  const mistake = MISTAKEN.find(({ form }) => form.test(path));
  if (mistake) throw new Error(mistake.cause);
  // A pipe or a device has no size, and may never end.
  return statWithinLimit(path).isFile() ? readFileSync(path) : readStream(createReadStream(path));
}

/** The text of one of the project's own files. */
export function readText(path: string): string {
  try {
    statWithinLimit(path);
    return decode(readFileSync(path));
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${causeOf(error)}`);
  }
}

function statWithinLimit(path: string): Stats {
  const stats = statSync(path);
  if (stats.size > MOST_BYTES) throw new Error(TOO_LARGE);
  return stats;
}

async function readStream(stream: AsyncIterable<Buffer>): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MOST_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Like `readBytes`, for a command that cannot go on without the file. */
export async function readInput(path: string): Promise<Uint8Array> {
  return readBytes(path).catch((error: unknown) => {
    throw new UserError(`cannot read ${path}: ${causeOf(error)}`);
  });
}

/** Reads a file that must hold exactly one workflow. */
export async function readWorkflow(
  path: string,
): Promise<{ bytes: Uint8Array; read: Export; workflow: Workflow }> {
  const bytes = await readInput(path);
  const read = readExport(bytes);
  if (read.fault)
    throw unreadable(path, read.text, read.encodedIn ? { cause: read.fault.cause } : read.fault);
  const workflows = workflowsIn(read);
  if (workflows.length > 1)
    throw new UserError(`${path} holds ${workflows.length} workflows: give a file with one`);
  return { bytes, read, workflow: workflows[0]! };
}

/** The one JSON value in the text of a file. */
export function jsonIn(path: string, text: string): Json {
  const parsed = parseOne(text);
  if ('cause' in parsed) throw unreadable(path, text, parsed);
  return parsed.json;
}

export function unreadable(path: string, text: string, { cause, offset }: Flaw): UserError {
  return new UserError(`cannot read ${placeText(path, text, offset)}: ${cause}`);
}

export function placeText(path: string, text: string, offset: number | undefined): string {
  if (offset === undefined) return path;
  const { line, column } = positionsIn(text)(offset);
  return `${path}:${line}:${column}`;
}

export interface FoundFile {
  readonly path: string;
  /** It was found in a folder, and not asked for by name. */
  readonly inFolder: boolean;
}

/** The folders that tools make. */
export function isToolFolder(name: string): boolean {
  return ['.git', 'node_modules', '__MACOSX'].includes(name);
}

/** Those, and hidden files and folders. */
export function isPassedOver(name: string): boolean {
  return name.startsWith('.') || isToolFolder(name);
}

/** A zip, or a package that n8n exported. */
export function isArchive(path: string): boolean {
  return /\.(?:zip|n8np)$/i.test(path);
}

/**
 * The named files, and the files in the named folders whose names match. A path that cannot be listed is kept.
 * `withHidden` gives hidden files too, and hidden folders as a whole.
 */
export function* findFiles(
  paths: readonly string[],
  wanted: RegExp,
  withHidden = false,
  inFolder = false,
  seen = new Set<string>(),
): Generator<FoundFile> {
  for (const path of new Set(paths)) {
    let entries;
    try {
      entries = path === '-' ? undefined : readdirSync(path, { withFileTypes: true });
    } catch (error) {
      const isFile = ['ENOTDIR', 'ENOENT'].includes((error as NodeJS.ErrnoException).code!);
      if (inFolder && isFile && (!wanted.test(path) || isEndless(path))) continue;
    }
    if (!entries) {
      yield { path, inFolder };
      continue;
    }
    // A link can lead back to a folder above it.
    const real = realpathSync(path);
    if (seen.has(real)) continue;
    seen.add(real);
    for (const entry of entries
      .filter(
        (one) => !isPassedOver(one.name) || (withHidden && !isToolFolder(one.name) && !one.isSymbolicLink()),
      )
      .sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const inner = join(path, entry.name);
      if (entry.isDirectory() && isPassedOver(entry.name)) yield { path: inner, inFolder: true };
      else if (entry.isDirectory() || entry.isSymbolicLink())
        yield* findFiles([inner], wanted, withHidden, true, seen);
      else if (entry.isFile() && wanted.test(entry.name)) yield { path: inner, inFolder: true };
    }
  }
}

/** A link in someone's folder can lead to a pipe or a terminal, where reading would wait for ever. */
function isEndless(path: string): boolean {
  return existsSync(path) && !statSync(path).isFile();
}

/** Writes a whole file or leaves the old one, whatever stops it. It keeps an existing file's link and mode. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  let draft: string | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const existing = statSync(path, { throwIfNoEntry: false });
    // A rename would put a file in the place of a device or a pipe, such as /dev/stdout.
    if (existing && !existing.isFile()) return writeFileSync(path, content);
    const target = existing ? realpathSync(path) : path;
    draft = join(dirname(target), `.${basename(target).slice(0, 60)}.${process.pid}.tmp`);
    writeFileSync(draft, content, { mode: existing?.mode });
    if (existing) chmodSync(draft, existing.mode);
    renameSync(draft, target);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    throw new UserError(`cannot write ${path}: ${causeOf(error)}`);
  }
}
