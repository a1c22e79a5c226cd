// The host's side of the sandbox's `Intl`.
import { COST, type Meter } from '../meter.ts';
import { modelled } from '../stops.ts';
import { SERVER } from '../time-zone.ts';

type Formatter = Record<string, (...values: unknown[]) => unknown>;
type Format = (locale: string[], options: object) => object;

const FORMATS: Record<string, Format> = {
  DateTimeFormat: (locale, options) => new Intl.DateTimeFormat(locale, options),
  NumberFormat: (locale, options) => new Intl.NumberFormat(locale, options),
  Collator: (locale, options) => new Intl.Collator(locale, options),
  RelativeTimeFormat: (locale, options) => new Intl.RelativeTimeFormat(locale, options),
  ListFormat: (locale, options) => new Intl.ListFormat(locale, options),
  PluralRules: (locale, options) => new Intl.PluralRules(locale, options),
  DisplayNames: (locale, options) => new Intl.DisplayNames(locale, options as Intl.DisplayNamesOptions),
  Locale: ([locale]) => ({ getWeekInfo: () => weekOf(new Intl.Locale(locale!)) }),
  String: (locale) => ({
    toLocaleUpperCase: (text: string) => text.toLocaleUpperCase(locale[0]),
    toLocaleLowerCase: (text: string) => text.toLocaleLowerCase(locale[0]),
  }),
  Date: (locale, options) => ({
    toLocaleString: (time: number) => new Date(time).toLocaleString(locale, options),
    toLocaleDateString: (time: number) => new Date(time).toLocaleDateString(locale, options),
    toLocaleTimeString: (time: number) => new Date(time).toLocaleTimeString(locale, options),
  }),
};

/** Node 20 has it as a property, and with one field more than n8n's Node gives. */
function weekOf(locale: Intl.Locale & { weekInfo?: object; getWeekInfo?: () => object }): object {
  return { ...(locale.getWeekInfo?.() ?? locale.weekInfo), minimalDays: undefined };
}

const METHODS =
  /^(?:format(?:ToParts|Range)?|resolvedOptions|compare|select|of|getWeekInfo|toLocale[A-Za-z]+)$/;

/** Each formatter takes a tenth of a millisecond to make, and Luxon asks one again and again. */
let latest: { key: string; formatter: Formatter; meter?: Meter } | undefined;

export function intl(
  meter: Meter,
  format: string,
  method: string,
  locale: unknown,
  options: unknown,
  values: unknown[],
): unknown {
  const key = JSON.stringify([format, locale, options]);
  const isKept = latest?.key === key && latest.meter === meter;
  // Date's own methods make a formatter each time.
  if (!isKept || format === 'Date') meter.charge(COST.formatter);
  if (latest?.key !== key) {
    const locales = [locale ?? [], SERVER.locale].flat() as string[];
    const formatter = modelled(
      FORMATS,
      format,
      'Intl',
    )(locales, { timeZone: SERVER.zone, ...(options as object) });
    latest = { key, formatter: formatter as Formatter };
  }
  latest.meter = meter;
  const isOfNow = format === 'DateTimeFormat' && values[0] == null;
  return METHODS.test(method) ? latest.formatter[method]!(...(isOfNow ? [meter.now()] : values)) : undefined;
}
