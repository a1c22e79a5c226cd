import { UserError } from '../../common/user-error.ts';
import { reach } from '../../export/graph.ts';
import { BASE } from '../../export/workflow.ts';
import {
  contentOf,
  expression,
  isBuiltExpression,
  isData,
  toParameter,
  type Expression,
} from '../expression.ts';
import { readFields } from '../scope.ts';
import type { Versioned } from '../settings.ts';
import { typeOf, withFields, type Shape } from '../shape.ts';
import type { Definition } from '../step.ts';
import type { IfUntyped } from '../types.ts';

export type Assignable =
  string | number | boolean | Expression | readonly unknown[] | { readonly [key: string]: unknown };

type Widened<Value> = Value extends string
  ? string
  : Value extends number
    ? number
    : Value extends boolean
      ? boolean
      : Value;

/** As in the editor, a field of no known type is a string. */
type Assigned<Value> = IfUntyped<
  Value,
  string,
  Value extends Expression<infer Type> ? IfUntyped<Type, string, Type> : Widened<Value>
>;

export type SetItem<Fields> = { -readonly [Key in keyof Fields & string]: Assigned<Fields[Key]> } & {};

export const SET_VERSIONS = [3.4, 3.3, 3.5] as const;

export interface SetOptions<Others extends boolean = boolean> extends Versioned<typeof SET_VERSIONS> {
  readonly includeOtherFields?: Others;
}

/** By default, n8n takes `a.b` for the field `b` inside `a`, and drops a field with one of these two names. */
const NO_PLAIN_PATH = /[.[]|^(?:constructor|prototype)$/;

export function setNode(
  given: unknown,
  { version = SET_VERSIONS[0], includeOtherFields }: SetOptions,
): Definition {
  return {
    type: `${BASE}set`,
    version,
    versions: SET_VERSIONS,
    options: ['includeOtherFields'],
    write(scope) {
      const fields = Object.entries(readFields(given, scope)).map(([name, value]) => toField(name, value));
      const assignments = fields.map(({ name, value, shape }, row) => ({
        id: scope.marks(row).id,
        name,
        value: toParameter(value),
        type: typeOf(shape),
      }));
      const options = fields.some(({ name }) => NO_PLAIN_PATH.test(name)) ? { dotNotation: false } : {};
      const own = Object.fromEntries(fields.map(({ name, shape }) => [name, shape]));
      return {
        parameters: { assignments: { assignments }, includeOtherFields, options },
        shape: includeOtherFields ? withFields(scope.input, own) : own,
      };
    },
  };
}

function toField(name: string, given: unknown): { name: string; value: unknown; shape: Shape } {
  if (name === '__proto__') throw new UserError('n8n drops a field named "__proto__": rename it');
  const value = isData(given)
    ? expression([jsonText(given)], Array.isArray(given) ? 'array' : 'object')
    : given;
  const { shape } = contentOf(value);
  return { name, value, shape: typeOf(shape) && shape !== 'date' ? shape : 'string' };
}

/** The editor holds a fixed list or object as JSON text. */
function jsonText(data: unknown): string {
  const inside = reach([data], (value) => (isData(value) ? Object.values(value) : []));
  if ([...inside].some(isBuiltExpression))
    throw new UserError(
      'a list or object that holds fields must be written as cast.array(js`…`) or cast.object(js`…`)',
    );
  // JSON would turn a function, NaN or a pattern into something else.
  for (const value of inside) if (value !== undefined && !isData(value)) contentOf(value);
  return JSON.stringify(data);
}
