// What a test shows about the values that it looks at. Scripts and branching nodes share these.
import { caseOf, isNullish, isTruthy, rangeCase, type Case, type Kind } from './cases.ts';
import {
  both,
  DIFFERED,
  either,
  MATCHED,
  MISFIT,
  NO,
  NO_EVIDENCE,
  PINNED,
  YES,
  type Evidence,
} from './evidence.ts';
import { isText, isUntrusted, type Taint } from './taint.ts';
import { constantIn, ELEMENT, fieldOf, valueOf, type Value } from './value.ts';

/** What is known when a test holds, and when it does not. Undefined for a way that it cannot come out. */
export interface Outcome {
  readonly yes: Evidence | undefined;
  readonly no: Evidence | undefined;
}

export const EITHER_WAY: Outcome = { yes: NO_EVIDENCE, no: NO_EVIDENCE };

export function not({ yes, no }: Outcome): Outcome {
  return { yes: no, no: yes };
}

const then = (a: Outcome['yes'], b: Outcome['yes']): Outcome['yes'] => a && b && both(a, b);
const orElse = (a: Outcome['yes'], b: Outcome['yes']): Outcome['yes'] => (a && b ? either(a, b) : (a ?? b));

export function and(a: Outcome, b: Outcome): Outcome {
  return { yes: then(a.yes, b.yes), no: orElse(a.no, then(a.yes, b.no)) };
}

export function or(a: Outcome, b: Outcome): Outcome {
  return not(and(not(a), not(b)));
}

export function asBoolean({ yes, no }: Outcome): Value {
  const cases: Case[] = [];
  if (yes) cases.push(caseOf('boolean', true, yes));
  if (no) cases.push(caseOf('boolean', false, no));
  return valueOf(cases);
}

/** Sorts a value's cases by a test. `holds` gives undefined for a case that can go either way. */
function byCase({ cases }: Value, holds: (one: Case) => boolean | undefined): Outcome {
  if (cases.length === 0) return EITHER_WAY;
  let yes: Evidence | undefined;
  let no: Evidence | undefined;
  for (const one of cases) {
    const result = holds(one);
    if (result !== false) yes = orElse(yes, one.evidence);
    if (result !== true) no = orElse(no, one.evidence);
  }
  return { yes, no };
}

/** The flags that a test sets on a source, when it holds and when it does not. */
type Flags = readonly [yes: number, no: number];

const DECISION: Flags = [MATCHED, DIFFERED];
const FORM: Flags = [MATCHED, MISFIT];

/** Adds what the test shows about the untrusted content of a value. */
function learning(
  outcome: Outcome,
  { taints }: Value,
  [yes, no]: Flags,
  counts: (taint: Taint) => boolean,
): Outcome {
  let result = outcome;
  for (const taint of taints) {
    const { source } = taint;
    if (!isUntrusted(source) || !counts(taint)) continue;
    const found = (flags: number): Evidence => {
      const ofField = flags & PINNED && isText(taint) ? [{ source, flags: PINNED }] : NO_EVIDENCE;
      if (source.origin !== 'reply') return ofField;
      return both([{ source: source.root, flags: flags & ~PINNED }], ofField);
    };
    result = { yes: then(result.yes, found(yes)), no: then(result.no, found(no)) };
  }
  return result;
}

/** That a reply came at all, or is a string, says nothing about its content. */
const isParsed = ({ form }: Taint): boolean => form === 'parsed' || form === 'figure';
const isNoPosition = ({ form }: Taint): boolean => form !== 'position';

/** A value that the workflow made on some way, such as an error text, speaks for that way and not for a reply. */
function isMadeByWorkflow({ cases }: Value): boolean {
  return cases.some(({ kind, evidence }) => kind !== 'any' && kind !== 'undefined' && evidence.length > 0);
}

function answering(outcome: Outcome, { taints }: Value, [yes, no]: Flags): Outcome {
  let result = outcome;
  for (const { source } of taints) {
    if (source.origin !== 'answer') continue;
    const found = (flags: number): Evidence => (flags ? [{ source, flags }] : NO_EVIDENCE);
    result = { yes: then(result.yes, found(yes)), no: then(result.no, found(no)) };
  }
  return result;
}

export function truthy(value: Value): Outcome {
  const outcome = byCase(value, isTruthy);
  return value.taints.length === 0 || isMadeByWorkflow(value)
    ? outcome
    : learning(outcome, value, DECISION, isParsed);
}

/** Whether the value is there. With `orEmpty`, an empty text or list counts as missing. */
export function present(value: Value, orEmpty = false): Outcome {
  const outcome = byCase(value, (one) => {
    if (one.kind === 'any' || isNullish(one.kind)) return one.kind === 'any' ? undefined : false;
    if (!orEmpty || one.kind === 'boolean' || one.kind === 'number') return true;
    return one.kind === 'string' ? isTruthy(one) : undefined;
  });
  return isMadeByWorkflow(value) ? outcome : learning(outcome, value, FORM, isParsed);
}

export function isOfKind(value: Value, kind: Kind): Outcome {
  const outcome = byCase(value, (one) => (one.kind === 'any' ? undefined : one.kind === kind));
  if (kind === 'undefined') return not(learning(not(outcome), value, FORM, isParsed));
  const pins = kind === 'number' || kind === 'boolean' ? PINNED : 0;
  // A check asks for a list as often as it refuses one.
  const flags: Flags = kind === 'array' ? DECISION : [MATCHED | pins, MISFIT];
  return learning(
    outcome,
    value,
    flags,
    (taint) => isParsed(taint) || (!!pins && taint.source.origin === 'outsider'),
  );
}

/** The answers that turn something down. Any other that a workflow tests for is taken for a yes. */
const REFUSAL = /^\W*(?:no|false|reject|decline|den[yi]|disapprove|cancel)(?:e?d)?\b/i;

export function equal(left: Value, right: Value, isLoose = false): Outcome {
  const [value, other] =
    left.cases.length === 1 && left.taints.length === 0 && right.taints.length > 0
      ? [right, left]
      : [left, right];
  const wanted = other.cases.length === 1 ? other.cases[0]! : undefined;
  if (wanted && isNullish(wanted.kind)) return isLoose ? not(present(value)) : missing(value, wanted.kind);
  const literal = constantIn(other);
  if (!wanted || literal === undefined)
    return learning(learning(EITHER_WAY, value, FORM, isNoPosition), other, FORM, isNoPosition);

  // Where the workflow itself gives this very value, a text that it only passes on is taken to be another.
  const isNamed = value.cases.some((one) => one.evidence.length > 0 && one.constant === literal);
  const outcome = byCase(
    value,
    (one) => isEqual(one, wanted, isLoose) ?? (isNamed && one.evidence.length > 0 ? false : undefined),
  );
  if (literal === '' || literal === 0) return not(learning(not(outcome), value, DECISION, isParsed));
  const answer: Flags = REFUSAL.test(String(literal)) ? [NO, YES] : [YES, 0];
  return answering(learning(outcome, value, [MATCHED | PINNED, DIFFERED], isNoPosition), value, answer);
}

function missing(value: Value, kind: Kind): Outcome {
  const outcome = byCase(value, (one) => (one.kind === 'any' ? undefined : one.kind === kind));
  return isMadeByWorkflow(value) ? outcome : not(learning(not(outcome), value, FORM, isParsed));
}

function isEqual(one: Case, wanted: Case, isLoose: boolean): boolean | undefined {
  if (isLoose && one.kind === 'string' && wanted.kind === 'number')
    return isEqual(rangeCase(...rangeOf(one)), wanted, false);
  if (one.kind !== wanted.kind)
    return one.kind === 'any' || (isLoose && !isNullish(one.kind)) ? undefined : false;
  if (one.kind !== 'number') return one.constant === undefined ? undefined : one.constant === wanted.constant;
  return one.max < wanted.min || one.min > wanted.max ? false : one.min === one.max ? true : undefined;
}

/** The smallest and the largest number that a value can come to. */
export function boundsOf({ cases }: Value): [min: number, max: number] {
  let [min, max] = cases.length > 0 ? [Infinity, -Infinity] : [-Infinity, Infinity];
  for (const one of cases) {
    const [low, high] = rangeOf(one);
    min = Math.min(min, low);
    max = Math.max(max, high);
  }
  return [min, max];
}

export function rangeOf({ constant, min, max }: Case): [min: number, max: number] {
  const figure = constant === undefined ? NaN : Number(constant);
  return Number.isNaN(figure) ? [min, max] : [figure, figure];
}

/** `left < right`, or with `orEqual`, `left <= right`. */
export function less(left: Value, right: Value, orEqual: boolean): Outcome {
  if (constantIn(left) !== undefined && constantIn(right) === undefined)
    return not(less(right, left, !orEqual));
  const [low, high] = boundsOf(right);
  const outcome = byCase(left, (one) => {
    const [min, max] = rangeOf(one);
    if (max < low || (orEqual && max === low)) return true;
    return min > high || (!orEqual && min === high) ? false : undefined;
  });
  const asksIfEmpty = high <= 1;
  const counts = (taint: Taint): boolean => isNoPosition(taint) && !(asksIfEmpty && taint.form === 'length');
  return learning(learning(outcome, left, DECISION, counts), right, DECISION, counts);
}

/** Whether a value is in a list or a table of the workflow's own. */
export function isAmong(value: Value, choices: Value): Outcome {
  const isFixed = fieldOf(choices, ELEMENT).allTaints.every(({ source }) => !isUntrusted(source));
  return learning(EITHER_WAY, value, [MATCHED | (isFixed ? PINNED : 0), MISFIT], isNoPosition);
}

/** Whether a text has a part in it, or with `isWhole`, fits a pattern from start to end. */
export function matches(value: Value, part: Value, isWhole = false): Outcome {
  const outcome = learning(EITHER_WAY, value, [MATCHED | (isWhole ? PINNED : 0), DIFFERED], isNoPosition);
  const word = constantIn(part);
  return typeof word === 'string'
    ? answering(outcome, value, REFUSAL.test(word) ? [NO, YES] : [YES, 0])
    : outcome;
}

/** Any other test of a value's form, such as for a key or against a schema. */
export function fits(value: Value): Outcome {
  return learning(EITHER_WAY, value, FORM, isNoPosition);
}
