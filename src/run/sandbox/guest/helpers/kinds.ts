import { ExpressionError } from '../wall.ts';

/** The methods that n8n gives one kind of value. Each takes that value first. */
export type Helpers = Record<string, (value: never, ...values: never[]) => unknown>;

export type Fields = Record<string, unknown>;

export const hasFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

export const emptiness = <T>(isEmpty: (value: T) => boolean): Helpers => ({
  isEmpty,
  isNotEmpty: (value: T) => !isEmpty(value),
});

/** Helpers that exist and give nothing, so that a conversion does not fail. */
export const givingNothing = (...names: string[]): Helpers =>
  Object.fromEntries(names.map((name) => [name, () => undefined]));

export function demand(isMet: unknown, message: string): asserts isMet {
  if (!isMet) throw new ExpressionError(message);
}
