import { readFileSync, realpathSync, statSync } from 'node:fs';
import { remembered } from '../common/remembered.ts';
import { MOST_BYTES } from '../export/limits.ts';
import { idIndex, linksThrough, type GivenFile } from '../lint/given.ts';
import type { LintOptions } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { homeOf, LinkedExports, type ExportFile } from './linked-exports.ts';
import { lintOptionsFor } from './lint-options.ts';
import type { Settings } from './settings.ts';

/** How to lint each file, so that it finds the workflows that it calls: among `paths`, or else among its `siblings`. */
export function optionsAmong(
  paths: Iterable<string>,
  preset: Preset | undefined,
  settings: Settings,
  siblings = new LinkedExports(),
): (path: string) => LintOptions {
  const optionsFor = (path: string): LintOptions => lintOptionsFor(path, preset, settings);
  const given = idIndex(() =>
    rereadable(paths).map((path) => ({
      content: () => attempt(() => readFileSync(path)),
      options: () => optionsFor(path),
    })),
  );
  const toGiven = remembered(({ path, workflow }: ExportFile): GivenFile => ({
    content: () => JSON.stringify(workflow.json),
    options: () => optionsFor(path),
  }));
  const linksFrom = remembered((home: string | undefined) =>
    linksThrough(given, (id) => (home === undefined ? [] : siblings.matchingIn(home, id).map(toGiven))),
  );
  return (path) => ({ ...optionsFor(path), ...linksFrom(path === '-' ? undefined : homeOf(path)) });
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
