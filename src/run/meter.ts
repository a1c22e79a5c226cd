import { LimitError } from './stops.ts';

/** A unit is one turn of a loop inside QuickJS, such as one instruction of a script. A laptop does about this many. */
const UNITS_PER_SECOND = 100_000_000;

/** What the runner's own work costs, in those units. */
export const COST = {
  /** Looking at one row, or following one link between items. */
  visit: 10,
  /** Working out one expression. */
  expression: 100,
  /** One question from the sandbox, apart from its length. */
  question: 1000,
  /** Making an `Intl` formatter. */
  formatter: 10_000,
} as const;

/** A run's clock. It moves with the work that is done, so that a slow, busy or paused machine changes no result. */
export class Meter {
  readonly #limit: number;
  readonly #startedAt: number;
  readonly #countsWork: boolean;
  #used = 0;
  /** The seconds that n8n would have slept. They move the clock, and cost nothing. */
  waited = 0;

  /** `limit` is in seconds of work. Without `countsWork`, only waits move the clock. */
  constructor(limit: number, startedAt = Date.now(), countsWork = true) {
    this.#countsWork = countsWork;
    this.#limit = limit;
    this.#startedAt = startedAt;
  }

  get seconds(): number {
    return this.#used / UNITS_PER_SECOND;
  }

  get unitsLeft(): number {
    return Math.min(Math.floor(this.#limit * UNITS_PER_SECOND), Number.MAX_SAFE_INTEGER) - this.#used;
  }

  /** In place of `Date.now()`. */
  now(): number {
    return this.#startedAt + Math.floor(((this.#countsWork ? this.seconds : 0) + this.waited) * 1000);
  }

  charge(units: number): void {
    this.#used += units;
    if (this.unitsLeft < 0)
      throw new LimitError(
        'time',
        `the run was still going after ${this.#limit} s of work, as in an endless loop`,
      );
  }
}
