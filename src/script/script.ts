import { isParseError, parse, type ESTree, type Options } from 'meriyah';
import { fact, type Fact, type Subject } from '../common/fact.ts';
import type { Span } from '../export/location.ts';
import { plainRead, type PlainRead } from './plain.ts';

/** A piece of someone's code: one `{{ }}` segment, or the body of a Code node. It is parsed, never run. */
export interface Script extends Subject {
  readonly language: 'expression' | 'javascript' | 'python';
  /** What is parsed: the user's source inside n8n's wrapper. Positions in the tree index this. */
  readonly text: string;
  /** Where the user's source starts in `text`. */
  readonly lead: number;
  readonly plain?: PlainRead;
  /** Its `item` is the item's fields, and so is what it returns. */
  readonly itemIsFields?: boolean;
}

/** Workflows repeat their expressions, so each is parsed once. The cap keeps memory flat over many files. */
const expressions = new Map<string, Script>();
const MOST_SHARED = 500;

export function expressionScript(source: string): Script {
  const plain = plainRead(source);
  if (plain) return { language: 'expression', text: source, lead: 0, plain, facts: [] };
  let script = expressions.get(source);
  if (!script) {
    // n8n reads a leading brace as an object, and `\}}` as `}}`. The space keeps every position.
    const code = source.replace('\\}}', '}} ');
    const lead = /^\s*\{/.test(code) ? 1 : 0;
    script = { language: 'expression', text: lead ? `(${code})` : code, lead, plain: undefined, facts: [] };
    if (expressions.size === MOST_SHARED) expressions.clear();
    expressions.set(source, script);
  }
  return script;
}

const FUNCTION_HEAD = 'async function body() {';

export function codeScript(source: string, language: 'javascript' | 'python', itemIsFields = false): Script {
  if (language === 'python') return { language, text: source, lead: 0, facts: [] };
  return {
    language,
    text: `${FUNCTION_HEAD}${source}\n}`,
    lead: FUNCTION_HEAD.length,
    itemIsFields,
    facts: [],
  };
}

/** A syntax error. */
export interface SyntaxFault extends Span {
  readonly message: string;
}

export interface Syntax {
  /** Absent for Python, and after an error. */
  readonly tree?: ESTree.Program;
  readonly error?: SyntaxFault;
}

function optionsFor(language: Script['language'], validateRegex = true): Options {
  // n8n's parser of expressions puts up with a `return` after the first statement.
  const globalReturn = language === 'expression';
  return { ranges: { start: true, end: true }, webcompat: true, lexical: true, globalReturn, validateRegex };
}

const OPTIONS = { expression: optionsFor('expression'), javascript: optionsFor('javascript') };

/** Modifiers and repeated group names, which n8n's Node accepts and an older one does not. */
const NEWER_REGEX = /\(\?[ims-]+:|\(\?<\w/;

export const syntaxOf: Fact<Script, Syntax> = fact(({ language, text }): Syntax => {
  if (language === 'python') return {};
  const syntax = tryParse(text, OPTIONS[language]);
  const { error } = syntax;
  return error && NEWER_REGEX.test(text) ? tryParse(text, optionsFor(language, false)) : syntax;
});

function tryParse(text: string, options: Options): Syntax {
  try {
    return { tree: parse(text, options) };
  } catch (error) {
    if (!isParseError(error)) throw error;
    return { error: { message: error.description, start: error.start, end: error.end } };
  }
}
