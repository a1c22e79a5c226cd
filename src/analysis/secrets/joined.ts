// A long key in code is often written as several strings, to keep the lines short.
import type { Hit } from './formats.ts';

/** Between two strings inside one word: a `+`, or for Python just a line break. */
const JOINT = /["'`](?<=[\w/+.:-].)(?:\s{0,80}\+|[ \t\\]{0,8}\r?\n)\s{0,80}["'`](?=[\w/+.:-])/g;

/** The secrets that `find` sees only once the strings are joined, with their places in the text as it is written. */
export function findAcrossStrings(text: string, find: (joined: string) => readonly Hit[]): Hit[] {
  /** For each joint, where it is in the joined text, and how much has been cut up to its end. */
  const cuts: { at: number; cut: number }[] = [];
  const joined = text.replace(JOINT, ({ length }, index: number) => {
    const before = cuts.at(-1)?.cut ?? 0;
    cuts.push({ at: index - before, cut: before + length });
    return '';
  });
  if (cuts.length === 0) return [];
  let passed = 0;
  /** The hits come in order, so one pass over the joints serves them all. */
  const cutBefore = (position: number): number => {
    while (passed < cuts.length && cuts[passed]!.at <= position) passed++;
    return cuts[passed - 1]?.cut ?? 0;
  };
  return find(joined).flatMap(({ kind, start, end }) => {
    const [first, last] = [cutBefore(start), cutBefore(end - 1)];
    return first === last ? [] : { kind, start: start + first, end: end + last };
  });
}
