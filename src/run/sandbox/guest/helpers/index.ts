// The methods and functions that n8n adds to expressions. They are bundled apart, and compiled on first use.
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

export { FUNCTIONS } from './functions.ts';

/** What `value.name` is where an expression calls it. `native` is the value's own method, if it has one. */
export function helperOf(value: unknown, name: string, native: unknown): unknown {
  if (!ALL.some((helpers) => Object.hasOwn(helpers, name))) return native;

  const helper = helpersOf(value, name)[name] ?? (native ? undefined : FOR_ANY_VALUE[name]);
  if (helper) return (...values: never[]) => helper(value as never, ...values);
  demand(value != null, `${name} can't be used on ${String(value)} value`);
  demand(native, `${name}() can't be used on this type of value`);
  return native;
}
