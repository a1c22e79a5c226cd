// What `grade` writes, which a later run may find among the uploads.
import { isFolder, type Entry } from '../../project/entry.ts';
import { isSystemFile } from './names.ts';

export const RESULTS = {
  report: 'report.html',
  gradebook: 'gradebook.csv',
  gradescope: 'results.json',
  feedback: 'feedback',
  upload: 'upload.csv',
  feedbackZip: 'feedback.zip',
  decisions: 'decisions.csv',
} as const;

const NAMES: readonly string[] = Object.values(RESULTS);

/** Those of a folder's entries that are results. One such name alone may be a student's file. */
export function resultsAmong(entries: readonly Entry[]): Entry[] {
  const named = entries.filter(({ name }) => NAMES.includes(name));
  const has = (wanted: string): boolean => named.some(({ name }) => name === wanted);
  return has(RESULTS.feedback) && has(RESULTS.gradebook) ? named : [];
}

/** A folder that cannot be listed is left to be a student's, who is then told why. */
export function holdsOnlyResults(entry: Entry): boolean {
  try {
    const entries = isFolder(entry) ? entry.list().filter(({ name }) => !isSystemFile(name)) : [];
    return entries.length > 0 && resultsAmong(entries).length === entries.length;
  } catch {
    return false;
  }
}
