import { setImmediate } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Makes an interrupt wait until `work` ends or pauses, so that it never lands inside a write and leaves a draft.
 * `tidy` runs however the work ends. Long work calls `allowInterrupt` between its writes.
 */
export async function sheltered<T>(work: () => T | Promise<T>, tidy = (): void => {}): Promise<T> {
  const leave = (): void => {
    for (const signal of SIGNALS) process.off(signal, stop);
    process.off('exit', tidy);
    tidy();
  };
  // Dying of the signal itself tells a shell to stop its script too.
  const stop = (signal: NodeJS.Signals): void => {
    leave();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  process.on('exit', tidy);
  try {
    return await work();
  } finally {
    await allowInterrupt();
    leave();
  }
}

/** Node looks for signals once in a turn of its loop, and this turn may be past that point. */
export async function allowInterrupt(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
