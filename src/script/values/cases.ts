import { both, either, NO_EVIDENCE, type Evidence } from './evidence.ts';

export type Kind = 'undefined' | 'null' | 'boolean' | 'number' | 'string' | 'array' | 'object' | 'any';

/** One thing that a value can be, with what is known whenever it is that. */
export interface Case {
  readonly kind: Kind;
  /** A boolean always has one, and a string where it is known. */
  readonly constant: string | boolean | undefined;
  /** The range of a number. */
  readonly min: number;
  readonly max: number;
  readonly evidence: Evidence;
}

export type Cases = readonly Case[];

export function caseOf(kind: Kind, constant?: string | boolean, evidence = NO_EVIDENCE): Case {
  return { kind, constant, min: -Infinity, max: Infinity, evidence };
}

export function rangeCase(min: number, max: number, evidence = NO_EVIDENCE): Case {
  return { kind: 'number', constant: undefined, min, max, evidence };
}

function withEvidence({ kind, constant, min, max }: Case, evidence: Evidence): Case {
  return { kind, constant, min, max, evidence };
}

export function casesGiven(cases: Cases, evidence: Evidence): Cases {
  if (evidence.length === 0) return cases;
  return cases.map((one) => withEvidence(one, both(one.evidence, evidence)));
}

/** What holds whichever of the cases it is. Undefined where there is none. */
export function evidenceOf(cases: Cases): Evidence | undefined {
  let evidence: Evidence | undefined;
  for (const one of cases) evidence = evidence ? either(evidence, one.evidence) : one.evidence;
  return evidence;
}

function indexOf(cases: Cases, { kind, constant, min, max }: Case): number {
  for (let at = 0; at < cases.length; at++) {
    const other = cases[at]!;
    if (other.kind === kind && other.constant === constant && other.min === min && other.max === max)
      return at;
  }
  return -1;
}

const MOST_CASES = 24;

export function joinCases(a: Cases, b: Cases): Cases {
  if (a === b || b.length === 0) return a;
  if (a.length === 0) return b;
  let all: Case[] | undefined;
  for (const one of b) {
    const at = indexOf(all ?? a, one);
    const known = (all ?? a)[at];
    if (!known) (all ??= a.slice()).push(one);
    else if (known.evidence !== one.evidence) {
      const evidence = either(known.evidence, one.evidence);
      if (evidence !== known.evidence) (all ??= a.slice())[at] = withEvidence(known, evidence);
    }
  }
  return !all ? a : all.length > MOST_CASES ? widened(all) : all;
}

/** The same kinds, without the constants of strings and the ranges of numbers. */
export function widened(cases: Cases): Cases {
  let all: Cases = [];
  for (const one of cases) {
    const isDetailed = one.kind === 'string' || one.kind === 'number';
    all = joinCases(all, [isDetailed ? caseOf(one.kind, undefined, one.evidence) : one]);
  }
  return all;
}

export function isSameCases(a: Cases, b: Cases): boolean {
  return a === b || (joinCases(a, b) === a && joinCases(b, a) === b);
}

/** Undefined where the case leaves it open. */
export function isTruthy({ kind, constant, min, max }: Case): boolean | undefined {
  if (constant !== undefined) return !!constant;
  if (kind === 'number') return min > 0 || max < 0 ? true : min === max ? false : undefined;
  return kind === 'string' || kind === 'any' ? undefined : !isNullish(kind);
}

export function isNullish(kind: Kind): boolean {
  return kind === 'undefined' || kind === 'null';
}
