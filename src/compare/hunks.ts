import { diffWordsWithSpace } from 'diff';

/** `text` takes the place of the characters from `start` up to `end`. */
export interface Hunk {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The time of a diff grows with the square of its changes. Past this, a text counts as rewritten. */
const MOST_CHANGED_WORDS = 2000;

/** The runs of words in which two texts differ, in order. */
export function hunksBetween(before: string, after: string): Hunk[] {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_CHANGED_WORDS });
  if (!parts) return [{ start: 0, end: before.length, text: after }];
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const { start, text } = hunks.at(-1)?.end === at ? hunks.pop()! : { start: at, text: '' };
      hunks.push({ start, end, text: added ? text + value : text });
    }
    at = end;
  }
  return hunks;
}

/** The hunks may come in any order, and must not overlap. */
export function withHunks(text: string, hunks: readonly Hunk[]): string {
  return hunks
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((rest, hunk) => rest.slice(0, hunk.start) + hunk.text + rest.slice(hunk.end), text);
}
