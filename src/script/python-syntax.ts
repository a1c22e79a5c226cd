// Python is not parsed. These are the slips that its tokens prove, in any version.
import { COMMENT_OR_STRING } from './python.ts';
import type { Slip } from './script.ts';

const slipAt = (start: number, message: string): Slip => ({ start, end: start + 1, message });

export function pythonSlip(source: string): Slip | undefined {
  for (const { 0: token, 1: formatted, 2: quote, index } of source.matchAll(COMMENT_OR_STRING)) {
    // Since Python 3.12 an f-string can hold its own quotes, and then only a parser finds its end.
    if (formatted && token.split('{').length !== token.split('}').length) return undefined;
    if (quote && !isClosed(token.slice(formatted?.length), quote, !!formatted))
      return slipAt(index, 'A string is never closed');
  }
  const code = source.replace(COMMENT_OR_STRING, (token) =>
    (token[0] === '#' ? ' ' : '_').repeat(token.length),
  );
  return strayBracket(code) ?? missingColon(code);
}

function isClosed(string: string, quote: string, isFormatted: boolean): boolean {
  const unescaped = string.replace(/\\(?:\r\n|[^])/g, '_');
  const maySpanLines = quote.length > 1 || (isFormatted && string.includes('{'));
  return (
    unescaped.length >= 2 * quote.length &&
    unescaped.endsWith(quote) &&
    (maySpanLines || !unescaped.includes('\n'))
  );
}

const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));

function strayBracket(code: string): Slip | undefined {
  const open: number[] = [];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    if (CLOSERS.has(bracket)) open.push(index);
    else if (CLOSERS.get(code.charAt(open.pop() ?? -1)) !== bracket)
      return slipAt(index, `This ${bracket} matches no bracket`);
  }
  const unclosed = open.at(-1);
  return unclosed === undefined ? undefined : slipAt(unclosed, `This ${code[unclosed]} is never closed`);
}

const BARE_BLOCK_HEAD =
  /^[ \t]*(?:async +)?(if|elif|else|for|while|def|class|try|except|finally|with)(?![\w\P{ASCII}])[^:\n]*(?![^\n])/dmu;

function missingColon(code: string): Slip | undefined {
  const match = BARE_BLOCK_HEAD.exec(asStatements(code));
  return match ? slipAt(match.indices![1]![0], `This ${match[1]} lacks its colon`) : undefined;
}

/** Blanks the line breaks and colons that end no statement: those in brackets, and after a backslash. */
function asStatements(code: string): string {
  let depth = 0;
  return code.replace(/[()[\]{}:\r\n]|\\\r?\n/g, (token) => {
    if (!/[()[\]{}]/.test(token)) return depth > 0 || token[0] === '\\' ? ' '.repeat(token.length) : token;
    depth += CLOSERS.has(token) ? 1 : -1;
    return token;
  });
}
