import { parse } from 'meriyah';
import { unicodeEscape } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { FORBIDDEN_NAMES } from '../script/forbidden-names.ts';
import { walk } from '../script/tree.ts';

const ESCAPES: Record<string, string> = { "'": "\\'", '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Two braces would end an expression even inside a string, and n8n refuses one that spells `.constructor`. */
const UNSAFE = /['\\\p{Cc}\p{Cs}\u2028\u2029]|\{(?=\{)|\}(?=\})|c(?=onstructor)/gu;

/** A value as JavaScript, fit for a Code node and for the inside of `{{ }}`. */
export function literal(value: string | number | boolean | null): string {
  if (typeof value !== 'string') return String(value);
  return `'${value.replace(UNSAFE, (character) => ESCAPES[character] ?? unicodeEscape(character))}'`;
}

function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

export function isIndex(key: string): boolean {
  return /^(?:0|[1-9]\d{0,8})$/.test(key);
}

export function checkReadable(field: string): void {
  if (FORBIDDEN_NAMES.has(field))
    throw new UserError(
      `n8n stops the run when an expression reads a field named "${field}": give the field another name, in a Code node if it comes from outside`,
    );
}

/** How often code uses a name as a variable. Undefined if it is no expression, which lint reports. */
export function usesOf(name: string, code: string): number | undefined {
  try {
    let uses = 0;
    walk(parse(`(${code}\n)`), ({ tree, parent, key }) => {
      const isAfterDot =
        key === 'property' && parent?.tree.type === 'MemberExpression' && !parent.tree.computed;
      if (tree.type === 'Identifier' && tree.name === name && !isAfterDot) uses++;
    });
    return uses;
  } catch {
    return undefined;
  }
}

/** What follows an object to read one of its keys: `.a`, `[0]` or `['a b']`. */
export function access(key: string): string {
  if (isIndex(key)) return `[${key}]`;
  return isIdentifier(key) && !key.startsWith('constructor') ? `.${key}` : `[${literal(key)}]`;
}

/** A key of an object literal. Only a computed `__proto__` is a key like any other. */
export function propertyKey(key: string, quote: (text: string) => string = literal): string {
  if (key === '__proto__') return `[${quote(key)}]`;
  return isIdentifier(key) ? key : quote(key);
}
