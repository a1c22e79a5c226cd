import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { refusalOf } from '../../common/user-error.ts';
import { isPassedOver } from '../../project/files.ts';
import { print, tell } from '../output.ts';
import { Reader, SCENARIO_NAME } from './load.ts';
import { test, type TestOptions } from './test.ts';

/** An editor saves a file in several steps, and a build writes several files. */
const SETTLE_MS = 100;

const CLEAR_SCREEN = '\u001B[2J\u001B[H';

/** Tests again whenever a file that was read changes, or a scenario file appears. It ends only by an interrupt. */
export async function watchTests(paths: readonly string[], options: TestOptions): Promise<never> {
  for (;;) {
    const started = Date.now();
    const reader = new Reader();
    await test(paths, options, reader).catch((error: unknown) => {
      if (refusalOf(error) === undefined) throw error;
      tell(`error: ${refusalOf(error)}`);
    });
    await nextChange(paths, reader.paths, started);
    await sleep(SETTLE_MS);
    if (process.stdout.isTTY) print(CLEAR_SCREEN);
  }
}

async function nextChange(paths: readonly string[], read: ReadonlySet<string>, since: number): Promise<void> {
  const roots = new Set([...paths, ...read].map((path) => resolve(path)));
  const ignored = (path: string): boolean => !roots.has(resolve(path)) && isPassedOver(basename(path));
  const watcher = watch([...roots], { ignoreInitial: true, ignored });
  const wasChanged = (path: string): boolean => {
    const time = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    return time > since && time < Date.now() + 1;
  };
  await new Promise<void>((changed) => {
    watcher.on('error', (error) => tell(`cannot watch: ${(error as Error).message}`));
    watcher.on('all', (_, path) => {
      if (roots.has(path) || SCENARIO_NAME.test(path)) changed();
    });
    watcher.once('ready', () => {
      // A file can be saved while the tests run.
      if ([...read].some(wasChanged)) changed();
      else tell('\nWaiting for changes. Ctrl+C stops.');
    });
  });
  await watcher.close();
}
