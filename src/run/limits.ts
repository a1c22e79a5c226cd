import { MAX_NESTING, type JsonObject } from '../common/json.ts';
import { LimitError, tooDeep } from './stops.ts';
import type { Limits } from './types.ts';

export const DEFAULT_LIMITS: Limits = { seconds: 5, steps: 10_000, output: 32_000_000 };

/** What a value costs beyond its text, so that a million empty objects count too. */
const OVERHEAD = 16;

/** Counts a value against the limit on output, and gives it back. */
export type Spend = <T>(value: T) => T;

export function budgetOf(characters: number): Spend {
  let left = characters;
  const count = (value: unknown, depth: number): void => {
    left -= OVERHEAD + (typeof value === 'string' ? value.length : 0);
    if (left < 0) throw new LimitError('output', `the run made more than ${characters} characters of data`);
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_NESTING) throw tooDeep();
    if (Array.isArray(value)) return value.forEach((entry) => count(entry, depth + 1));
    for (const key of Object.keys(value)) {
      left -= key.length;
      count((value as JsonObject)[key], depth + 1);
    }
  };
  return (value) => {
    count(value, 0);
    return value;
  };
}
