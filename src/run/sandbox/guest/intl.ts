// QuickJS has no `Intl`, so the host's does the work.
import { globals, host } from './wall.ts';

/** JSON has no way to write NaN or Infinity, and `Intl` takes their names. */
function plain(given: unknown): unknown {
  const value = given instanceof Date ? given.getTime() : given;
  return typeof value === 'number' && !Number.isFinite(value) ? `${value}` : value;
}

function ask<T>(format: string, method: string, locale: unknown, options: unknown, values: unknown[]): T {
  try {
    return host.intl(format, method, locale, options, values.map(plain)) as T;
  } catch (error) {
    throw new RangeError((error as Error).message);
  }
}

const METHODS = ['format', 'formatToParts', 'formatRange', 'resolvedOptions', 'compare', 'select', 'of'];

function formatter(format: string): unknown {
  return function (locale: unknown, options: unknown) {
    const made: Record<string, unknown> = {};
    for (const name of METHODS)
      made[name] = (...values: unknown[]) => ask(format, name, locale, options, values);
    return made;
  };
}

/** Luxon asks it on which day a week starts. */
function Locale(locale: unknown): object {
  const getWeekInfo = (): unknown => ask('Locale', 'getWeekInfo', locale, undefined, []);
  return new Proxy(
    { getWeekInfo },
    { get: (_, name) => (name === 'getWeekInfo' ? getWeekInfo : host.unsupported('Intl.Locale')) },
  );
}
Object.assign(Locale.prototype as object, { getWeekInfo: undefined });

const FORMATS = 'DateTimeFormat NumberFormat Collator RelativeTimeFormat ListFormat PluralRules DisplayNames';
const NOT_MODELLED = 'Segmenter DurationFormat getCanonicalLocales supportedValuesOf';

const intl: Record<string, unknown> = { Locale };
Object.defineProperty(globals, 'Intl', { value: intl, writable: true });
for (const name of FORMATS.split(' ')) intl[name] = formatter(name);
for (const name of NOT_MODELLED.split(' '))
  intl[name] = function () {
    host.unsupported(`Intl.${name}`);
  };

for (const method of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'] as const) {
  Date.prototype[method] = function (this: Date, locale?: unknown, options?: unknown) {
    return ask<string>('Date', method, locale, options, [this]);
  };
}

for (const method of ['toLocaleUpperCase', 'toLocaleLowerCase'] as const) {
  String.prototype[method] = function (this: string, locale?: unknown) {
    return ask<string>('String', method, locale, undefined, [String(this)]);
  };
}

Number.prototype.toLocaleString = function (this: number, locale?: unknown, options?: unknown) {
  return ask<string>('NumberFormat', 'format', locale, options, [Number(this)]);
};

String.prototype.localeCompare = function (this: string, other: string, locale?: unknown, options?: unknown) {
  return ask<number>('Collator', 'compare', locale, options, [String(this), String(other)]);
};
