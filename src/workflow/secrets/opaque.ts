const RUN = 16;

const OTHER = 0;
const MARK = 1;
const LOWER = 2;
const UPPER = 3;
const DIGIT = 4;
const PATTERNS = [/[^\w+/-]/, /[_+/-]/, /[a-z]/, /[A-Z]/, /\d/];
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) =>
  PATTERNS.findIndex((pattern) => pattern.test(String.fromCharCode(code))),
);

function classAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code < 128 ? CLASSES[code]! : OTHER;
}

/**
 * Whether a text has a long run that mixes digits and cases as a key does, and as names and prose do not.
 * Nearly all text fails this, and probing where a run would end leaves most of it unread.
 */
export function hasOpaqueRun(text: string): boolean {
  for (let start = 0; start + RUN <= text.length;) {
    let at = start + RUN - 1;
    while (at >= start && classAt(text, at) !== OTHER) at--;
    if (at < start) {
      let oddities = 0;
      for (let previous = MARK; ++at < text.length;) {
        const current = classAt(text, at);
        if (current === OTHER) break;
        if (current === DIGIT && previous !== MARK) oddities += 2;
        else if (current === UPPER && previous !== MARK && classAt(text, at + 2) !== LOWER) oddities++;
        previous = current;
      }
      if (oddities >= 3) return true;
    }
    start = at + 1;
  }
  return false;
}
