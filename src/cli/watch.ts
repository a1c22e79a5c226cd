// The loop behind each `--watch`.
import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { isPassedOver } from '../project/files.ts';
import { tell } from './output.ts';

/** An editor saves a file in several steps, and a build writes several files. */
const SETTLE_MS = 100;

/**
 * Does the work now and after each change, until an interrupt. A change is one to a file under `paths` that `matters`,
 * or to a file that the work says it has read.
 */
export async function repeatOnChange(
  paths: readonly string[],
  matters: (path: string) => boolean,
  work: () => Promise<Iterable<string>>,
): Promise<never> {
  const read = new Set<string>();
  let wake = (): void => {};
  const onChange = (path: string): void => {
    if (read.has(path) || matters(path)) wake();
  };
  await startWatching(paths, onChange);
  for (;;) {
    const change = new Promise<void>((changed) => (wake = changed));
    const started = Date.now();
    const added = [...(await work())].map((path) => resolve(path)).filter((path) => !read.has(path));
    for (const path of added) read.add(path);
    if (added.length > 0) await startWatching(added, onChange);
    // Nothing may have watched these files during the work.
    if (added.some((path) => wasSavedSince(path, started))) wake();
    else tell('\nWaiting for changes. Ctrl+C stops.\n');
    await change;
    await sleep(SETTLE_MS);
  }
}

async function startWatching(paths: readonly string[], onChange: (path: string) => void): Promise<void> {
  const roots = new Set(paths.map((path) => resolve(path)));
  const watcher = watch([...roots], {
    ignoreInitial: true,
    ignored: (path) => !roots.has(resolve(path)) && isPassedOver(basename(path)),
  });
  watcher.on('all', (_, path) => onChange(path));
  watcher.on('error', (error) => tell(`cannot watch: ${(error as Error).message}`));
  await new Promise<void>((ready) => watcher.once('ready', ready));
}

function wasSavedSince(path: string, since: number): boolean {
  const time = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  return time > since && time < Date.now() + 1;
}
