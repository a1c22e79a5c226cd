import { demand } from './kinds.ts';
import { average } from './lists.ts';
import { isBlank } from './objects.ts';

const WITH_OR_WITHOUT_DOLLAR = {
  min: Math.min,
  max: Math.max,
  not: (value: unknown) => !value,
  average: (...values: unknown[]) => average(values),
};

/** The functions that expressions have and Code has not. */
export const FUNCTIONS: Record<string, unknown> = {
  ...WITH_OR_WITHOUT_DOLLAR,
  ...Object.fromEntries(Object.entries(WITH_OR_WITHOUT_DOLLAR).map(([name, work]) => [`$${name}`, work])),
  $if: (test: unknown, whenTrue: () => unknown, whenFalse = (): unknown => false) =>
    test ? whenTrue() : whenFalse(),
  $ifEmpty(...values: unknown[]) {
    demand(values.length === 2, '$ifEmpty() takes a value, and one to use if it is empty');
    return values[isBlank(values[0]) ? 1 : 0];
  },
  numberList: (from: number, to: number) =>
    Array.from({ length: Math.abs(to - from) + 1 }, (_, at) => from + at * Math.sign(to - from)),
  zip(keys: unknown, values: unknown) {
    demand(
      Array.isArray(keys) && Array.isArray(values) && keys.length === values.length,
      'zip() takes two lists of one length',
    );
    return Object.fromEntries(keys.map((key: string, at) => [key, values[at]]));
  },
};
