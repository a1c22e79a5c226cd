import { distance } from 'fastest-levenshtein';

const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Longer names are no slips of the keyboard, and comparing them is slow. */
const LONGEST = 100;

/** The one of some names that a wrong name is a slip for: another case or spacing, a few letters off, or a part of it. */
export function likelyMeant(wrong: string, names: readonly string[]): string | undefined {
  const typed = plain(wrong);
  if (!typed || typed.length > LONGEST) return undefined;
  let best: string | undefined;
  let least = Math.max(1, Math.floor(typed.length / 4)) + 1;
  for (const name of names) {
    const slips = name.length > LONGEST ? Infinity : slipsBetween(typed, plain(name));
    if (slips < least) [best, least] = [name, slips];
  }
  const holders = typed.length > 2 ? names.filter((name) => plain(name).includes(typed)) : [];
  return best ?? (holders.length === 1 ? holders[0] : undefined);
}

/** Two neighbouring letters that are swapped are one slip, though the distance counts two. */
function slipsBetween(typed: string, name: string): number {
  const slips = distance(typed, name);
  if (slips !== 2 || typed.length !== name.length) return slips;
  const at = typed.split('').findIndex((letter, index) => letter !== name[index]);
  return typed[at] === name[at + 1] && typed[at + 1] === name[at] ? 1 : 2;
}
