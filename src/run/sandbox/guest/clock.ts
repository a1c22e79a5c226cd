// Keeps the machine's clock out of `Date`, and out of `Math.random`, which QuickJS seeds with it.
import { globals, host } from './wall.ts';

const now = (): number => host.now();

Date.now = now;
globals.Date = Date.prototype.constructor = new Proxy(Date, {
  apply: (Native) => new Native(now()).toString(),
  construct: (Native, values, target) =>
    Reflect.construct(Native, values.length > 0 ? values : [now()], target) as Date,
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
