// Tells the files that an earlier run left under `--out`, untouched, from those that hold someone's work.
import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../common/user-error.ts';
import { isSystemFile } from '../../grade/uploads/names.ts';
import { RESULTS } from '../../grade/uploads/results.ts';

/** Lists each file of the results with its digest, as `sha256sum` does. */
export const CHECKSUMS = '.flowlatch-checksums';

export function checksumsOf(folder: string): string {
  return resultsIn(folder)
    .map((path) => `${checksumLine(folder, path)}\n`)
    .join('');
}

/** The paths of the earlier results. It throws if one of them was edited, or is not ours. */
export function replaceableResultsIn(folder: string): string[] {
  const list = join(folder, CHECKSUMS);
  const written = new Set(existsSync(list) ? readFileSync(list, 'utf8').split('\n') : []);
  const paths = resultsIn(folder);
  const kept = paths.find(
    (path) => !statSync(join(folder, path)).isFile() || !written.has(checksumLine(folder, path)),
  );
  if (kept === undefined) return paths;
  const hint =
    kept === RESULTS.gradebook && existsSync(join(folder, RESULTS.decisions))
      ? `. Your decisions go in ${RESULTS.decisions}`
      : '';
  throw new UserError(
    `the results would replace ${join(folder, kept)}, which may hold your own work: give --out another folder, or move that file away${hint}`,
  );
}

export function resultsIn(folder: string): string[] {
  const feedback = join(folder, RESULTS.feedback);
  const inside = existsSync(feedback) ? readdirSync(feedback).filter((name) => !isSystemFile(name)) : [];
  return [
    ...[RESULTS.gradebook, RESULTS.report, RESULTS.gradescope, RESULTS.upload, RESULTS.feedbackZip].filter(
      (name) => existsSync(join(folder, name)),
    ),
    ...inside.map((name) => `${RESULTS.feedback}/${name}`),
  ];
}

function checksumLine(folder: string, path: string): string {
  const hash = createHash('sha256');
  forEachChunk(join(folder, path), (chunk) => hash.update(chunk));
  return `${hash.digest('hex')}  ${path.normalize()}`;
}

const buffer = Buffer.allocUnsafe(2 ** 20);

/** Through one buffer, since a stream's chunks would pile up to the size of a report before they are freed. */
export function forEachChunk(path: string, take: (chunk: Buffer) => void): void {
  const descriptor = openSync(path, 'r');
  try {
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer))
      take(buffer.subarray(0, length));
  } finally {
    closeSync(descriptor);
  }
}
