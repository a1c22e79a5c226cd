import type { Json, JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { isBuiltExpression, isData, standIn, toParameter, wordsFor, type Expression } from './expression.ts';
import { refusal, refuse, rethrowingRefusals, type Deferred } from './guard/deferred.ts';
import { checkReader, ITEM } from './guard/source.ts';
import { access, checkReadable, literal } from './javascript.ts';
import { fieldOf, requireField, type Shape } from './shape.ts';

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
  const reader = given as (item: Expression, $: (name: string) => Expression) => Result;
  const itemAt = (code: string, shape: Shape): Expression => pathTo({ code, shape, isItem: true });
  const $ = (name: string): Expression => itemAt(`$(${literal(name)}).item.json`, scope.earlier(name));
  checkReader(reader);
  return rethrowingRefusals(() => reader(itemAt('$json', scope.input), $));
}

/** Reads values by their names: an object, or a whole item. */
export function readFields(given: unknown, scope: Scope): Readonly<Record<string, unknown>> {
  const fields = read<Record<string, unknown>>(given, scope);
  if (isBuiltExpression(fields) || (isData(fields) && !Array.isArray(fields))) return fields;
  throw new UserError(
    `it needs fields, as in (item) => ({ name: item.name }), and is given ${wordsFor(fields)}`,
  );
}

interface Path {
  readonly code: string;
  readonly shape: Shape;
  readonly isItem?: boolean;
  /** The code with each `?.` that it was written with. */
  readonly optionalCode?: string;
  /** The next key is read with `?.`. */
  readonly isOptional?: boolean;
}

function pathTo(path: Path): Expression {
  const { code, shape, isItem, optionalCode, isOptional } = path;
  const description: Deferred = isItem
    ? { name: code, settled: ITEM.settled }
    : { name: code, settled: [], optional: () => pathTo({ ...path, isOptional: true }) };

  function field(key: string): Expression {
    if (
      typeof shape === 'string' &&
      !fieldOf(shape, key) &&
      (key in Object('') || key in [] || key in Object(0))
    )
      refuse('a method', description);
    checkReadable(key);
    if (code.endsWith('.item.json.item') && key === 'json' && shape === 'unknown')
      throw refusal(`$() gives the item's fields themselves: leave out .item.json, as in $('Name').field`);
    const step = access(key);
    return pathTo({
      code: code + step,
      shape: requireField(shape, key, code),
      optionalCode: (optionalCode ?? code) + (isOptional ? step.replace(/^\.?/, '?.') : step),
    });
  }

  return standIn({ parts: [{ code, optionalCode }], shape }, description, {
    field,
    // The fields are listed, so that `...item` copies them.
    ownKeys() {
      if (typeof shape === 'object') return Object.keys(shape);
      throw refusal(
        `the fields of ${code} are not known, so they cannot be copied or listed: name each one, declare them with \`returns\`, give set() includeOtherFields, or work on them in js\`…\``,
      );
    },
    getOwnPropertyDescriptor(_, key) {
      if (typeof shape !== 'object') refuse('Object.hasOwn()', description);
      return Object.hasOwn(shape, key) ? { enumerable: true, configurable: true } : undefined;
    },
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
