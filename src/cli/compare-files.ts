import { UserError } from '../common/user-error.ts';
import { compare, NO_EXPORT, type Compared } from '../compare/compare.ts';
import { readExport, type Export } from '../export/read.ts';
import { lintExport } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { checkEncoding } from '../project/encoding.ts';
import { readInput } from '../project/files.ts';
import type { SettingsChoice } from '../project/settings.ts';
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
  return compare(await readSide(old), await readSide(current), lintOptions);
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
