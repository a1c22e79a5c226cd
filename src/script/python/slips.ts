// The parser rejects some valid Python, such as a bare `yield`. So its complaint counts only where the tokens prove a slip.
import { words } from '../../common/words.ts';
import type { SyntaxFault } from '../script.ts';
import { isString, UNREAD, type Tree } from './tree.ts';

const slipAt = ({ start }: Tree, message: string): SyntaxFault => ({ start, end: start + 1, message });

export function slipIn(trees: readonly Tree[], source: string): SyntaxFault | undefined {
  const tokens: Tree[] = [];
  for (const tree of trees) {
    const isToken = isString(tree) || (tree.children.length === 0 && tree.text !== '');
    if (isToken && tree.start >= (tokens.at(-1)?.end ?? 0)) tokens.push(tree);
  }
  const open = tokens.find((token) => isString(token) && !isClosed(token));
  // An f-string can hold code that the parser does not know, and then its end is not sure.
  if (open) return open.children.some(isCode) ? undefined : slipAt(open, 'A string is never closed');
  if (!trees.some(({ type }) => type === UNREAD)) return undefined;
  return strayBracket(tokens) ?? missingColon(tokens, source);
}

const isCode = ({ type }: Tree): boolean => type === 'FormatReplacement';

function isClosed({ text, children }: Tree): boolean {
  return !children.some(({ type }) => type === UNREAD) && text.at(-1) === /['"]/.exec(text)?.[0];
}

const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));
const closes = ({ text }: Tree): boolean => text === ')' || text === ']' || text === '}';

function strayBracket(tokens: readonly Tree[]): SyntaxFault | undefined {
  const open: Tree[] = [];
  for (const token of tokens) {
    if (CLOSERS.has(token.text)) open.push(token);
    else if (closes(token) && CLOSERS.get(open.pop()?.text ?? '') !== token.text)
      return slipAt(token, `This ${token.text} matches no bracket`);
  }
  const unclosed = open.at(-1);
  return unclosed && slipAt(unclosed, `This ${unclosed.text} is never closed`);
}

const BLOCK_HEADS = words('if elif else for while def class try except finally with');

function missingColon(tokens: readonly Tree[], source: string): SyntaxFault | undefined {
  let head: Tree | undefined;
  let depth = 0;
  let end = 0;
  for (const token of tokens) {
    const gap = source.slice(end, token.start);
    if (depth === 0 && (end === 0 || /(?<!\\\r?)\n/.test(gap))) {
      if (head) break;
      head = BLOCK_HEADS.has(token.text) ? token : undefined;
    }
    if (depth === 0 && token.text.startsWith(':')) head = undefined;
    depth += Number(CLOSERS.has(token.text)) - Number(closes(token));
    end = token.end;
  }
  return head && slipAt(head, `This ${head.text} lacks its colon`);
}
