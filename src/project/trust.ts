// A downloaded folder can bring its author's config and baseline, so finding one does not show that it is the user's.
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tryParse, valueAt } from '../common/json.ts';
import { leadsOut, pathFrom, realFolder } from './folders.ts';

/** Whether a config or baseline that was found, and not named, may hide an error. */
export function isTrusted(path: string): boolean {
  const folder = realFolder(dirname(path));
  const chosen = process.env.FLOWLATCH_TRUST?.split(delimiter).filter(Boolean) ?? [];
  return (
    chosen.some((one) => realFolder(one) === folder) ||
    ownProjects().some((project) => project === folder || isWorkspaceOf(project, folder))
  );
}

/**
 * The projects whose copy of flowlatch is running: where it lies, and where it was started from if that is a link.
 * The folder's own `node_modules` is no evidence, since a download can hold a link to a global copy.
 */
function ownProjects(): string[] {
  const running = fileURLToPath(import.meta.url);
  const installedIn = [running, process.argv[1] ?? ''].flatMap((path) => {
    const at = path.indexOf(`${sep}node_modules${sep}`);
    return at < 0 ? [] : realFolder(path.slice(0, at + 1));
  });
  // A checkout of flowlatch is a project too.
  return [...installedIn, dirname(dirname(running))];
}

/** Package managers install a workspace's packages at the root, and link the workspace there under its name. */
function isWorkspaceOf(project: string, folder: string): boolean {
  if (leadsOut(pathFrom(project, folder))) return false;
  try {
    const name = valueAt(tryParse(readFileSync(join(folder, 'package.json'), 'utf8')), ['name']);
    return (
      typeof name === 'string' &&
      !name.includes('..') &&
      realFolder(join(project, 'node_modules', name)) === folder
    );
  } catch {
    return false;
  }
}
