import type { Source } from './taint.ts';

/** A test of the content held: it equals something, has some type, or is in some list. */
export const MATCHED = 1;
/** A test of what it says did not hold. That is a decision, and no fault. */
export const DIFFERED = 2;
/** It did not have the form that a test asked for, or did not parse. */
export const MISFIT = 4;
/** It is one of a fixed set of values, or fits a pattern. */
export const PINNED = 8;
/** A person said yes, or no. */
export const YES = 16;
export const NO = 32;

/** How the tests of one source came out, as a sum of the flags above. */
export interface Tested {
  readonly source: Source;
  readonly flags: number;
}

/** What holds on every way to some point of a script, or on every way to some value. */
export type Evidence = readonly Tested[];

export const NO_EVIDENCE: Evidence = [];

export function flagsFor(evidence: Evidence, source: Source): number {
  for (const tested of evidence) if (tested.source === source) return tested.flags;
  return 0;
}

/** The evidence after one step and then another. */
export function both(a: Evidence, b: Evidence): Evidence {
  if (a === b || b.length === 0) return a;
  if (a.length === 0) return b;
  let all = a;
  for (const { source, flags } of b) {
    const known = flagsFor(all, source);
    if ((known | flags) === known || all.length > MOST_SOURCES) continue;
    all = [...all.filter((tested) => tested.source !== source), { source, flags: known | flags }];
  }
  return all;
}

const MOST_SOURCES = 32;

/** The evidence where two ways meet. */
export function either(a: Evidence, b: Evidence): Evidence {
  if (a === b || a.length === 0) return a;
  if (b.length === 0) return b;
  if (a.every(({ source, flags }) => (flags & flagsFor(b, source)) === flags)) return a;
  return a
    .map(({ source, flags }) => ({ source, flags: flags & flagsFor(b, source) }))
    .filter(({ flags }) => flags !== 0);
}
