import { groupBy } from '../common/group-by.ts';

/** Old things by the new things that they have become, and the other way round. */
export interface Pairs<T> {
  readonly successors: ReadonlyMap<T, T>;
  readonly predecessors: ReadonlyMap<T, T>;
}

/** One way to tell that an old thing and a new thing are the same. */
export interface Clue<T> {
  /** Things with equal keys are paired. Undefined where the clue says nothing about a thing. */
  key(item: T, soFar: Pairs<T>): readonly unknown[] | undefined;
  /** Several things with one key are paired in order. Otherwise they are left to a later clue. */
  readonly inOrder?: true;
  confirms?(old: T, current: T): boolean;
}

/** Tries each clue on what the earlier ones left unpaired. */
export function pairUp<T>(olds: readonly T[], news: readonly T[], clues: readonly Clue<T>[]): Pairs<T> {
  const pairs = { successors: new Map<T, T>(), predecessors: new Map<T, T>() };
  for (const clue of clues) {
    if (pairs.successors.size === Math.min(olds.length, news.length)) break;
    const unpaired = (items: readonly T[], paired: Map<T, T>): Map<string | undefined, T[]> =>
      groupBy(
        items.filter((item) => !paired.has(item)),
        (item) => JSON.stringify(clue.key(item, pairs)),
      );
    const candidates = unpaired(news, pairs.predecessors);
    candidates.delete(undefined);
    for (const [key, group] of unpaired(olds, pairs.successors)) {
      const others = candidates.get(key) ?? [];
      if (!clue.inOrder && (group.length > 1 || others.length > 1)) continue;
      for (const [at, old] of group.entries()) {
        const current = others[at];
        if (!current || clue.confirms?.(old, current) === false) continue;
        pairs.successors.set(old, current);
        pairs.predecessors.set(current, old);
      }
    }
  }
  return pairs;
}
