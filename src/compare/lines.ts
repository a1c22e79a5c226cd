import { diffArrays } from 'diff/lib/diff/array.js';
import type { Mask } from '../analysis/secrets/mask.ts';
import type { Line } from './comparison.ts';
import type { SameText } from './references.ts';

const CONTEXT = 2;

/** The search for the fewest edits is quadratic. Past this many, everything counts as replaced. */
const MOST_EDITS = 1000;

/** A stretch of two lists: the same in both, or what one has in place of the other's. Each side is a list of indexes. */
export interface Stretch {
  readonly same: boolean;
  readonly before: number[];
  readonly after: number[];
}

export function align<T>(
  before: readonly T[],
  after: readonly T[],
  same: (before: T, after: T) => boolean,
): Stretch[] {
  const [olds, news] = [[...before.keys()], [...after.keys()]];
  const comparator = (old: number, current: number): boolean => same(before[old]!, after[current]!);
  const edits = diffArrays(olds, news, { comparator, maxEditLength: MOST_EDITS });
  if (!edits) return [{ same: false, before: olds, after: news }];

  const stretches: Stretch[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of edits) {
    const isSame = !added && !removed;
    if (stretches.at(-1)?.same !== isSame) stretches.push({ same: isSame, before: [], after: [] });
    for (let left = count; left > 0; left--) {
      if (!added) stretches.at(-1)!.before.push(oldAt++);
      if (!removed) stretches.at(-1)!.after.push(newAt++);
    }
  }
  return stretches;
}

/** The lines that differ, and those just around them. They are compared as written, and returned masked. */
export function changedLines(
  before: string | undefined,
  after: string | undefined,
  same: SameText,
  mask: Mask,
): Line[] {
  const [olds, news] = [linesOf(before, mask), linesOf(after, mask)];
  const stretches = align(olds, news, (old, current) => same(old.written, current.written));
  return stretches.flatMap((stretch, index): Line[] => {
    if (!stretch.same) {
      return [
        ...stretch.before.map((at) => ({ text: olds[at]!.shown, before: at + 1 })),
        ...stretch.after.map((at) => ({ text: news[at]!.shown, after: at + 1 })),
      ];
    }
    const isNear = (_: Line, at: number, { length }: Line[]): boolean =>
      (index > 0 && at < CONTEXT) || (index < stretches.length - 1 && at >= length - CONTEXT);
    const lines: Line[] = stretch.after.map((at, nth) => ({
      text: news[at]!.shown,
      before: stretch.before[nth]! + 1,
      after: at + 1,
    }));
    return lines.filter(isNear);
  });
}

/** The whole text is masked before it is cut, since a secret can span lines. */
function linesOf(text: string | undefined, mask: Mask): { written: string; shown: string }[] {
  if (!text) return [];
  const masked = mask(text);
  let start = 0;
  return text.split('\n').map((line) => {
    const written = line.replace(/\r$/, '');
    const shown = masked.slice(start, start + written.length);
    start += line.length + 1;
    return { written, shown };
  });
}
