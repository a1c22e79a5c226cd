import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { MOST_BYTES } from '../export/limits.ts';
import { looksLikeWorkflow } from '../export/parse.ts';
import { decode, readExport, workflowsIn } from '../export/read.ts';
import { findFiles, isArchive, isPassedOver } from './files.ts';

/**
 * What to do with a file that was found, and not named: check it, open it as an archive, or say that it may hold a
 * workflow and was not checked. Undefined for a file that has nothing to do with n8n.
 */
export type FileKind = 'export' | 'archive' | 'unchecked' | undefined;

const TEXT_FILE = /\.(?:ndjson|jsonl|txt)$/i;
const OTHER_ARCHIVE = /\.(?:tar|tgz|gz|bz2|xz|7z|rar)$/i;

/** The offline page, and the package that `init` puts in a project. */
const OURS = /(?:^|[\\/])flowlatch[^\\/]*\.(?:tgz|html)$/;

/** A saved web page can be this large. A larger file is data of another kind. */
const SNIFFED_BYTES = 2 ** 24;

/** `start` gives at most so many of the file's first bytes. A usual `.json` file is not read here. */
export function kindOf(path: string, start = (most: number) => startOfFile(path, most)): FileKind {
  const isHidden = isPassedOver(basename(path));
  if (!isHidden && /\.json$/i.test(path)) return 'export';
  if (!isHidden && isArchive(path)) return 'archive';
  if (OURS.test(path)) return undefined;
  if (!isHidden && OTHER_ARCHIVE.test(path)) return 'unchecked';
  const isText = !isHidden && TEXT_FILE.test(path);
  try {
    if (isText) return concernsN8n(decode(start(MOST_BYTES))) ? 'export' : undefined;
    const isBinary = decode(start(2 ** 12)).includes('\0');
    return kindOfOther(path, decode(start(isBinary ? 2 ** 18 : SNIFFED_BYTES)));
  } catch {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return isText ? 'export' : undefined;
    if (isHidden) return holdsExports(path) ? 'unchecked' : undefined;
    // A folder that cannot be listed may hold anything, and reading it gives the error that says so.
    return 'export';
  }
}

function kindOfOther(path: string, text: string): FileKind {
  // A template's export is what is checked.
  if (/\.[cm]?ts$/.test(path) && /['"]flowlatch['"]/.test(text)) return undefined;
  // A page can hold one as part of an address, with %22 for each quote.
  if (looksLikeWorkflow(text.replaceAll(/%(?:22|3A|20)/g, ' '))) return 'unchecked';
  // Such as decrypted credentials, which are an error under any name.
  return /^\s*[[{]/.test(text) && concernsN8n(text) ? 'export' : undefined;
}

function holdsExports(folder: string): boolean {
  return [...findFiles([folder], /\.json$/i)].some(({ path }) => {
    try {
      return concernsN8n(decode(startOfFile(path, SNIFFED_BYTES)));
    } catch {
      return false;
    }
  });
}

function concernsN8n(text: string): boolean {
  if (looksLikeWorkflow(text)) return true;
  // A log of another kind is not worth parsing.
  if (!/"(?:nodes|data)\\?"/.test(text)) return false;
  const read = readExport(text);
  return workflowsIn(read).length > 0 || !!read.fault?.mustBeReported;
}

function startOfFile(path: string, most: number): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.min(most, statSync(path).size));
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}
