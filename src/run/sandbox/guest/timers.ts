// Timers move the run's clock, and take no time.
import { host } from './wall.ts';

interface Timer {
  readonly due: number;
  readonly work: () => void;
}

const timers = new Set<Timer>();
let slept = 0;

function schedule(work: (...values: unknown[]) => void, delay?: unknown, ...values: unknown[]): Timer {
  const timer = { due: slept + Math.max(0, Number(delay) || 0), work: () => work(...values) };
  timers.add(timer);
  return timer;
}

const cancel = (timer: Timer): void => void timers.delete(timer);

export const TIMER_GLOBALS = {
  setTimeout: schedule,
  setImmediate: (work: () => void, ...values: unknown[]): Timer => schedule(work, 0, ...values),
  clearTimeout: cancel,
  clearImmediate: cancel,
};

export function forgetTimers(): void {
  timers.clear();
}

/** False if there is none. */
export function fireNextTimer(): boolean {
  if (timers.size === 0) return false;
  const next = [...timers].reduce((first, timer) => (timer.due < first.due ? timer : first));
  timers.delete(next);
  host.sleep(next.due - slept);
  slept = next.due;
  next.work();
  return true;
}
