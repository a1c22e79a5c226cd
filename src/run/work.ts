// A run is synchronous, except where the caller's function gives a promise. Generators let one engine serve both.
// Declare them at the top of a file: a `function*` inside a function gets a new prototype on each call, which is slow.
import { NodeError } from './stops.ts';

/** Work that can pause. It yields what it waits for, and is resumed with the result. */
export type Work<T> = Generator<() => Promise<unknown>, T, unknown>;

export function* waitFor<T>(start: () => Promise<T>): Work<T> {
  return (yield start) as T;
}

/** Pauses only for a promise. */
export function* settled<T>(value: T | Promise<T>): Work<T> {
  return value instanceof Promise ? yield* waitFor(() => value) : value;
}

/** The result of something that may or may not need to pause. */
export function* finished<T extends object | undefined>(result: T | Work<T>): Work<T> {
  return result && Symbol.iterator in result && !Array.isArray(result)
    ? yield* result as Work<T>
    : (result as T);
}

/** The result of `work`, or the node error that it throws. */
export function* attempted<T extends object | undefined>(work: () => T | Work<T>): Work<T | NodeError> {
  try {
    return yield* finished(work());
  } catch (error) {
    if (error instanceof NodeError) return error;
    throw error;
  }
}
