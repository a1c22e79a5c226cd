import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../common/user-error.ts';
import { leadsOut } from '../project/folders.ts';

/** The real path of an export inside the working folder. A link that leads out of it is refused like `..`. */
export function exportPath(given: string): string {
  const root = realpathSync('.');
  const path = withLinksResolved(resolve(root, given));
  if (!path || leadsOut(relative(root, path)))
    throw new UserError(`${given} is outside the folder that this server was started in`);
  if (!/\.json$/i.test(path)) throw new UserError(`"${given}" must be a file that ends in .json`);
  return path;
}

/** Resolves as much of a path as exists. Undefined for a link to nothing, whose end cannot be checked. */
function withLinksResolved(path: string): string | undefined {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOTDIR') return undefined;
  }
  const folder = withLinksResolved(dirname(path));
  return folder && join(folder, basename(path));
}
