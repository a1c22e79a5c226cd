import { readFileSync, realpathSync, statSync } from 'node:fs';
import { MOST_BYTES } from '../export/limits.ts';
import { linksAmong, type GivenFile } from '../lint/given.ts';
import type { LintOptions } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { lintOptionsFor } from './lint-options.ts';
import type { Settings } from './settings.ts';

/** How to lint each file, so that it finds among `paths` the workflows that it calls. */
export function optionsAmong(
  paths: Iterable<string>,
  preset: Preset | undefined,
  settings: Settings,
): (path: string) => LintOptions {
  const toGiven = (path: string): GivenFile => ({
    content: () => attempt(() => readFileSync(path)),
    options: () => lintOptionsFor(path, preset, settings),
  });
  const links = linksAmong(() => rereadable(paths).map(toGiven));
  return (path) => {
    const own = lintOptionsFor(path, preset, settings);
    return { ...own, ...links, findWorkflow: (id) => links.findWorkflow?.(id) ?? own.findWorkflow?.(id) };
  };
}

/** Each file once, by whichever names it was given. Stdin and pipes can be read only once, so they are left out. */
function rereadable(paths: Iterable<string>): string[] {
  const byRealPath = new Map<string, string>();
  for (const path of [...paths].sort()) {
    attempt(() => {
      const stats = statSync(path);
      if (path !== '-' && stats.isFile() && stats.size <= MOST_BYTES)
        byRealPath.set(realpathSync.native(path), path);
    });
  }
  return [...byRealPath.values()];
}

/** A file that cannot be read gets its error when its own turn comes. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
