import type { Span } from '../../export/location.ts';

const RUN = 16;

/** Enough text before a run to hold the name that it is given to. */
const LEAD = 80;

const ASCII = 128;

const OTHER = 0;
const MARK = 1;
const LOWER = 2;
const UPPER = 3;
const DIGIT = 4;
const CLASSES = Uint8Array.from({ length: ASCII }, (_, code) => {
  const char = String.fromCharCode(code);
  if (/\d/.test(char)) return DIGIT;
  if (/[a-z]/i.test(char)) return char >= 'a' ? LOWER : UPPER;
  return '_+/-'.includes(char) ? MARK : OTHER;
});

const OPAQUE = -1;
const REST_OF_WORD = /\S*/y;
const NONE: readonly Span[] = [];

/** The stretches of a text around long runs that mix digits and cases as a key does, and as names and prose do not. */
export function opaqueStretches(text: string): readonly Span[] {
  let start = text.length < RUN ? -1 : nextOpaqueRun(text, 0);
  if (start < 0) return NONE;
  const stretches: Span[] = [];
  while (start >= 0) {
    REST_OF_WORD.lastIndex = start;
    REST_OF_WORD.test(text);
    const end = REST_OF_WORD.lastIndex;
    const joinsLast = (stretches.at(-1)?.end ?? -Infinity) >= start - LEAD;
    stretches.push({ start: joinsLast ? stretches.pop()!.start : Math.max(0, start - LEAD), end });
    start = nextOpaqueRun(text, end + 1);
  }
  return stretches;
}

/** Most text has none, and probing where a run would end leaves most of it unread. */
function nextOpaqueRun(text: string, from: number): number {
  for (let start = from, last = text.length - RUN; start <= last;) {
    let at = start + RUN - 1;
    for (let code; at >= start && (code = text.charCodeAt(at)) < ASCII && CLASSES[code] !== OTHER;) at--;
    if (at < start) at = endOfPlainRun(text, start);
    if (at === OPAQUE) return start;
    start = at + 1;
  }
  return -1;
}

/** Where the run ends, or `OPAQUE` as soon as it looks so. */
function endOfPlainRun(text: string, start: number): number {
  let oddities = 0;
  for (let at = start, previous = MARK, before = MARK; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const current = code < ASCII ? CLASSES[code]! : OTHER;
    if (current === OTHER) return at;
    if (current === DIGIT && previous !== MARK) oddities += 2;
    else if (current === UPPER && previous !== MARK && before !== previous) oddities++;
    if (oddities >= 3) return OPAQUE;
    before = previous;
    previous = current;
  }
  return text.length;
}
