/** QuickJS's words for common errors, and V8's. */
const WORDING: [RegExp, string][] = [
  [/^cannot read property '(.*)' of (null|undefined)$/s, "Cannot read properties of $2 (reading '$1')"],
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

const LONGEST_CALLEE = 200;

export function inV8Words(message: string, place: Place | undefined): string {
  if (message === 'not a function' && place) return `${calleeAtEndOf(place.before)} is not a function`;
  const known = WORDING.find(([pattern]) => pattern.test(message));
  return known ? message.replace(...known) : message;
}

/** V8 writes the arguments of an earlier call in the chain as `(...)`. */
function calleeAtEndOf(text: string): string {
  const tidy = text.slice(-LONGEST_CALLEE).replace(/\([^()]*\)/g, '\0');
  return tidy
    .split(/[^\w$.?\0]/)
    .at(-1)!
    .replaceAll('\0', '(...)');
}
