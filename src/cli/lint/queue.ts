import type { Preset } from '../../lint/rule.ts';
import type { SettingsChoice } from '../../project/settings.ts';
import type { Linted } from './file.ts';

/** The files of one run, which several threads take in turn. */
export interface LintQueue {
  readonly paths: readonly string[];
  readonly preset: Preset | undefined;
  readonly settings: SettingsChoice;
  /** Shared between the threads: at `TAKEN` and at `REPORTED`, how many files are. */
  readonly progress: Int32Array;
}

export const TAKEN = 0;
export const REPORTED = 1;

/** How many results may wait for their turn, so that a slow reader or one slow file does not fill the memory. */
export const MOST_WAITING = 200;

/** What a thread sends back. */
export type Done = readonly [at: number, linted: Linted];

/** Claims the next file. Undefined when none is left. */
export function take({ paths, progress }: LintQueue): number | undefined {
  const at = Atomics.add(progress, TAKEN, 1);
  return at < paths.length ? at : undefined;
}
