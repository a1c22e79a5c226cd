/** Widths in ems, near enough for the sans-serif fonts of any system: there is no browser here to measure in. */
const WIDTHS: readonly [RegExp, number][] = [
  [/[\p{M}\p{Cf}]/u, 0],
  [/[ iljtfrI.,:;!|'()[\]/-]/, 0.32],
  [/[mwMW@%…]/, 0.9],
  [/[\p{Extended_Pictographic}\u2E80-\uD7FF\uFF00-\uFFEF]/u, 1.15],
  [/\p{Lu}/u, 0.7],
];
const USUAL_WIDTH = 0.57;

/** More than any label shows. */
const MOST_CHARACTERS = 200;

export function widthOf(text: string, size: number): number {
  let ems = 0;
  for (const char of text) ems += WIDTHS.find(([kind]) => kind.test(char))?.[1] ?? USUAL_WIDTH;
  return ems * size;
}

/** Breaks a label into lines, between words where it can. What does not fit ends in an ellipsis. */
export function wrapped(text: string, size: number, width: number, mostLines: number): string[] {
  const lines: string[] = [];
  let rest = text.slice(0, MOST_CHARACTERS).replace(/\s+/g, ' ').trim();
  while (rest) {
    const fitting = fittingStart(rest, size, width);
    if (fitting === rest) return [...lines, rest];
    if (lines.length === mostLines - 1)
      return [...lines, `${fittingStart(rest, size, width - size).trimEnd()}…`];
    const line = rest.slice(0, lastBreak(rest, fitting.length));
    lines.push(line.trimEnd());
    rest = rest.slice(line.length).trimStart();
  }
  return lines;
}

function fittingStart(text: string, size: number, width: number): string {
  let start = '';
  let used = 0;
  for (const char of text) {
    used += widthOf(char, size);
    if (used > width) break;
    start += char;
  }
  return start;
}

/** Best first: at a space or after a joining mark, unless that strands a number; then inside `camelCase`. */
const BREAKS = [/(?:(?= )|(?<=[_/-]))(?!.{0,3}$)/g, /(?= )/g, /(?<=\p{Ll})(?=\p{Lu})/gu];

function lastBreak(text: string, limit: number): number {
  const found = BREAKS.map((kind) =>
    [...text.matchAll(kind)].findLast(({ index }) => index > 0 && index <= limit),
  );
  return found.find(Boolean)?.index ?? limit;
}
