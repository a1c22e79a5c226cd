import { NO_FIELDS, type Field, type Shape } from './fields.ts';

/** The input, or a field of something. */
const RETURNS_UNKNOWN = /^return\s+(?:items?|\$json|\$input\.all\(\)|[\w$]+\.[\w.]+)\s*[;}]/;
const ITEM_START = /\bjson\s*:\s*(?:\{|(?!true|false)[\w$])|\breturn\s*(?:\[\s*)?\{(?!\s*json\b)/g;
/** Comments, texts, a key with the start of its value, a spread, and brackets. */
const TOKEN =
  /\/\/.*|\/\*[^*]*\*\/|(?:([\w$]+)|'([^'\n]*)'|"([^"\n]*)"|`[^`]*`)(\s*:\s*\{?)?|\.\.\.|[,()[\]{}]/g;

/**
 * Fields that the items of a Code node surely have, from the last item that its text writes out.
 * It takes no parser, and most reads need nothing more. What is inside a field is left out.
 * Undefined where the text shows that the shape is not known either.
 */
export function outlineOf(code: string): Shape {
  if (RETURNS_UNKNOWN.test(code.slice(code.lastIndexOf('return')))) return undefined;
  const start = [...code.matchAll(ITEM_START)].at(-1);
  if (!start) return NO_FIELDS;
  return start[0].endsWith('{') ? keysFrom(code, start.index + start[0].length) : undefined;
}

function keysFrom(code: string, start: number): Shape {
  const fields = new Map<string, Field>();
  let depth = 0;
  let expectsKey = true;
  TOKEN.lastIndex = start;
  for (let match = TOKEN.exec(code); match && depth >= 0; match = TOKEN.exec(code)) {
    const [token, name, single, double] = match;
    if (token.startsWith('/')) continue;
    const key = name ?? single ?? double;
    const opensObject = token.endsWith('{');
    if (expectsKey && key !== undefined) fields.set(key, opensObject ? { inside: NO_FIELDS } : {});
    // Only a spread of the input leaves the shape known.
    if (
      expectsKey &&
      token === '...' &&
      !SPREADS_INPUT.test(code.slice(TOKEN.lastIndex, TOKEN.lastIndex + 30))
    )
      return undefined;
    if (opensObject || token === '(' || token === '[') depth++;
    else if (token === '}' || token === ')' || token === ']') depth--;
    expectsKey = depth === 0 && token === ',';
  }
  return fields;
}

const SPREADS_INPUT = /^(?:\$json|\$input\.item\.json|\w+\.json)\s*[,}]/;
