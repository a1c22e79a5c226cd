import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { utf16fromString } from '@exodus/bytes/utf16.js';
import { decode, readExport, type ExportDocument } from '../workflow/export/read.ts';
import { UserError } from '../workflow/user-error.ts';
import { applyEdits } from '../workflow/script/edits.ts';
import { editsFor } from './edit.ts';
import { findProblems, type LintOptions } from './lint.ts';
import type { Change } from './rule.ts';

/** One repair can make another possible. Only a repair that does not end its problem needs more rounds than this. */
const MOST_ROUNDS = 10;

/** Makes the safe repairs, and keeps every other byte. A file that is not wholly readable stays as it is. */
export function fix(source: Uint8Array, options: LintOptions = {}): { bytes: Uint8Array; fixed: number } {
  const original = decode(source);
  let text = original;
  let fixed = 0;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { documents, fault } = readExport(text);
    const repairs = fault ? [] : documents.map((document) => repairsOf(document, options));
    const amount = repairs.flat().length;
    if (amount === 0) break;
    fixed += amount;
    const edits = documents.flatMap((document, at) => editsFor(text, document, repairs[at]!.flat()));
    text = applyEdits(text, edits);
  }
  if (fixed === 0) return { bytes: source, fixed };

  const encode = encoderFor(source);
  if (!encode(original).every((byte, at) => byte === source[at]))
    throw new UserError('it is not valid UTF-8, so a repair would damage it: download it from n8n again');
  return { bytes: encode(text), fixed };
}

/** The repairs that can be made together. One that touches what another changes waits for the next round. */
function repairsOf(document: ExportDocument, options: LintOptions): Change[][] {
  const changed = new Set<string>();
  const around = new Set<string>();
  return findProblems(document, options).flatMap(({ base, problem: { repair } }) => {
    if (!repair) return [];
    const changes = repair.map(({ path, value }) => ({ path: [...base, ...path], value }));
    const trails = changes.map(({ path }) => path.map((_, at) => JSON.stringify(path.slice(0, at + 1))));
    if (trails.some((trail) => around.has(trail.at(-1)!) || trail.some((step) => changed.has(step))))
      return [];
    for (const trail of trails) changed.add(trail.at(-1)!);
    for (const step of trails.flat()) around.add(step);
    return [changes];
  });
}

/** Writes text in the encoding of `source`, with its byte-order mark. */
function encoderFor(source: Uint8Array): (text: string) => Uint8Array {
  const encoding = getBOMEncoding(source);
  const mark = encoding ? '\uFEFF' : '';
  if (encoding === 'utf-16le') return (text) => utf16fromString(mark + text, 'uint8-le');
  if (encoding === 'utf-16be') return (text) => utf16fromString(mark + text, 'uint8-be');
  return (text) => new TextEncoder().encode(mark + text);
}
