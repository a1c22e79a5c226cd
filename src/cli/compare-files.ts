import { UserError } from '../common/user-error.ts';
import { compare, NO_EXPORT, type Compared } from '../compare/compare.ts';
import { readExport, workflowsIn, type Export } from '../export/read.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { checkEncoding } from '../project/encoding.ts';
import { readInput } from '../project/files.ts';
import { readSettings, type SettingsChoice } from '../project/settings.ts';
import { faultText } from '../report/findings-text.ts';
import { optionsWith } from './lint/others.ts';

/** Git's name, on every system, for the side on which a file does not exist. */
export const NO_FILE = '/dev/null';

/** Git hands over temporary copies, so `name` is the path that the user and the config know. */
interface Side {
  readonly path: string;
  readonly name: string;
}

export async function compareFiles(
  old: Side,
  current: Side,
  options: SettingsChoice & { readonly preset?: Preset; readonly with?: readonly string[] },
): Promise<Compared[]> {
  const lintOptions = optionsWith(options.with ?? [], options.preset, options)(current.name);
  const [before, after] = [await readSide(old), await readSide(current)];
  return compare(
    await withoutBindings(before, after, current.name, options),
    await withoutBindings(after, before, old.name, options),
    lintOptions,
  );
}

/** If one side is a download of the other's workflow, what `push` bound in it is no change. */
async function withoutBindings(
  read: Export,
  other: Export,
  otherPath: string,
  choice: SettingsChoice,
): Promise<Export> {
  const [[download, more], [file]] = [workflowsIn(read), workflowsIn(other)];
  // n8n gives a download a `versionId`, which an export from `build` or `pull` lacks.
  if (!download?.json.versionId || more || !file || file.json.versionId || otherPath === '-') return read;
  const { unboundDownload } = await import('../instance/pull/downloads.ts');
  const unbound = unboundDownload(download, otherPath, file, readSettings(choice));
  return unbound ? readExport(JSON.stringify(unbound.json, null, 2)) : read;
}

async function readSide({ path, name }: Side): Promise<Export> {
  if (path === NO_FILE) return NO_EXPORT;
  const bytes = await readInput(path);
  const read = readExport(bytes);
  if (read.fault) throw new UserError(faultText({ path: name, ...lintExport(read) }));
  // All misread letters look the same, so a change between two of them would be missed.
  checkEncoding(name, bytes);
  return read;
}
