// The methods and functions that n8n adds to expressions, as far as public workflows commonly use them.
import type { DateTime, DurationLike } from 'luxon';
import { isDateTime, luxon } from './dates.ts';
import { ExpressionError, host, stringify } from './wall.ts';

type Helpers = Record<string, (value: never, ...values: never[]) => unknown>;

const emptiness = <T>(isEmpty: (value: T) => boolean): Helpers => ({
  isEmpty,
  isNotEmpty: (value: T) => !isEmpty(value),
});

const span = (amount: DurationLike, unit?: string): DurationLike =>
  typeof amount === 'number' ? { [unit ?? 'milliseconds']: amount } : amount;

const HELPERS: Record<string, Helpers> = {
  nothing: emptiness(() => true),
  string: {
    ...emptiness((text: string) => text === ''),
    toJsonString: (text: string) => stringify(text),
    toBoolean: (text: string) => !/^(?:false|no|0)$/i.test(text),
    toNumber(text: string) {
      if (Number.isNaN(Number(text))) throw new ExpressionError('cannot convert to number');
      return Number(text);
    },
    parseJson(text: string) {
      if (host.jsonError(text)) throw new ExpressionError('Parsing failed');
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
  },
  object: {
    ...emptiness((object: object) => Object.keys(object).length === 0),
    toJsonString: (object: object) => stringify(object),
    keys: Object.keys,
    values: Object.values,
    hasField: (object: object, name: string) => name in object,
  },
  dateTime: {
    format: (date: DateTime, format = 'yyyy-MM-dd') => date.toFormat(format),
    plus: (date: DateTime, amount: DurationLike, unit?: string) => date.plus(span(amount, unit)),
    minus: (date: DateTime, amount: DurationLike, unit?: string) => date.minus(span(amount, unit)),
    toDateTime: (date: DateTime) => date,
  },
};

function kindOf(value: unknown): string {
  if (value == null) return 'nothing';
  if (Array.isArray(value)) return 'array';
  if (value instanceof Date) return 'date';
  return isDateTime(value) ? 'dateTime' : typeof value;
}

const isNative = (name: string): boolean =>
  [String, Array, Number, Date].some(({ prototype }) => name in prototype);

/** What `value.name` is where an expression calls it. */
export function method(value: unknown, name: string, optional: boolean): unknown {
  if (value == null && optional) return () => undefined;
  const kind = kindOf(value);
  const own = (value as Record<string, unknown> | undefined)?.[name];
  const helpers = HELPERS[kind] ?? {};
  if (Object.hasOwn(helpers, name) && (typeof own !== 'function' || kind === 'dateTime'))
    return (...values: never[]) => helpers[name]!(value as never, ...values);
  if (typeof own === 'function') return own.bind(value) as unknown;
  if (isNative(name)) return undefined;
  if (value == null && Object.values(HELPERS).some((others) => Object.hasOwn(others, name)))
    throw new ExpressionError(`${name} can't be used on ${String(value)} value`);
  return host.unsupported(
    `the method ${name}() on ${value == null ? 'a missing value' : `a value of type ${kind}`}`,
  );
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
