import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, resolve, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { isPassedOver } from '../project/files.ts';
import { tell } from './output.ts';

/** An editor saves a file in several steps. */
const SETTLE_MS = 100;

const IMPORTABLE = /\.(?:[cm]?[jt]s|json)$/;

/**
 * Builds now and after each save of a file among the templates, or of a module or config in the project. Each build is a
 * process of its own, so that it reads every file afresh and a template that crashes ends only that build.
 */
export async function watchBuilds(paths: readonly string[], out: string): Promise<never> {
  const templates = paths.map((path) => resolve(path));
  const roots = new Set([resolve('.'), ...templates]);
  const isIn = (path: string, folder: string): boolean => (path + sep).startsWith(folder + sep);
  const isExport = (path: string): boolean => path.endsWith('.json') && isIn(path, resolve(out));
  const watcher = watch([...roots], {
    ignoreInitial: true,
    ignored: (path) => !roots.has(resolve(path)) && isPassedOver(basename(path)),
  });
  let saved = (): void => {};
  watcher.on('all', (_, path) => {
    if (!isExport(path) && (IMPORTABLE.test(path) || templates.some((folder) => isIn(path, folder)))) saved();
  });
  watcher.on('error', (error) => tell(`cannot watch: ${(error as Error).message}`));
  await new Promise<void>((ready) => watcher.once('ready', ready));

  const command = process.argv.slice(1).filter((word) => word !== '--watch');
  for (;;) {
    const nextSave = new Promise<void>((wake) => (saved = wake));
    await once(spawn(process.execPath, command, { stdio: 'inherit' }), 'exit');
    tell('\nWaiting for changes. Ctrl+C stops.\n');
    await nextSave;
    await sleep(SETTLE_MS);
  }
}
