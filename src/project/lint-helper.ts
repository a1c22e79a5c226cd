import type { MessagePort } from 'node:worker_threads';
import { lintFile } from './lint-file.ts';
import { lintOptionsFor } from './lint-options.ts';
import { MOST_WAITING, REPORTED, take, type Done, type LintQueue } from './lint-queue.ts';
import { restrainOptimiser } from './optimiser.ts';
import { readSettings } from './settings.ts';

/** The work of each thread but the first. */
export async function help(queue: LintQueue, port: MessagePort): Promise<void> {
  const { paths, preset, progress } = queue;
  const settings = readSettings(queue.settings);
  restrainOptimiser();
  for (let at = take(queue); at !== undefined; at = take(queue)) {
    const path = paths[at]!;
    const { file } = await lintFile(path, lintOptionsFor(path, preset, settings));
    port.postMessage([at, { file }] satisfies Done);
    for (let seen; at - (seen = Atomics.load(progress, REPORTED)) > MOST_WAITING;)
      Atomics.wait(progress, REPORTED, seen);
  }
}
