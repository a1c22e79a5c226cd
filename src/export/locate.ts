import type { Location, Span } from './location.ts';
import { endOfString, endOfValue, skipSpace } from './scan.ts';

/** The paths that are wanted, as a tree, so that one pass over the text finds them all. */
interface Wanted {
  inner?: Map<string | number, Wanted>;
  found?: Span;
  /** In a string, the last character that was looked up and its offset, so that many spans cost one pass. */
  cursor?: { character: number; offset: number };
}

/**
 * Finds locations in the valid JSON document that starts at `start`.
 * A path to something that is not written, such as a default, gives the nearest value around it.
 */
export function locate(text: string, start: number, locations: readonly Location[]): Span[] {
  if (locations.length === 0) return [];
  const root: Wanted = {};
  for (const { path } of locations) {
    path.reduce((outer: Wanted, key) => {
      outer.inner ??= new Map();
      return outer.inner.get(key) ?? outer.inner.set(key, {}).get(key)!;
    }, root);
  }
  scan(text, skipSpace(text, start), root);

  return locations.map(({ path, span }) => {
    let wanted = root;
    for (const key of path) {
      const inner = wanted.inner!.get(key)!;
      if (!inner.found) return wanted.found!;
      wanted = inner;
    }
    return span && text[wanted.found!.start] === '"' ? insideString(text, wanted, span) : wanted.found!;
  });
}

function scan(text: string, start: number, wanted: Wanted): number {
  const opener = text[start];
  let at = start;
  if (!wanted.inner || (opener !== '{' && opener !== '[')) at = endOfValue(text, start);
  else {
    at = skipSpace(text, at + 1);
    for (let index = 0; text[at] !== '}' && text[at] !== ']'; index++) {
      let key: string | number = index;
      if (opener === '{') {
        const end = endOfString(text, at);
        key = text.slice(at + 1, end - 1);
        if (key.includes('\\')) key = JSON.parse(`"${key}"`) as string;
        at = skipSpace(text, skipSpace(text, end) + 1);
      }
      const inner = wanted.inner.get(key);
      at = skipSpace(text, inner ? scan(text, at, inner) : endOfValue(text, at));
      if (text[at] === ',') at = skipSpace(text, at + 1);
    }
    at++;
  }
  wanted.found = { start, end: at };
  return at;
}

/** Turns a span of a string's value into a span of its JSON spelling, where an escape is longer. */
function insideString(text: string, wanted: Wanted, span: Span): Span {
  const literal = wanted.found!;
  const advance = (from: number, characters: number): number => {
    let at = from;
    for (let left = characters; left > 0 && at < literal.end - 1; left--) {
      at += text[at] !== '\\' ? 1 : text[at + 1] === 'u' ? 6 : 2;
    }
    return at;
  };
  const { character, offset } =
    wanted.cursor && wanted.cursor.character <= span.start
      ? wanted.cursor
      : { character: 0, offset: literal.start + 1 };
  const start = advance(offset, span.start - character);
  wanted.cursor = { character: span.start, offset: start };
  return { start, end: advance(start, span.end - span.start) };
}

/** Counted from 1. A column counts UTF-16 units, as editors and SARIF do. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Gives the position of offsets in a text. It is quickest when they are asked for in order. */
export function positionsIn(text: string): (offset: number) => Position {
  const lineBreak = text.includes('\n') ? '\n' : '\r';
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf(lineBreak);
  return (offset) => {
    if (offset < lineStart) [line, lineStart, lineEnd] = [1, 0, text.indexOf(lineBreak)];
    while (lineEnd >= 0 && lineEnd < offset) {
      line++;
      lineStart = lineEnd + 1;
      lineEnd = text.indexOf(lineBreak, lineStart);
    }
    return { line, column: offset - lineStart + 1 };
  };
}

/** Like `positionsIn`, in the file as it was saved, where an export's text can be the value of a JSON string. */
export function positionsInFile({
  text,
  encodedIn,
}: {
  text: string;
  encodedIn?: string;
}): (offset: number) => Position {
  if (!encodedIn) return positionsIn(text);
  const positionAt = positionsIn(encodedIn);
  const string: Wanted = { found: { start: skipSpace(encodedIn, 0), end: encodedIn.length } };
  return (offset) => positionAt(insideString(encodedIn, string, { start: offset, end: offset }).start);
}
