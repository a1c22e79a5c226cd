import type { DateTime, DateTimeUnit, DurationLike, DurationUnit, LocaleOptions } from 'luxon';
import { isDateTime, luxon } from '../dates.ts';
import { demand, emptiness, givingNothing, type Helpers } from './kinds.ts';
import { parseDate } from './parse-date.ts';

type AnyDate = Date | DateTime;

/** The units that n8n knows beside Luxon's own. */
const SHORT_UNITS: Record<string, string> = {
  ms: 'millisecond',
  sec: 'second',
  secs: 'second',
  min: 'minute',
  mins: 'minute',
  hr: 'hour',
  hrs: 'hour',
};

const unitOf = (name: string): string =>
  SHORT_UNITS[name] ?? name.replace(/^(year|month|day|hour|minute|second|millisecond)s$/, '$1');

const inLuxon = (date: AnyDate): DateTime => (isDateTime(date) ? date : luxon().DateTime.fromJSDate(date));

const timeOf = (date: AnyDate): number => (isDateTime(date) ? date.toMillis() : date.getTime());

/** Gives back the kind of date that it was given. */
const changing =
  (change: (date: DateTime, ...values: never[]) => DateTime) =>
  (date: AnyDate, ...values: never[]): AnyDate => {
    const changed = change(inLuxon(date), ...values);
    return isDateTime(date) ? changed : changed.toJSDate();
  };

const amountOf = (amount = 0, unit = 'minutes'): DurationLike => ({ [unitOf(unit)]: amount });

/** One argument is Luxon's own, in which a number is milliseconds. */
const span = (values: unknown[]): DurationLike =>
  values.length === 1 ? (values[0] as DurationLike) : amountOf(...(values as [number?, string?]));

function extract(date: AnyDate, part = 'week'): number {
  // The day of the year is that of the server's zone, and every other part that of the workflow's.
  if (part === 'yearDayNumber') return luxon().DateTime.fromMillis(timeOf(date), { zone: 'utc' }).ordinal;
  return inLuxon(date).get((part === 'week' ? 'weekNumber' : unitOf(part)) as keyof DateTime);
}

function isBetween(date: AnyDate, ...ends: unknown[]): boolean | undefined {
  demand(ends.length === 2, 'isBetween() takes two dates');
  const timeOfEnd = (end: unknown): number =>
    typeof end === 'string' ? Date.parse(end) : end instanceof Date || isDateTime(end) ? Number(end) : NaN;
  const times = ends.map(timeOfEnd);
  if (times.includes(NaN)) return undefined;
  return Math.min(...times) < Number(date) && Number(date) < Math.max(...times);
}

const UNIT = /^(?:(?:millisecond|second|minute|hour|day|week|month|year)s?|quarters)$/;

/** It fails quietly on a JavaScript date, as in n8n. */
function diffTo(date: DateTime, other: AnyDate | string, unit: DurationUnit | DurationUnit[] = []): unknown {
  const [first = 'days', ...more] = [unit].flat();
  for (const name of [first, ...more]) demand(UNIT.test(name), `Unsupported unit '${name}'`);
  const end = typeof other === 'string' ? parseDate(luxon().DateTime, other) : inLuxon(other);
  demand(typeof other !== 'string' || end.isValid, 'cannot convert to Luxon DateTime');
  const difference = date.diff(end, [first, ...more]);
  return more.length > 0 ? difference.toObject() : difference.as(first);
}

export const DATES: Helpers = {
  ...emptiness(() => false),
  ...givingNothing('toBoolean'),
  format: (date: AnyDate, format: string, options?: LocaleOptions) => inLuxon(date).toFormat(format, options),
  plus: changing((date, ...values) => date.plus(span(values))),
  minus: changing((date, ...values) => date.minus(span(values))),
  beginningOf: changing((date, unit: string = 'week') => date.startOf(unitOf(unit) as DateTimeUnit)),
  endOfMonth: changing((date) => date.endOf('month')),
  extract,
  isBetween,
  isDst: (date: AnyDate) => inLuxon(date).isInDST,
  isWeekend: (date: AnyDate) => inLuxon(date).weekday > 5,
  isInLast(date: AnyDate, amount?: number, unit?: string) {
    const now = luxon().DateTime.now();
    return Number(now.minus(amountOf(amount, unit))) <= Number(date) && Number(date) <= Number(now);
  },
  diffTo,
  diffToNow: (date: DateTime, unit?: DurationUnit) => diffTo(date, luxon().DateTime.now(), unit),
  toDateTime: inLuxon,
  toInt: timeOf,
  toFloat: timeOf,
};
