import { statSync } from 'node:fs';
import { UserError } from '../../common/user-error.ts';
import type { LintOptions } from '../../lint/lint.ts';
import type { Preset } from '../../lint/rule.ts';
import { causeOf, findFiles } from '../../project/files.ts';
import { readSettings, type SettingsChoice } from '../../project/settings.ts';
import { optionsAmong } from './given.ts';

/** How `show` and `diff` lint a file, when `paths` are the files and folders that hold the workflows which it calls. */
export function optionsWith(
  paths: readonly string[],
  preset: Preset | undefined,
  choice: SettingsChoice,
): (path: string) => LintOptions {
  for (const path of paths) {
    try {
      statSync(path);
    } catch (error) {
      throw new UserError(`cannot read ${path}: ${causeOf(error)}`);
    }
  }
  const files = [...findFiles(paths, /\.json$/i)].map(({ path }) => path);
  return optionsAmong(files, preset, readSettings(choice));
}
