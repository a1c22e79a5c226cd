/** QuickJS's words for common errors, and V8's. */
const WORDING: [RegExp, string][] = [
  [/^cannot read property '(.*)' of (null|undefined)$/s, "Cannot read properties of $2 (reading '$1')"],
  [/^cannot read property of (null|undefined)$/, 'Cannot read properties of $1'],
  [/^cannot set property '(.*)' of (null|undefined)$/s, "Cannot set properties of $2 (setting '$1')"],
  [/^'(.*)' is not defined$/s, '$1 is not defined'],
  [/^(\S+) is not initialized$/, "Cannot access '$1' before initialization"],
  [/^'.*' is read-only$/s, 'Assignment to constant variable.'],
  [/^cannot convert to object$/, 'Cannot convert undefined or null to object'],
  [/^circular reference$/, 'Converting circular structure to JSON'],
  [/^invalid array length$/, 'Invalid array length'],
  [/^Date value is NaN$/, 'Invalid time value'],
  [/^empty array$/, 'Reduce of empty array with no initial value'],
];

export interface Place {
  readonly line: number;
  /** The text of that line, up to the error. */
  readonly before: string;
}

export const LONGEST_QUOTE = 200;

export function inV8Words(message: string, place: Place | undefined): string {
  if (message === 'not a function' && place) return `${calleeAtEndOf(place.before)} is not a function`;
  const known = WORDING.find(([pattern]) => pattern.test(message));
  return known ? message.replace(...known) : message;
}

/** V8 quotes a call as `name(...)`. */
export function withoutArguments(source: string): string {
  return source.replace(/\([^()]*\)/g, '(...)');
}

function calleeAtEndOf(text: string): string {
  return /(?:[\w$.?]|\(\.\.\.\))*$/.exec(withoutArguments(text.slice(-LONGEST_QUOTE)))![0];
}
