import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve, sep } from 'node:path';
import { repeatOnChange } from './watch.ts';

const IMPORTABLE = /\.(?:[cm]?[jt]s|json)$/;

/**
 * Builds now and after each save of a file among the templates, or of a module or config in the project. Each build is a
 * process of its own, so that it reads every file afresh and a template that crashes ends only that build.
 */
export function watchBuilds(templates: readonly string[], out = 'workflows'): Promise<never> {
  const isIn = (path: string, folder: string): boolean => (path + sep).startsWith(resolve(folder) + sep);
  const isExport = (path: string): boolean => path.endsWith('.json') && isIn(path, out);
  const isSource = (path: string): boolean =>
    !isExport(path) && (IMPORTABLE.test(path) || templates.some((folder) => isIn(path, folder)));
  const command = process.argv.slice(1).filter((word) => word !== '--watch');
  return repeatOnChange(['.', ...templates], isSource, async () => {
    await once(spawn(process.execPath, command, { stdio: 'inherit' }), 'exit');
    return [];
  });
}
