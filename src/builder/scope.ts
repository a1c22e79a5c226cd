import type { Json, JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import {
  CONTENT,
  expression,
  isBuiltExpression,
  isData,
  toParameter,
  wordsFor,
  type Expression,
} from './expression.ts';
import { access, literal } from './javascript.ts';
import { requireField, type Shape } from './shape.ts';

/** What the editor keeps on one row of fields or conditions, and a run ignores. */
export interface RowMarks {
  readonly id?: string;
  readonly operator?: string;
  readonly rightValue?: Json;
}

/** What a node can see while its parameters are written. */
export interface Scope {
  readonly input: Shape;
  /** The item of an earlier node. It throws if there is none of that name. */
  earlier(name: string): Shape;
  marks(row: number): RowMarks;
}

/** Calls a function of `item` and `$`. Anything else is its own result. */
export function read<Result>(given: unknown, scope: Scope): Result {
  if (typeof given !== 'function') return given as Result;
  const $ = (name: string): Expression => pathTo(`$(${literal(name)}).item.json`, scope.earlier(name));
  return given(pathTo('$json', scope.input), $) as Result;
}

/** Reads values by their names: an object, or a whole item. */
export function readFields(given: unknown, scope: Scope): Readonly<Record<string, unknown>> {
  const fields = read<Record<string, unknown>>(given, scope);
  if (isBuiltExpression(fields) || (isData(fields) && !Array.isArray(fields))) return fields;
  throw new UserError(
    `it needs fields, as in (item) => ({ name: item.name }), and is given ${wordsFor(fields)}`,
  );
}

function pathTo(code: string, shape: Shape): Expression {
  const field = (key: string): Expression => pathTo(code + access(key), requireField(shape, key, code));
  // The fields are listed, so that `...item` copies them.
  return new Proxy(expression([{ code }], shape), {
    get: (target, key) => (typeof key === 'symbol' ? target[key as typeof CONTENT] : field(key)),
    ownKeys() {
      if (typeof shape === 'object') return Object.keys(shape);
      throw new UserError(
        `the fields of ${code} are not known, so they cannot be copied: name each one, declare them with \`returns\`, or give set() includeOtherFields`,
      );
    },
    getOwnPropertyDescriptor: (_, key) =>
      typeof shape === 'object' && Object.hasOwn(shape, key)
        ? { enumerable: true, configurable: true }
        : undefined,
  });
}

/** Writes parameters as JSON, with each function and expression in them worked out. */
export function toParameters(given: object, scope: Scope): JsonObject {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries.map(([key, value]) => [key, toJson(value, scope)]));
}

function toJson(given: unknown, scope: Scope): Json {
  const value = read<unknown>(given, scope);
  if (Array.isArray(value)) return value.map((entry) => toJson(entry, scope));
  return isData(value) ? toParameters(value, scope) : toParameter(value);
}
