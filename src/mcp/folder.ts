import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../common/user-error.ts';
import { findFiles } from '../project/files.ts';
import { leadsOut } from '../project/folders.ts';
import { LinkedExports } from '../project/linked-exports.ts';

/** The real path of a file inside the working folder. A link that leads out of it is refused like `..`. */
export function pathInside(given: string): string {
  const path = realPathInside(given);
  if (!path) throw new UserError(`${given} is outside the folder that this server was started in`);
  return path;
}

export function exportPath(given: string): string {
  const path = pathInside(given);
  if (!/\.json$/i.test(path)) throw new UserError(`"${given}" must be a file that ends in .json`);
  return path;
}

/** The other JSON files in the working folder. It is searched only when they are asked for. */
export function* exportsBesides(own: string | undefined): Generator<string> {
  for (const found of findFiles(['.'], /\.json$/i)) {
    const path = realPathInside(found.path);
    if (path && path !== own) yield path;
  }
}

/** A called workflow is otherwise also sought through links, and in a `workflows` folder above the working one. */
export function exportsInside(): LinkedExports {
  return new LinkedExports([], (path) => realPathInside(path) !== undefined);
}

function realPathInside(given: string): string | undefined {
  const root = realpathSync('.');
  const path = withLinksResolved(resolve(root, given));
  return path && !leadsOut(relative(root, path)) ? path : undefined;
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
