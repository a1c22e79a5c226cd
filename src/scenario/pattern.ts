// Compares a value with what a scenario expects of it.
import { isObject, own, tryParse, type Json, type JsonObject, type JsonPath } from '../common/json.ts';
import { likelyMeant } from '../common/likely.ts';
import type { Mistake } from './source.ts';

/** Undefined is a field that is not there. */
type Got = Json | undefined;

export interface Difference {
  /** The way from the whole pattern to the part that does not fit, and from the whole value to what it met. */
  readonly path: JsonPath;
  readonly expected: Json;
  readonly got: Got;
  /** Where a field is missing, the one that may have been meant. */
  readonly likely?: string;
}

interface Test {
  readonly takes?: readonly [what: string, fits: (operand: Json) => boolean];
  readonly holds: (operand: Json, got: Got) => boolean;
}

const A_NUMBER = ['a number', (operand: Json): boolean => typeof operand === 'number'] as const;

const TESTS: Readonly<Record<string, Test>> = {
  equals: { holds: isSame },
  contains: { holds: (operand, got) => [operand].flat().every((part) => contains(got, part)) },
  matches: {
    takes: ['a regular expression', isRegex],
    holds(operand, got) {
      const value = chosenIn(got);
      return isPlain(value) && new RegExp(operand as string).test(`${value}`);
    },
  },
  asText: { takes: ['text', isPlain], holds: (operand, got) => readsAs(chosenIn(got), textOf(operand)) },
  oneOf: {
    takes: ['a list', Array.isArray],
    holds: (operand, got) => (operand as Json[]).some((one) => fits(one, got)),
  },
  not: { holds: (operand, got) => !fits(operand, got) },
  exists: {
    takes: ['true or false', (operand) => typeof operand === 'boolean'],
    holds: (operand, got) => operand === (got !== undefined && got !== null),
  },
  length: {
    holds: (operand, got) => (typeof got === 'string' || Array.isArray(got)) && fits(operand, got.length),
  },
  atLeast: {
    takes: A_NUMBER,
    holds: (operand, got) => typeof got === 'number' && got >= (operand as number),
  },
  atMost: { takes: A_NUMBER, holds: (operand, got) => typeof got === 'number' && got <= (operand as number) },
};

const TEST_NAMES: readonly string[] = Object.keys(TESTS);

/** A pattern that cannot mean what its author wanted. Only the value that it meets tells a test from a field. */
export class PatternError extends Error {
  readonly part: JsonObject;
  readonly key: string;

  constructor(part: JsonObject, key: string, message: string) {
    super(message);
    this.part = part;
    this.key = key;
  }

  /** Its place in a value that holds the pattern. */
  mistakeIn(whole: Json, path: JsonPath = []): Mistake | undefined {
    if (whole === this.part) return { path: [...path, this.key], message: this.message };
    for (const [key, inner] of entriesOf(whole)) {
      const found = this.mistakeIn(inner, [...path, key]);
      if (found) return found;
    }
    return undefined;
  }
}

export function entriesOf(value: Json): [string | number, Json][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isObject(value)
    ? Object.entries(value).filter((entry): entry is [string, Json] => entry[1] !== undefined)
    : [];
}

/** An object may have other fields than those in the pattern. A list has just the pattern's entries, in order. */
export function differences(expected: Json, got: Got, path: JsonPath = []): Difference[] {
  const whole = [{ path, expected, got }];
  if (typeof expected !== 'object' || expected === null) return expected === chosenIn(got) ? [] : whole;
  if (isTests(expected, got))
    return Object.entries(expected).every(([name, operand]) => TESTS[name]!.holds(operand!, got))
      ? []
      : whole;

  // A request's body and a model's reply are often JSON in a text.
  const value = typeof got === 'string' ? tryParse(got) : got;
  if (Array.isArray(expected)) {
    if (!Array.isArray(value) || value.length !== expected.length) return whole;
    return expected.flatMap((entry, at) => differences(entry, value[at], [...path, at]));
  }
  if (!isObject(value)) {
    if (got !== undefined && got !== null) refuseMisspeltTest(expected);
    return whole;
  }
  return Object.entries(expected).flatMap(([key, entry]) => {
    const found = differences(entry!, own(value, key), [...path, key]);
    if (Object.hasOwn(value, key)) return found;
    return found.map((difference) => ({ ...difference, likely: likelyMeant(key, Object.keys(value)) }));
  });
}

/** n8n wraps a setting that can be picked from a list, such as a channel. The editor shows only its value. */
function chosenIn(got: Got): Got {
  return isObject(got) && got.__rl === true ? got.value : got;
}

function fits(expected: Json, got: Got): boolean {
  return differences(expected, got).length === 0;
}

export function namesTests(pattern: Json): boolean {
  const names = isObject(pattern) ? Object.keys(pattern) : [];
  return names.length > 0 && names.every((name) => Object.hasOwn(TESTS, name));
}

/** Data can have a field called `length` or `exists` too, and then the key means that field. */
function isTests(expected: Json, got: Got): boolean {
  if (!isObject(expected) || !namesTests(expected)) return false;
  const names = Object.keys(expected);
  if (isObject(got) && names.every((name) => Object.hasOwn(got, name))) return false;
  for (const name of names) {
    const [what, isRight] = TESTS[name]!.takes ?? [];
    if (isRight?.(expected[name]!) === false)
      throw new PatternError(expected, name, `"${name}" takes ${what}`);
  }
  return true;
}

function refuseMisspeltTest(expected: JsonObject): void {
  const strangers = Object.keys(expected).filter((key) => !Object.hasOwn(TESTS, key));
  const meant = strangers.map((key) => likelyMeant(key, TEST_NAMES));
  if (strangers.length > 0 && meant.every(Boolean))
    throw new PatternError(
      expected,
      strangers[0]!,
      `there is no test "${strangers[0]}": did you mean "${meant[0]}"?`,
    );
}

function isPlain(value: Got): value is string | number | boolean {
  return value !== undefined && typeof value !== 'object';
}

export function textOf(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function isRegex(source: Json): boolean {
  try {
    return typeof source === 'string' && Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

/** A text anywhere in the value, or anything else as an entry of a list. */
function contains(got: Got, part: Json): boolean {
  if (Array.isArray(got) && typeof part !== 'string') return got.some((entry) => fits(part, entry));
  if (!isPlain(part)) return fits(part, got);
  return got !== undefined && holdsText(got, `${part}`);
}

function holdsText(value: Json, text: string): boolean {
  return isPlain(value)
    ? `${value}`.includes(text)
    : entriesOf(value).some(([, inner]) => holdsText(inner, text));
}

/** A spreadsheet writes `true` as TRUE, and may write 0.5 as 0.50. */
function readsAs(got: Got, text: string): boolean {
  if (got === undefined) return false;
  if (typeof got === 'string') return got.trim() === text.trim();
  return isSame(tryParse(typeof got === 'boolean' ? text.toLowerCase() : text), got);
}

function isSame(one: Got, other: Got): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return one === other;
  const entries = entriesOf(one);
  return (
    Array.isArray(one) === Array.isArray(other) &&
    entries.length === entriesOf(other).length &&
    entries.every(([key, entry]) => isSame(entry, own(other as JsonObject, key)))
  );
}
