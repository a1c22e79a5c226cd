// The blanks that a template leaves in a script for whoever imports it.
import type { Span } from '../export/location.ts';
import type { Script, SyntaxFault } from './script.ts';

/** Words, with no dot, quote, operator or `$` that would show an attempt at code. */
const WORDS = String.raw`\p{L}[\p{L}\p{N}_\\ -]{0,80}`;

const WHOLE_EXPRESSION = new RegExp(String.raw`^[\s{<[]*${WORDS}[\s>\]]*$`, 'u');
/** Angle brackets that are closed again later are HTML. */
const IN_BRACKETS = new RegExp(String.raw`<{1,2}(${WORDS})>{1,2}|\{\{ ?${WORDS}\}\}`, 'gu');

/** The placeholder that a syntax error is in, such as `{{ YOUR API KEY }}` or `<your id>`. */
export function placeholderAt({ language, text, lead }: Script, error: SyntaxFault): Span | undefined {
  if (language === 'expression' && WHOLE_EXPRESSION.test(text.slice(lead, text.length - lead)))
    return { start: lead, end: text.length - lead };
  for (const { 0: whole, 1: tag, index: start } of text.matchAll(IN_BRACKETS)) {
    const end = start + whole.length;
    if (start > error.start || error.start >= end) continue;
    return tag && text.includes(`</${tag.split(' ')[0]}`) ? undefined : { start, end };
  }
  return undefined;
}
