import { readExport } from '../../export/read.ts';
import type { LintOptions } from '../../lint/lint.ts';
import type { Preset } from '../../lint/rule.ts';
import { findFiles, readText, unreadable } from '../../project/files.ts';
import { readSettings, type SettingsChoice } from '../../project/settings.ts';
import { optionsAmong } from '../../project/given.ts';

/** How `show` and `diff` lint a file, when `paths` are the files and folders that hold the workflows which it calls. */
export function optionsWith(
  paths: readonly string[],
  preset: Preset | undefined,
  choice: SettingsChoice,
): (path: string) => LintOptions {
  const files = [...findFiles(paths, /\.json$/i)];
  // A folder may hold other JSON, but a file that is named must be a workflow.
  for (const { path } of files.filter(({ inFolder }) => !inFolder)) {
    const { text, fault, encodedIn } = readExport(readText(path));
    if (fault) throw unreadable(path, text, encodedIn ? { cause: fault.cause } : fault);
  }
  return optionsAmong(
    files.map(({ path }) => path),
    preset,
    readSettings(choice),
  );
}
