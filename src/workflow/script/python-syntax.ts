// Python is not parsed. These are the slips that its tokens prove, in any version.
import { COMMENT_OR_STRING } from './python.ts';
import type { Span } from './script.ts';

type Slip = Span & { readonly message: string };

const slipAt = (start: number, message: string): Slip => ({ start, end: start + 1, message });

export function pythonSlip(source: string): Slip | undefined {
  for (const { 0: token, 1: formatted, 2: quote, index } of source.matchAll(COMMENT_OR_STRING)) {
    // Since Python 3.12 an f-string can hold its own quotes, and then only a parser finds its end.
    if (formatted && token.split('{').length !== token.split('}').length) return undefined;
    if (quote && !isClosed(token.slice(formatted?.length), quote, !!formatted))
      return slipAt(index, 'A string is never closed');
  }
  return slipInCode(source.replace(COMMENT_OR_STRING, (token) => (token[0] === '#' ? ' ' : '_').repeat(token.length)));
}

function isClosed(string: string, quote: string, isFormatted: boolean): boolean {
  const unescaped = string.replace(/\\(?:\r\n|[^])/g, '_');
  const maySpanLines = quote.length > 1 || (isFormatted && string.includes('{'));
  return unescaped.length >= 2 * quote.length && unescaped.endsWith(quote) && (maySpanLines || !unescaped.includes('\n'));
}

const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));
const TOKEN = /[()[\]{}:\n]|\\\r?\n|$/g;
const BLOCK_HEAD = /[ \t]*(?:async +)?(if|elif|else|for|while|def|class|try|except|finally|with)(?![\w\P{ASCII}])/uy;

/** Takes code whose comments and strings are blanked. */
function slipInCode(code: string): Slip | undefined {
  const open: number[] = [];
  let lineStart = 0;
  let hasColon = false;
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if (CLOSERS.has(token)) open.push(index);
    else if (/[)\]}]/.test(token)) {
      if (CLOSERS.get(code[open.pop() ?? -1] ?? '') !== token) return slipAt(index, `This ${token} matches no bracket`);
    } else if (open.length > 0) continue;
    else if (token === ':') hasColon = true;
    else if (!token.startsWith('\\')) {
      BLOCK_HEAD.lastIndex = lineStart;
      const keyword = !hasColon && BLOCK_HEAD.exec(code)?.[1];
      if (keyword) return slipAt(BLOCK_HEAD.lastIndex - keyword.length, `This ${keyword} lacks its colon`);
      [lineStart, hasColon] = [index + 1, false];
    }
  }
  const unclosed = open.at(-1);
  return unclosed === undefined ? undefined : slipAt(unclosed, `This ${code[unclosed]} is never closed`);
}
