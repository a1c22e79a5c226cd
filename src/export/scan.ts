// Steps over JSON text without building values. Nearly every export gets a finding under `strict`, and
// tokenising each one to place its findings would take longer than all of the rules together.

const BACKSLASH = 0x5c;

export function skipSpace(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= 0x20) at++;
  return at;
}

/** The offset just past the string that opens at `start`, or one beyond the text if it never closes. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length + 1;
}

const SCALAR = /[^\s,\]}]*/y;
const BARE = String.raw`[^"[\]{}]*`;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;

/** Scalars, and whole lists and objects down to some depth. */
function contents(depth: number): string {
  const inner = depth > 0 ? String.raw`|[[{]${contents(depth - 1)}[\]}]` : '';
  return `${BARE}(?:(?:${STRING}${inner})${BARE})*`;
}

/** Passes over everything up to a closing bracket, or to the rare value that is too deep or too long for it. */
const CONTENTS = new RegExp(contents(4), 'y');

/** A search sees only so much of the text, which keeps its stack small. */
const WINDOW = 1 << 16;

/** The offset just past the value that opens at `start`, or one beyond the text if it never closes. */
export function endOfValue(text: string, start: number): number {
  const opener = text[start];
  if (opener === '"') return endOfString(text, start);
  if (opener !== '{' && opener !== '[') return endOfScalar(text, start);
  for (let at = start + 1, depth = 1; at < text.length;) {
    CONTENTS.lastIndex = 0;
    CONTENTS.test(text.slice(at, at + WINDOW));
    at += CONTENTS.lastIndex;
    const char = text[at];
    at = char === '"' ? endOfString(text, at) : at + 1;
    if (char === '{' || char === '[') depth++;
    else if ((char === '}' || char === ']') && --depth === 0) return at;
  }
  return text.length + 1;
}

function endOfScalar(text: string, start: number): number {
  SCALAR.lastIndex = start;
  SCALAR.test(text);
  return SCALAR.lastIndex;
}
