import type { MessagePort } from 'node:worker_threads';
import { readSettings } from '../../project/settings.ts';
import { lintFile } from './file.ts';
import { optionsAmong } from '../../project/given.ts';
import { restrainOptimiser } from './optimiser.ts';
import { MOST_WAITING, REPORTED, take, type Done, type LintQueue } from './queue.ts';

/** The work of each thread but the first. */
export async function help(queue: LintQueue, port: MessagePort): Promise<void> {
  const { paths, preset, progress } = queue;
  const optionsFor = optionsAmong(paths, preset, readSettings(queue.settings));
  restrainOptimiser();
  for (let at = take(queue); at !== undefined; at = take(queue)) {
    const path = paths[at]!;
    const { file } = await lintFile(path, optionsFor(path));
    port.postMessage([at, { file }] satisfies Done);
    for (let seen; at - (seen = Atomics.load(progress, REPORTED)) > MOST_WAITING;)
      Atomics.wait(progress, REPORTED, seen);
  }
}
