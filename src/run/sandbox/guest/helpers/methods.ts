// The methods that n8n adds to values in expressions.
import { isDateTime } from '../dates.ts';
import { DATES } from './dates.ts';
import { demand, emptiness, hasFields, type Helpers } from './kinds.ts';
import { LISTS } from './lists.ts';
import { BOOLEANS, NUMBERS } from './numbers.ts';
import { OBJECTS } from './objects.ts';
import { TEXT } from './text.ts';

const BY_TYPE: Record<string, Helpers> = { string: TEXT, number: NUMBERS, boolean: BOOLEANS };
const ALL = [TEXT, NUMBERS, BOOLEANS, LISTS, DATES, OBJECTS];
const FOR_ANY_VALUE = emptiness((value) => !value);

/** n8n gives text in just this form the helpers of dates. It stays text, so most of them find the date invalid. */
const isDateText = (value: unknown): boolean =>
  typeof value === 'string' && /^\d{4}-.{18}Z$/.test(value) && new Date(value).toJSON() === value;

function helpersOf(value: unknown, name: string): Helpers {
  if (isDateText(value) && name !== 'toDate' && name !== 'toDateTime') return DATES;
  if (Array.isArray(value)) return LISTS;
  if (value instanceof Date || isDateTime(value)) return DATES;
  return hasFields(value) ? OBJECTS : (BY_TYPE[typeof value] ?? {});
}

/** What `value.name` is where an expression calls it. */
export function method(value: unknown, name: string, optional: boolean): unknown {
  if (value == null && optional) return () => undefined;
  const own = (value as Record<string, unknown> | undefined)?.[name];
  const native = typeof own === 'function' ? (own.bind(value) as unknown) : undefined;
  if (!ALL.some((helpers) => Object.hasOwn(helpers, name))) return native;

  const helper = helpersOf(value, name)[name] ?? (native ? undefined : FOR_ANY_VALUE[name]);
  if (helper) return (...values: never[]) => helper(value as never, ...values);
  demand(value != null, `${name} can't be used on ${String(value)} value`);
  demand(native, `${name}() can't be used on this type of value`);
  return native;
}

const INHERITED = new Set(['prototype', ...Object.getOwnPropertyNames(Object.prototype)]);

/** For a name that is worked out as the expression runs, n8n has another list than its forbidden names. */
export function allowedKey(key: unknown): unknown {
  if (typeof key === 'symbol') return key;
  const name = String(key);
  demand(!INHERITED.has(name), `n8n lets no expression use "${name}"`);
  return name;
}
