/** The code between one pair of `{{ }}`. `start` and `end` are its place in the value, without the braces. */
export interface Segment {
  readonly start: number;
  readonly end: number;
  readonly closed: boolean;
}

/** A value is an expression only if it starts with `=`. */
export function isExpression(value: unknown): value is `=${string}` {
  return typeof value === 'string' && value[0] === '=';
}

/** n8n ends a segment at the first `}}`, even one in a string. A backslash before the braces makes them text. */
export function segmentsOf(value: string): Segment[] {
  const segments: Segment[] = [];
  for (let open = unescaped(value, '{{', 0); open >= 0;) {
    const close = unescaped(value, '}}', open + 2);
    segments.push({ start: open + 2, end: close < 0 ? value.length : close, closed: close >= 0 });
    open = close < 0 ? -1 : unescaped(value, '{{', close + 2);
  }
  return segments;
}

function unescaped(value: string, braces: string, from: number): number {
  for (let at = value.indexOf(braces, from); at >= 0; at = value.indexOf(braces, at + 2)) {
    let backslashes = 0;
    while (value[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return -1;
}
