// The methods and functions that n8n adds to expressions, as far as public workflows commonly use them.
import type { DateTime, DurationLike, LocaleOptions } from 'luxon';
import { isDateTime, luxon } from './dates.ts';
import { ExpressionError, host, stringify } from './wall.ts';

type Helpers = Record<string, (value: never, ...values: never[]) => unknown>;

const emptiness = <T>(isEmpty: (value: T) => boolean): Helpers => ({
  isEmpty,
  isNotEmpty: (value: T) => !isEmpty(value),
});

/** The units that n8n knows beside Luxon's own. */
const SHORT_UNITS: Record<string, string> = {
  ms: 'milliseconds',
  sec: 'seconds',
  secs: 'seconds',
  min: 'minutes',
  mins: 'minutes',
  hr: 'hours',
  hrs: 'hours',
};

/** One argument is Luxon's own, in which a number is milliseconds. */
function span(values: unknown[]): DurationLike {
  if (values.length === 1) return values[0] as DurationLike;
  const [amount = 0, unit = 'minutes'] = values as [number?, string?];
  return { [SHORT_UNITS[unit] ?? unit]: amount };
}

const HELPERS: Record<string, Helpers> = {
  nothing: emptiness(() => true),
  string: {
    ...emptiness((text: string) => text === ''),
    toJsonString: (text: string) => stringify(text),
    toBoolean: (text: string) => !/^(?:false|no|0|)$/i.test(text),
    length: (text: string) => text.length,
    toNumber: (text: string) => (Number.isNaN(Number(text)) ? host.toNumber(text) : Number(text)),
    parseJson(text: string) {
      const hint = text.includes("'") ? ". Check you're using double quotes" : '';
      if (host.jsonError(text)) throw new ExpressionError(`Parsing failed${hint}`);
      return JSON.parse(text) as unknown;
    },
    toDateTime(text: string, format?: string) {
      const date = luxon().DateTime.fromISO(text, { setZone: true });
      return date.isValid && !format ? date : host.unsupported('toDateTime() on text that is no ISO date');
    },
  },
  number: {
    round: (value: number, places = 0) => Number(value.toFixed(places)),
    floor: Math.floor,
    ceil: Math.ceil,
    toBoolean: (value: number) => value !== 0,
  },
  boolean: { toNumber: Number },
  array: {
    ...emptiness((list: unknown[]) => list.length === 0),
    toJsonString: (list: unknown[]) => stringify(list),
    first: (list: unknown[]) => list[0],
    last: (list: unknown[]) => list.at(-1),
    reverse: (list: unknown[]) => [...list].reverse(),
  },
  object: {
    ...emptiness((object: object) => Object.keys(object).length === 0),
    toJsonString: (object: object) => stringify(object),
    keys: Object.keys,
    values: Object.values,
    hasField: (object: object, name: string) => name in object,
  },
  date: emptiness(() => false),
  dateTime: {
    format: (date: DateTime, format: string, options?: LocaleOptions) => date.toFormat(format, options),
    plus: (date: DateTime, ...values: unknown[]) => date.plus(span(values)),
    minus: (date: DateTime, ...values: unknown[]) => date.minus(span(values)),
    toDateTime: (date: DateTime) => date,
  },
};

/** n8n takes text in just this form for a date, whose helpers are others than those of text. */
const isDateText = (value: unknown): boolean =>
  typeof value === 'string' && /^\d{4}-.{18}Z$/.test(value) && new Date(value).toJSON() === value;

function kindOf(value: unknown, name: string): string {
  if (value == null) return 'nothing';
  if (Array.isArray(value)) return 'array';
  if (value instanceof Date || (name !== 'toDateTime' && isDateText(value))) return 'date';
  return isDateTime(value) ? 'dateTime' : typeof value;
}

const isNative = (name: string): boolean =>
  [String, Array, Number, Date].some(({ prototype }) => name in prototype);

/** What `value.name` is where an expression calls it. */
export function method(value: unknown, name: string, optional: boolean): unknown {
  if (value == null && optional) return () => undefined;
  const kind = kindOf(value, name);
  const own = (value as Record<string, unknown> | undefined)?.[name];
  const helpers = HELPERS[kind] ?? {};
  if (Object.hasOwn(helpers, name)) return (...values: never[]) => helpers[name]!(value as never, ...values);
  if (typeof own === 'function') return own.bind(value) as unknown;
  if (isNative(name)) return undefined;
  if (value == null && Object.values(HELPERS).some((others) => Object.hasOwn(others, name)))
    throw new ExpressionError(`${name} can't be used on ${String(value)} value`);
  return host.unsupported(
    `the method ${name}() on ${value == null ? 'a missing value' : `a value of type ${kind}`}`,
  );
}

const INHERITED = new Set(['prototype', ...Object.getOwnPropertyNames(Object.prototype)]);

/** For a name that is worked out as the expression runs, n8n has another list than its forbidden names. */
export function allowedKey(key: unknown): unknown {
  if (typeof key === 'symbol') return key;
  const name = String(key);
  if (INHERITED.has(name)) throw new ExpressionError(`n8n lets no expression use "${name}"`);
  return name;
}

export const FUNCTIONS = {
  $if:
    (): unknown =>
    (test: unknown, whenTrue: () => unknown, whenFalse = (): unknown => false) =>
      test ? whenTrue() : whenFalse(),
  $ifEmpty: (): unknown => (value: unknown, fallback: unknown) =>
    value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0)
      ? fallback
      : value,
};
