import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { refusalOf } from '../../common/user-error.ts';
import { isPassedOver } from '../../project/files.ts';
import { print, tell } from '../output.ts';
import { Reader, scenarioFilesIn } from './load.ts';
import { test, type TestOptions } from './test.ts';

/** An editor saves a file in several steps, and a build writes several files. */
const SETTLE_MS = 100;

const CLEAR_SCREEN = '\u001B[2J\u001B[H';

/** Tests again whenever a file that was read changes, or a scenario file appears. It ends only by an interrupt. */
export async function watchTests(paths: readonly string[], options: TestOptions): Promise<never> {
  const roots = new Set(paths.map((path) => resolve(path)));
  const ignored = (path: string): boolean => !roots.has(resolve(path)) && isPassedOver(basename(path));
  const watcher = watch([...roots], { ignoreInitial: true, ignored });
  const changed = new Set<string>();
  let wake = (): void => {};
  watcher.on('all', (_, path) => {
    changed.add(resolve(path));
    wake();
  });
  watcher.on('error', (error) => tell(`cannot watch: ${(error as Error).message}`));
  await new Promise<void>((ready) => watcher.once('ready', ready));

  for (;;) {
    const reader = new Reader();
    await test(paths, options, reader).catch((error: unknown) => {
      if (refusalOf(error) === undefined) throw error;
      tell(`error: ${refusalOf(error)}`);
    });
    const read = new Set([...reader.paths].map((path) => resolve(path)));
    watcher.add([...read].filter((path) => !roots.has(path)));
    for (const path of read) roots.add(path);
    tell('\nWaiting for changes. Ctrl+C stops.');
    for (let matters = false; !matters; changed.clear()) {
      if (changed.size === 0) await new Promise<void>((woken) => (wake = woken));
      await sleep(SETTLE_MS);
      matters = [...read, ...scenarioFilesIn(paths)].some((path) => changed.has(resolve(path)));
    }
    if (process.stdout.isTTY) print(CLEAR_SCREEN);
  }
}
