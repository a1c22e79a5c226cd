// The ways in which nodes and scripts make one object from another.
import { isNullish } from './cases.ts';
import { union } from './taint.ts';
import {
  canBe,
  canHaveFields,
  ELEMENT,
  fieldOf,
  isIndex,
  isOnly,
  join,
  list,
  object,
  OBJECT,
  UNDEFINED,
  unknown,
  valueOf,
  withCases,
  type Value,
} from './value.ts';

export const EMPTY_OBJECT = object([]);

/** Sets the field at a path. A number in the path makes a list. */
export function withField(value: Value, [key, ...rest]: readonly string[], field: Value): Value {
  if (key === undefined) return field;
  if (isIndex(key) && !isOnly(value, 'object')) {
    const element = fieldOf(value, ELEMENT);
    return list(join(element, withField(element, rest, field)));
  }
  return withFields(value, [[key, rest.length > 0 ? withField(fieldOf(value, key), rest, field) : field]]);
}

export function withFields(value: Value, added: Iterable<readonly [string, Value]>): Value {
  const base = canHaveFields(value) ? value : EMPTY_OBJECT;
  const fields = new Map(base.fields);
  for (const [key, field] of added) fields.set(key, field);
  return valueOf(OBJECT, base.taints, fields, base.isOpen);
}

export function withoutField(value: Value, [key, ...rest]: readonly string[]): Value {
  const field = key === undefined ? undefined : value.fields?.get(key);
  if (!field) return value;
  const fields = new Map(value.fields);
  if (rest.length > 0) fields.set(key!, withoutField(field, rest));
  else fields.delete(key!);
  return valueOf(value.cases, value.taints, fields, value.isOpen);
}

/** The object `{ ...base, ...top }`. */
export function spread(base: Value, top: Value): Value {
  if (!canHaveFields(top)) return base;
  const fields = new Map(base.fields);
  if (top.isOpen) for (const [key, field] of fields) fields.set(key, join(field, unknown(top.taints)));
  const isSure = !top.cases.some(({ kind }) => isNullish(kind));
  for (const [key, field] of top.fields ?? [])
    fields.set(
      key,
      isSure && !canBe(field, 'undefined') ? field : overlaid(fieldOf(base, key), field, isSure),
    );
  return valueOf(OBJECT, union(base.taints, top.taints), fields, base.isOpen || top.isOpen);
}

/** A field that may be missing leaves the one below it in place. */
function overlaid(below: Value, field: Value, isSure: boolean): Value {
  if (isSure && isOnly(below, 'undefined')) return field;
  return join(
    below,
    withCases(
      field,
      field.cases.filter(({ kind }) => kind !== 'undefined'),
    ),
  );
}

/** The names of the fields that the value is known to be able to have. */
export function fieldNames({ fields }: Value): string[] {
  return [...(fields ?? [])].filter(([, field]) => !isOnly(field, 'undefined')).map(([name]) => name);
}

/** Whether the key is certain not to be there. One that code has set from a missing field is there. */
export function lacks(value: Value, key: string): boolean {
  if (key === 'length' || isIndex(key) || canBe(value, 'any') || canBe(value, 'array')) return false;
  return (canBe(value, 'object') || canBe(value, 'string')) && fieldOf(value, key) === UNDEFINED;
}
