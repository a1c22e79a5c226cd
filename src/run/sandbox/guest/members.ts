// What a compiled expression calls in place of `value.name()` and `value[key]`.
import type * as Helpers from './helpers/index.ts';
import { library } from './libraries.ts';
import { ExpressionError } from './wall.ts';

export const helpers = (): typeof Helpers => library('helpers');

/** The helpers that take the place of a method of JavaScript or Luxon. Any other such method needs none loaded. */
const REPLACED = /^(?:reverse|plus|minus|keys|values|isEmpty)$/;

export function method(value: unknown, name: string, optional: boolean): unknown {
  if (value == null && optional) return () => undefined;
  const own = (value as Record<string, unknown> | undefined)?.[name];
  const native = typeof own === 'function' ? (own.bind(value) as unknown) : undefined;
  return native && !REPLACED.test(name) ? native : helpers().helperOf(value, name, native);
}

const INHERITED = new Set(['prototype', ...Object.getOwnPropertyNames(Object.prototype)]);

/** For a name that is worked out as the expression runs, n8n has another list than its forbidden names. */
export function allowedKey(key: unknown): unknown {
  if (typeof key === 'symbol') return key;
  const name = String(key);
  if (INHERITED.has(name)) throw new ExpressionError(`n8n lets no expression use "${name}"`);
  return name;
}
