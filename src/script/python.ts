import type { Span } from '../export/location.ts';

export const COMMENT_OR_STRING = /#.*|(\b[rb]?f[rb]?)?("""|'''|"|')(?:\\[^]?|(?!\2)[^\\])*(?:\2|$)/gi;

/** Python with its comments and strings blanked, at the same positions. The code in an f-string stays. */
export function pythonCode(source: string): string {
  const blank = (text: string): string => ' '.repeat(text.length);
  return source.replace(COMMENT_OR_STRING, (token, formatted) =>
    formatted ? token.replace(/\{[^{}]*\}|[^]/g, (part) => (part.length > 1 ? part : ' ')) : blank(token),
  );
}

/** What a script imports, as dotted names: `from a import b` gives `a.b`. Takes what `pythonCode` returns. */
export function pythonImports(code: string): (Span & { module: string })[] {
  const statements = code.matchAll(
    /\b(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*\)|(?:\\\r?\n|[^;\n])*)/g,
  );
  return [...statements].flatMap(({ 0: statement, 1: from, 2: names, index }) =>
    names!.split(',').flatMap((entry) => {
      const name = /[\w.*]+/.exec(entry)?.[0];
      const span = { start: index, end: index + statement.trimEnd().length };
      return name ? [{ module: from ? `${from}.${name}` : name, ...span }] : [];
    }),
  );
}
