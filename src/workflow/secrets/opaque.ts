import type { Span } from '../script/script.ts';

const RUN = 16;

/** Enough text before a run to hold the name that it is given to. */
const LEAD = 80;

const OTHER = 0;
const MARK = 1;
const LOWER = 2;
const UPPER = 3;
const DIGIT = 4;
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  if (/\d/.test(char)) return DIGIT;
  if (/[a-z]/i.test(char)) return char >= 'a' ? LOWER : UPPER;
  return '_+/-'.includes(char) ? MARK : OTHER;
});

const OPAQUE = -1;
const REST_OF_WORD = /\S*/y;

/**
 * The stretches of a text around long runs that mix digits and cases as a key does, and as names and prose do not.
 * Most text has none, and probing where a run would end leaves most of it unread.
 */
export function opaqueStretches(text: string): Span[] {
  const stretches: Span[] = [];
  for (let start = 0; start + RUN <= text.length;) {
    let at = start + RUN - 1;
    while (at >= start && CLASSES[Math.min(text.charCodeAt(at), 127)] !== OTHER) at--;
    if (at < start) at = endOfPlainRun(text, start);
    if (at === OPAQUE) {
      REST_OF_WORD.lastIndex = start;
      REST_OF_WORD.test(text);
      at = REST_OF_WORD.lastIndex;
      const joinsLast = (stretches.at(-1)?.end ?? -Infinity) >= start - LEAD;
      stretches.push({ start: joinsLast ? stretches.pop()!.start : Math.max(0, start - LEAD), end: at });
    }
    start = at + 1;
  }
  return stretches;
}

/** Where the run ends, or `OPAQUE` as soon as it looks so. */
function endOfPlainRun(text: string, start: number): number {
  let oddities = 0;
  for (let at = start, previous = MARK, before = MARK; at < text.length; at++) {
    const current = CLASSES[Math.min(text.charCodeAt(at), 127)]!;
    if (current === OTHER) return at;
    if (current === DIGIT && previous !== MARK) oddities += 2;
    else if (current === UPPER && previous !== MARK && before !== previous) oddities++;
    if (oddities >= 3) return OPAQUE;
    before = previous;
    previous = current;
  }
  return text.length;
}
