import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** The working folder and those above it, as far as the nearest that holds `marker`. Empty if none does. */
function foldersUpTo(marker: string): string[] {
  const folders: string[] = [];
  for (let folder = process.cwd(); folder !== folders.at(-1); folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, marker))) return folders;
  }
  return [];
}

/** The root of the git repository that the working folder is in. */
export function repositoryRoot(): string | undefined {
  return foldersUpTo('.git').at(-1);
}

/**
 * Finds a file in the working folder, or above it within the same repository or package.
 * The search stops there, so that a stray file in Downloads or a shared folder does not rule everything below it.
 */
export function findInProject(name: string): string | undefined {
  const repository = foldersUpTo('.git');
  const folders = repository.length > 0 ? repository : foldersUpTo('package.json');
  return ['.', ...folders].map((folder) => resolve(folder, name)).find(existsSync);
}

/** Whether a path is in the working folder's repository or package, or failing those, in the folder itself. */
export function isInProject(path: string): boolean {
  return !leadsOut(pathFrom(repositoryRoot() ?? foldersUpTo('package.json').at(-1) ?? '.', path));
}

/** A thousand exports share a few folders, so the way to each is worked out once. */
const ways = new Map<string, string>();

/** The path of a file as seen from a folder, with forward slashes on every system. */
export function pathFrom(folder: string, path: string): string {
  const key = `${process.cwd()}\0${folder}\0${dirname(path)}`;
  if (!ways.has(key)) ways.set(key, wayTo(folder, dirname(path)));
  const way = ways.get(key)!;
  return way ? `${way}/${basename(path)}` : basename(path);
}

function wayTo(folder: string, other: string): string {
  const written = relative(folder, other);
  // The working folder is always a real path, but a user can name it through a link.
  const way = leadsOut(written) ? relative(realFolder(folder), realFolder(other)) : written;
  return way.replaceAll(sep, '/');
}

export function realFolder(folder: string): string {
  return existsSync(folder) ? realpathSync(folder) : resolve(folder);
}

/** Whether a relative path leaves the folder that it starts from. */
export function leadsOut(path: string): boolean {
  return /^\.\.(?:[\\/]|$)/.test(path) || isAbsolute(path);
}
