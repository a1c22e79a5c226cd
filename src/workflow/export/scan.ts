// Steps over JSON text without building values. Nearly every export gets a finding under `strict`, and
// tokenising each one to place its findings would take longer than all of the rules together.

const QUOTE = 0x22;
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

/** Passes over everything but brackets and the rare string with many escapes. The bounds keep its stack small. */
const UP_TO_BRACKET = /[^"[\]{}]*(?:"[^"\\]*(?:\\.[^"\\]*){0,200}"[^"[\]{}]*){0,200}/y;

/** The offset just past the value that opens at `start`, or one beyond the text if it never closes. */
export function endOfValue(text: string, start: number): number {
  if (text.charCodeAt(start) === QUOTE) return endOfString(text, start);
  if (text[start] !== '{' && text[start] !== '[') return endOfMatch(SCALAR, text, start);
  for (let at = start, depth = 0; at < text.length; at = endOfMatch(UP_TO_BRACKET, text, at)) {
    const char = text[at];
    at = char === '"' ? endOfString(text, at) : at + 1;
    if (char === '{' || char === '[') depth++;
    else if (char !== '"' && --depth === 0) return at;
    if (at > text.length) break;
  }
  return text.length + 1;
}

function endOfMatch(sticky: RegExp, text: string, start: number): number {
  sticky.lastIndex = start;
  sticky.test(text);
  return sticky.lastIndex;
}
