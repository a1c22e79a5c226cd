import { isParseError, parse, type ESTree, type Options } from 'meriyah';
import { fact, type Subject } from '../fact.ts';

/** A piece of someone's code: one `{{ }}` segment, or the body of a Code node. It is parsed, never run. */
export interface Script extends Subject {
  readonly language: 'expression' | 'javascript' | 'python';
  /** What is parsed: the user's source inside n8n's wrapper. Positions in the tree index this. */
  readonly text: string;
  /** Where the user's source starts in `text`. */
  readonly lead: number;
}

/** A range of characters, with `end` just past the last. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Workflows repeat short expressions, so each is parsed once. The cap keeps memory flat over many files. */
const expressions = new Map<string, Script>();
const MOST_SHARED = 2000;

export function expressionScript(source: string): Script {
  let script = expressions.get(source);
  if (!script) {
    // n8n reads a leading brace as an object, and `\}}` as `}}`. The space keeps every position.
    const code = source.replace('\\}}', '}} ');
    const lead = /^\s*\{/.test(code) ? 1 : 0;
    script = { language: 'expression', text: lead ? `(${code})` : code, lead, facts: [] };
    if (expressions.size === MOST_SHARED) expressions.clear();
    expressions.set(source, script);
  }
  return script;
}

const FUNCTION_HEAD = 'async function body() {';

export function codeScript(source: string, language: 'javascript' | 'python'): Script {
  if (language === 'python') return { language, text: source, lead: 0, facts: [] };
  return { language, text: `${FUNCTION_HEAD}${source}\n}`, lead: FUNCTION_HEAD.length, facts: [] };
}

export interface Syntax {
  /** Absent for Python, and after an error. */
  readonly tree?: ESTree.Program;
  readonly error?: Span & { readonly message: string };
}

const OPTIONS: Options = {
  ranges: { start: true, end: true, range: true },
  webcompat: true,
  validateRegex: false,
};
const CODE_OPTIONS: Options = { ...OPTIONS, lexical: true };

export const syntaxOf: (script: Script) => Syntax = fact((script): Syntax => {
  if (script.language === 'python') return {};
  try {
    return { tree: parse(script.text, script.language === 'javascript' ? CODE_OPTIONS : OPTIONS) };
  } catch (error) {
    if (!isParseError(error)) throw error;
    return { error: { message: error.description, start: error.start, end: error.end } };
  }
});
