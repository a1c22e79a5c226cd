// Gives `Date` the run's clock and V8's texts, and keeps the machine's clock out of `Math.random`.
import { globals, host } from './wall.ts';

const now = (): number => host.now();

const parse = (text: unknown): number => host.parseDate(String(text)) ?? NaN;

function timeOf(values: unknown[]): unknown[] {
  if (values.length === 0) return [now()];
  return values.length === 1 && typeof values[0] === 'string' ? [parse(values[0])] : values;
}

Date.now = now;
Date.parse = parse;
Date.prototype.toString = function (this: Date) {
  return Number.isNaN(this.getTime()) ? 'Invalid Date' : host.dateText(this.getTime());
};
Date.prototype.toTimeString = function (this: Date) {
  return this.toString().replace(/^(?:\S+ ){4}/, '');
};
globals.Date = Date.prototype.constructor = new Proxy(Date, {
  apply: (Native) => new Native(now()).toString(),
  construct: (Native, values, target) => Reflect.construct(Native, timeOf(values), target) as Date,
});

let state: number | undefined;

/** Each expression or piece of Code takes a seed from its run, so that no earlier run changes its numbers. */
export function forgetSeed(): void {
  state = undefined;
}

// Lehmer's generator, with the multiplier of C++'s `minstd_rand`.
const MODULUS = 2 ** 31 - 1;
Math.random = () => {
  state = ((state ?? 1 + (host.seed() % (MODULUS - 1))) * 48_271) % MODULUS;
  return state / MODULUS;
};
