import type { Preset } from '../../lint/rule.ts';
import type { Settings } from '../../project/settings.ts';
import { fixFile, lintFile, type Linted } from './file.ts';
import { optionsAmong } from '../../project/given.ts';

export interface LintRun {
  readonly settings: Settings;
  readonly preset?: Preset;
  readonly fix?: boolean;
  /** Each result must come with its export. */
  readonly needsExports?: boolean;
}

const FEW_FILES = 50;

/** Lints or repairs files, and gives the results in order. */
export async function* lintFiles(paths: readonly string[], run: LintRun): AsyncGenerator<Linted> {
  const { settings, preset, fix, needsExports } = run;
  const optionsFor = optionsAmong(paths, preset, settings);
  const lintHere = (path: string): Promise<Linted> => (fix ? fixFile : lintFile)(path, optionsFor(path));
  if (fix || needsExports || paths.length <= FEW_FILES || paths.includes('-')) {
    for (const path of paths) yield await lintHere(path);
    return;
  }
  const { lintInThreads } = await import('./threads.ts');
  yield* lintInThreads({ paths, preset, settings: settings.choice }, async (path) => ({
    file: (await lintHere(path)).file,
  }));
}
