import { NO_FIELDS, type Field, type Shape } from './fields.ts';
import type { Returned } from './returned.ts';

/** The input, or a field of something. */
const RETURNS_UNKNOWN = /^return\s+(?:items?|\$json|\$input\.all\(\)|[\w$]+\.[\w.]+)\s*[;}]/;
const ITEM_START = /\bjson\s*:\s*(?:\{|(?!true|false)[\w$])|\breturn\s*(?:\[\s*)?\{(?!\s*json\b)/g;
/** An object that may become an item by way of a variable, a list or a callback. */
const OTHER_LITERAL = /(?:push\(|=> ?\(|[=[?])\s*\{/;

/**
 * What a Code node surely returns, from the last item that its text writes out.
 * It takes no parser, and most reads need nothing more. Undefined where the text shows that the shape is not known.
 */
export function outlineOf(code: string): Returned | undefined {
  if (RETURNS_UNKNOWN.test(code.slice(code.lastIndexOf('return')))) return undefined;
  const opening = code.match(ITEM_START)?.at(-1);
  if (!opening) return OTHER_LITERAL.test(code) ? { fields: NO_FIELDS, keepsInput: false } : undefined;
  if (!opening.endsWith('{')) return undefined;
  const start = code.lastIndexOf(opening) + opening.length;
  SPREADS_INPUT.lastIndex = start;
  const keepsInput = SPREADS_INPUT.test(code);
  TOKEN.lastIndex = keepsInput ? SPREADS_INPUT.lastIndex : start;
  return { fields: keysAhead(code, 0), keepsInput };
}

const SPREADS_INPUT = /\s*\.\.\.(?:\$json|\$input\.item\.json|\w+\.json)\s*,/y;
/** Comments, texts, a key with the start of its value, a spread, and brackets. */
const TOKEN =
  /\/\/.*|\/\*[^*]*\*\/|(?:([\w$]+)|'([^'\n]*)'|"([^"\n]*)"|`[^`]*`)(\s*:\s*\{?)?|\.\.\.|[,()[\]{}]/g;
const DEEPEST = 3;

/** Reads on to the end of the object that `TOKEN` is in. */
function keysAhead(code: string, level: number): Shape {
  const fields = new Map<string, Field>();
  let hasSpread = false;
  let expectsKey = true;
  for (let depth = 0; depth >= 0;) {
    const match = TOKEN.exec(code);
    if (!match) break;
    const [token, name, single, double] = match;
    if (token.startsWith('/')) continue;
    const key = expectsKey ? (name ?? single ?? double) : undefined;
    const isNested = key !== undefined && token.endsWith('{') && level < DEEPEST;
    if (key !== undefined) fields.set(key, isNested ? { inside: keysAhead(code, level + 1) } : {});
    hasSpread ||= expectsKey && token === '...';
    if (!isNested) depth += DEPTH_CHANGES.get(token.at(-1)!) ?? 0;
    expectsKey = depth === 0 && token === ',';
  }
  return hasSpread ? undefined : fields;
}

const DEPTH_CHANGES = new Map(Object.entries({ '{': 1, '(': 1, '[': 1, '}': -1, ')': -1, ']': -1 }));
