import type { DateTime } from 'luxon';
import { luxon } from '../dates.ts';
import { demand, givingNothing, type Helpers } from './kinds.ts';

/** Excel's number for 1 January 1970. */
const EXCEL_EPOCH = 25_569;

const IN_MILLISECONDS: Record<string, (time: number) => number> = {
  ms: (time) => time,
  s: (time) => time * 1000,
  us: (time) => time / 1000,
  excel: (days) => (days - EXCEL_EPOCH) * 86_400 * 1000,
};

export const isTimestampUnit = (unit = ''): boolean => Object.hasOwn(IN_MILLISECONDS, unit);

export function timestampToDate(time: number, unit = 'ms'): DateTime {
  demand(isTimestampUnit(unit), `toDateTime() takes ms, s, us or excel, and not ${unit}`);
  return luxon().DateTime.fromMillis(IN_MILLISECONDS[unit]!(time));
}

function isEven(value: number): boolean {
  demand(Number.isInteger(value), 'isEven() and isOdd() take only whole numbers');
  return value % 2 === 0;
}

const round = (value: number, places = 0): number => Number(value.toFixed(places));

export const NUMBERS: Helpers = {
  round,
  floor: Math.floor,
  ceil: Math.ceil,
  abs: Math.abs,
  isInteger: Number.isInteger,
  isEven,
  isOdd: (value: number) => !isEven(value),
  format: (value: number, locale?: string, options?: Intl.NumberFormatOptions) =>
    new Intl.NumberFormat(locale, options).format(value),
  toBoolean: (value: number) => value !== 0,
  toInt: (value: number) => round(value),
  toFloat: Number,
  toDateTime: timestampToDate,
};

export const BOOLEANS: Helpers = {
  ...givingNothing('toDateTime'),
  toBoolean: Boolean,
  toNumber: Number,
  toInt: Number,
  toFloat: Number,
};
