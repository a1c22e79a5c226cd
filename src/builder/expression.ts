import { UserError } from '../common/user-error.ts';
import {
  defer,
  deferredOf,
  giving,
  refusal,
  refuse,
  type Deferred,
  type Question,
} from './guard/deferred.ts';
import { access, literal, usesOf } from './javascript.ts';
import { typeOf, type FieldType, type Shape } from './shape.ts';
import type { Described, Untyped } from './types.ts';

export type Literal = string | number | boolean | null;

/** Text that stays text, JavaScript for one pair of `{{ }}`, n8n's own syntax, or a value that is not text. */
export type Part =
  | string
  | {
      readonly code: string;
      readonly compound?: true;
      /** A path with the `?.` that it was written with. Alone in its braces it needs none: n8n gives it no value. */
      readonly optionalCode?: string;
    }
  | { readonly raw: string }
  | { readonly constant: number | boolean | null };

export interface Content {
  readonly parts: readonly Part[];
  readonly shape: Shape;
}

export const CONTENT: unique symbol = Symbol('content');
declare const TYPE: unique symbol;

/** A value that n8n works out when the node runs. */
export interface Expression<Type = unknown> {
  readonly [CONTENT]: Content;
  readonly [TYPE]?: { readonly type: Type };
}

export type Value<Type = Literal> = Type | Expression<Type>;

export function isBuiltExpression(value: unknown): value is Expression {
  return typeof value === 'object' && value !== null && (value as Expression)[CONTENT] !== undefined;
}

/** A list, or an object in `{ }`. */
export function isData(value: unknown): value is Readonly<Record<string, unknown>> {
  return Array.isArray(value) || (kindOf(value) === 'Object' && !deferredOf(value));
}

/** Such as `Date` or `Promise`. Unlike a prototype, it is the same in a test runner's context. */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function expression<Type>(
  parts: readonly Part[],
  shape: Shape,
  settled: readonly Question[] = [],
): Expression<Type> {
  const [first] = parts;
  const name =
    parts.length === 1 && typeof first === 'object' && 'code' in first ? first.code : 'an expression';
  return standIn({ parts, shape }, { name, settled });
}

/** What a template holds in place of a value. It refuses each use that a proxy can notice, but for those in `allowed`. */
export function standIn<Type>(
  content: Content,
  given: Deferred,
  { field, ...allowed }: ProxyHandler<object> & { readonly field?: (key: string) => unknown } = {},
): Expression<Type> {
  const mayBeList = [undefined, 'array'].includes(typeOf(content.shape));
  const description = mayBeList ? given : { ...given, settled: [...given.settled, 'list' as const] };
  const refusing = (use: string) => (): never => refuse(use, description);
  const members: Record<PropertyKey, unknown> = {
    [CONTENT]: content,
    [Symbol.toPrimitive]: refusing('a conversion'),
    [Symbol.iterator]: refusing('a loop'),
  };
  const proxy = new Proxy(members, {
    get(_, key) {
      if (typeof key === 'symbol') return members[key];
      if (key === 'toJSON') refuse('JSON.stringify()', description);
      // `await` asks for `then`.
      return field ? field(key) : key === 'then' ? undefined : refuse('a property', description);
    },
    has: refusing('in'),
    set: refusing('a change'),
    deleteProperty: refusing('a change'),
    ownKeys: refusing('a copy'),
    getOwnPropertyDescriptor: refusing('Object.hasOwn()'),
    ...allowed,
  });
  return defer(proxy, description) as Expression<Type>;
}

export function contentOf(value: unknown): Content {
  if (isBuiltExpression(value)) return value[CONTENT];
  if (typeof value === 'string') return { parts: [value], shape: 'string' };
  if (value === null) return { parts: [{ constant: null }], shape: 'unknown' };
  if (typeof value === 'boolean') return { parts: [{ constant: value }], shape: 'boolean' };
  if (typeof value === 'number' && Number.isFinite(value))
    return { parts: [{ constant: value }], shape: 'number' };
  throw new UserError(
    `${wordsFor(value)} cannot be a value here: give text, a number, true, false or a field`,
  );
}

export function wordsFor(value: unknown): string {
  if (typeof value === 'number' || value == null) return String(value);
  return (
    deferredOf(value)?.name ?? `a JavaScript ${typeof value === 'object' ? kindOf(value) : typeof value}`
  );
}

/** A replacer for JSON.stringify(), which would drop a function, and turn NaN or a Map into something else. */
export function refusingLosses(key: string, value: unknown): unknown {
  const isKept =
    value == null || isData(value) || ['string', 'boolean'].includes(typeof value) || Number.isFinite(value);
  if (isKept) return value;
  throw new UserError(`"${key}" is ${wordsFor(value)}, which JSON cannot hold`);
}

/** The value as a node's parameter holds it. Text becomes an expression only where it has to. */
export function toParameter(value: unknown): Literal {
  const parts = joinText(contentOf(value).parts);
  const [only = ''] = parts;
  if (parts.length <= 1 && typeof only === 'string' && !only.startsWith('=')) return only;
  if (parts.length === 1 && typeof only === 'object' && 'constant' in only) return only.constant;
  return `=${parts.map(partText).join('')}`;
}

function joinText(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === 'string' && typeof last === 'string') joined[joined.length - 1] = last + part;
    else if (part !== '') joined.push(part);
  }
  return joined;
}

/** What n8n would take for syntax, unescape or refuse in the text around `{{ }}`. */
const NOT_PLAIN = /[{\\]{2,}|\\|\{$|(?<=\.\s{0,200})constructor/g;

function partText(part: Part): string {
  if (typeof part === 'string') return part.replace(NOT_PLAIN, (found) => `{{ ${literal(found)} }}`);
  if ('raw' in part) return part.raw;
  return `{{ ${'code' in part ? part.code : literal(part.constant)} }}`;
}

/** The value as one operand of JavaScript. */
function operand(value: unknown): string {
  const operands = joinText(contentOf(value).parts).map((part) => {
    if (typeof part === 'string') return literal(part);
    if ('raw' in part) throw new UserError('expr() cannot go inside js`…` or concat(): write js`…` there');
    if ('constant' in part) return literal(part.constant);
    return part.compound ? `(${part.code})` : (part.optionalCode ?? part.code);
  });
  return operands.length > 1 ? `[${operands.join(', ')}].join('')` : (operands[0] ?? "''");
}

/** Text with fields in it. Whatever else it holds, such as braces or backslashes, arrives as written. */
export function text(
  strings: readonly string[],
  ...values: readonly (Literal | Expression)[]
): Expression<string> {
  const parts = strings.flatMap((string, at): Part[] => {
    const inserted = at < values.length ? contentOf(values[at]).parts : [];
    return [
      string,
      ...inserted.map((part) => (typeof part === 'object' && 'constant' in part ? `${part.constant}` : part)),
    ];
  });
  const isFilled = parts.some((part) => typeof part === 'string' && part !== '');
  return expression(parts, 'string', isFilled ? ['presence', 'truth'] : ['presence']);
}

/** Joins strings in one pair of braces: `{{ $json.id + '-review' }}`. */
export function concat(...values: readonly [Value<string>, ...Value<string>[]]): Expression<string> {
  return expression([{ code: values.map(operand).join(' + '), compound: true }], 'string', ['presence']);
}

/** JavaScript for n8n to run, untyped. Fields and values go in as operands, never as code. */
export function js(
  { raw }: TemplateStringsArray,
  ...values: readonly (Literal | Expression)[]
): Expression<Untyped> {
  const code = String.raw({ raw }, ...values.map(operand));
  if (code.includes('}}'))
    throw new UserError('n8n ends an expression at "}}": put a space between the braces');
  checkOperands(raw, values);
  return expression([{ code, compound: true }], 'unknown');
}

const OPERAND = '$operand';

/** Inside quotes, a field would reach n8n as the text of its own path. A number or boolean is the same anywhere. */
function checkOperands(raw: readonly string[], values: readonly unknown[]): void {
  const marked = values.map((value) =>
    typeof value === 'string' || isBuiltExpression(value) ? OPERAND : value,
  );
  const count = marked.filter((value) => value === OPERAND).length;
  if (count > 0 && (usesOf(OPERAND, String.raw({ raw }, ...marked)) ?? count) < count)
    throw refusal(
      "js`…` takes a value only as an operand, and not inside quotes or a pattern, or after a dot. Write js`'Hi ' + ${item.a}`, or js`${item.a}[${item.key}]`",
    );
}

/** A list of values, as JavaScript for n8n to run. */
export function listOf(values: readonly (Literal | Expression)[]): Expression<Untyped> {
  return expression([{ code: `[${values.map(operand).join(', ')}]` }], 'array');
}

/** `$(node).field`, where no function of `(item, $)` is at hand. */
export function fieldAt(node: string, field: string): Expression<Untyped> {
  return expression([{ code: `$(${literal(node)}).item.json${access(field)}` }], 'unknown');
}

/** A field in expression mode, exactly as n8n's editor shows it, and untyped: `expr('Hi {{ $json.name }}')`. */
export function expr(source: string): Expression<Untyped> {
  return expression([{ raw: source }], 'unknown');
}

function castTo<Type extends FieldType>(
  type: Type,
): (value: Literal | Expression) => Expression<Described<Type>> {
  return (value) => expression(contentOf(value).parts, type);
}

/** States a value's type. Edit Fields then converts the value, as its type menu does. */
export const cast = {
  string: castTo('string'),
  number: castTo('number'),
  boolean: castTo('boolean'),
  array: castTo('array'),
  object: castTo('object'),
};

for (const make of [js, expr, ...Object.values(cast)])
  giving({ name: 'an expression', settled: ['list'] }, make);
for (const make of [text, concat]) giving({ name: 'a text', settled: ['presence', 'list'] }, make);
