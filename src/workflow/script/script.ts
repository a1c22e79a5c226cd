import { isParseError, parse, type ESTree, type Options } from 'meriyah';
import { pythonSlip } from './python-syntax.ts';
import { fact, type Fact, type Subject } from '../fact.ts';

/** A piece of someone's code: one `{{ }}` segment, or the body of a Code node. It is parsed, never run. */
export interface Script extends Subject {
  readonly language: 'expression' | 'javascript' | 'python';
  /** What is parsed: the user's source inside n8n's wrapper. Positions in the tree index this. */
  readonly text: string;
  /** Where the user's source starts in `text`. */
  readonly lead: number;
  readonly plain: PlainRead | undefined;
}

/** A range of characters, with `end` just past the last. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** One read such as `$('A').item.json.b`, which is what most expressions are, and needs no parser. */
export interface PlainRead {
  /** Undefined for the node's own input. */
  readonly nodeName: string | undefined;
  readonly fields: readonly string[];
}

const PLAIN_READ =
  /^\s*\$(?:\('([^'\\\r\n]+)'\)\.(?:item|first\(\))\.)?json\.([A-Za-z_]\w*)((?:\.[A-Za-z_]\w*){0,50})\s*$/;

function plainRead(source: string): PlainRead | undefined {
  const match = PLAIN_READ.exec(source);
  return match
    ? { nodeName: match[1], fields: match[3] ? (match[2]! + match[3]).split('.') : [match[2]!] }
    : undefined;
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
    script = { language: 'expression', text: lead ? `(${code})` : code, lead, plain, facts: [] };
    if (expressions.size === MOST_SHARED) expressions.clear();
    expressions.set(source, script);
  }
  return script;
}

const FUNCTION_HEAD = 'async function body() {';

export function codeScript(source: string, language: 'javascript' | 'python'): Script {
  if (language === 'python') return { language, text: source, lead: 0, plain: undefined, facts: [] };
  return {
    language,
    text: `${FUNCTION_HEAD}${source}\n}`,
    lead: FUNCTION_HEAD.length,
    plain: undefined,
    facts: [],
  };
}

export interface Syntax {
  /** Absent for Python, and after an error. */
  readonly tree?: ESTree.Program;
  readonly error?: Span & { readonly message: string };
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

const STRING = String.raw`'[^'\\\r\n]*'|"[^"\\\r\n]*"|\x60[^\x60\\$]*\x60`;
const LITERAL = String.raw`(?:${STRING}|[1-9]\d*|0)`;
const PATH = String.raw`\$\w*(?:\??\.[A-Za-z_]\w*|\[${LITERAL}\]|\((?:${LITERAL}(?:, ?${LITERAL})*)?\))*`;
const OPERAND = `(?:${PATH}|${LITERAL})`;
/** The editor puts a comment before each `$fromAI`. */
const SIMPLE = new RegExp(String.raw`^\s*(?:/\*[\w-]+\*/ )?${OPERAND}(?: *(?:\|\||\+) *${OPERAND})*\s*$`);
const LONGEST_SIMPLE = 500;

/** Many other expressions are paths such as `$('A').item.json.b || 'none'`, which need no parser to be known sound. */
function isSimple(text: string): boolean {
  return text.length <= LONGEST_SIMPLE && SIMPLE.test(text);
}

let hostCompiles: ((text: string) => boolean) | undefined;

/** Lets a host lend its own compiler, which passes sound code five times as fast, since it builds no tree. */
export function lendCompiler(compiles: typeof hostCompiles): void {
  hostCompiles = compiles;
}

/** Why n8n will refuse the script. */
export function syntaxErrorOf(script: Script): Syntax['error'] {
  const { language, text } = script;
  if (language === 'python') return pythonSlip(text);
  if (script.plain || (language === 'expression' && isSimple(text))) return undefined;

  // `void` makes the function an expression, as it is in n8n, so that the code cannot close it early.
  if (language === 'javascript' && !syntaxOf.isKnown(script) && hostCompiles?.(`void ${text}`))
    return undefined;
  const { tree, error } = syntaxOf(script);
  if (language === 'javascript') {
    const body = tree?.body[0];
    const endsEarly = body && body.end !== text.length;
    return endsEarly ? { message: "Unexpected token: '}'", start: body.end! - 1, end: body.end! } : error;
  }
  // n8n's parser takes `await` anywhere.
  if (!tree) return /\bawait\b/.test(text) ? undefined : error;

  // n8n uses the first statement, and that has to give a value.
  const [first] = tree.body;
  if (!first) return { message: 'There is nothing between the braces', start: 0, end: text.length };
  if (first.type === 'ExpressionStatement') return undefined;
  return {
    message: 'It starts with a statement, and not with a value',
    start: first.start!,
    end: first.end!,
  };
}
