import { createHash } from 'node:crypto';
import { isFolder, type Entry } from '../../project/entry.ts';
import { LIMITS } from './limits.ts';
import { isSystemFile } from './names.ts';
import { holdsOnlyResults } from './results.ts';
import type { Student } from './students.ts';

/** Stands for one student with one set of files, wherever they lie and however they were downloaded. */
export async function fingerprintOf({ id, name, entries }: Student): Promise<string> {
  const digests: string[] = [];
  const queue: Entry[] = [...entries];
  let room: number = LIMITS.upload;
  for (const [at, entry] of queue.entries()) {
    if (at >= LIMITS.entries) break;
    if (isSystemFile(entry.name) || holdsOnlyResults(entry)) continue;
    try {
      if (isFolder(entry)) queue.push(...entry.list().slice(0, LIMITS.entries));
      else if (entry.size > LIMITS.file || (room -= entry.size) < 0) digests.push(`${entry.size}`);
      else digests.push(digestOf(await entry.read()));
    } catch {
      digests.push(entry.name);
    }
  }
  // The letter keeps a spreadsheet from taking it for a number.
  return `w${digestOf(JSON.stringify([id ?? name, digests.sort()])).slice(0, 16)}`;
}

function digestOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}
