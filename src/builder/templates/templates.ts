import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { isObject, type JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { findFiles, readText, type FoundFile } from '../../project/files.ts';
import { leadsOut, pathFrom, realFolder } from '../../project/folders.ts';
import type { Load } from './load.ts';

export interface Template {
  readonly path: string;
  /** Where its export goes. */
  readonly output: string;
  /** It was found in a folder, where a file with no default export is a helper. */
  readonly inFolder: boolean;
}

const SOURCE = /(?<!\.(?:d|test|spec))\.[cm]?ts$/;

/** The templates at these paths. */
export function findTemplates(paths: readonly string[], out?: string): Template[] {
  return findSources(paths, SOURCE, { from: 'templates', to: 'workflows', out }).map(
    ({ path, inFolder, folder }) => ({
      path,
      inFolder,
      output: join(folder, `${parse(path).name}.json`),
    }),
  );
}

export interface FoundSource extends FoundFile {
  /** Where what is made from it goes. */
  readonly folder: string;
}

interface Folders {
  /** Where a project has such files. One in there keeps its place below it, however and from wherever it is named. */
  readonly from: string;
  /** Where a project has what is made from them. */
  readonly to: string;
  readonly out: string | undefined;
}

/** What `build` and `import` work on: each file once, however many of the paths lead to it. */
export function findSources(paths: readonly string[], wanted: RegExp, folders: Folders): FoundSource[] {
  const found = new Map<string, FoundSource>();
  for (const given of paths) {
    for (const file of findFiles([given], wanted)) {
      const folder = folderFor(file.path, file.inFolder ? given : dirname(file.path), folders);
      if (!found.has(resolve(file.path))) found.set(resolve(file.path), { ...file, folder });
    }
  }
  return [...found.values()];
}

/** `given` is the folder that was named, or else the file's own. */
function folderFor(path: string, given: string, folders: Folders): string {
  const project = projectOf(path, folders);
  const isOurs = project !== undefined && !leadsOut(relative(project, '.'));
  const { out = isOurs ? relative('.', join(project, folders.to)) : folders.to } = folders;
  const placeOf = (folder: string): string =>
    relative(realFolder(join(project!, folders.from)), realFolder(folder));
  // As in `build templates/team --out workflows/team`.
  if (!project || resolve(out).endsWith(sep + placeOf(given)))
    return join(out, relative(given, dirname(path)));
  return join(out, placeOf(dirname(path)));
}

/** The working folder if its `from` holds the file. Or else the nearest that does, and that has a `to` as well. */
function projectOf(path: string, { from, to }: Folders): string | undefined {
  if (!leadsOut(pathFrom(from, path))) return '.';
  for (let folder = realFolder(dirname(path)); folder !== dirname(folder); folder = dirname(folder))
    if (basename(folder) === from && existsSync(join(folder, '..', to))) return dirname(folder);
  return undefined;
}

/** The text of a template's export, or undefined for a helper. */
export async function buildTemplate({ path, inFolder }: Template, load: Load): Promise<string | undefined> {
  if (!existsSync(path))
    throw new UserError('there is no such file or folder. To start a project, use `flowlatch init`');
  if (!/\.[cm]?[jt]s$/.test(path))
    throw new UserError('a template is a .ts file. To make one from an export, use `flowlatch import`');
  const built = await load(path);
  if (built === undefined && inFolder) return undefined;
  if (!isObject(built) || !Array.isArray(built.nodes) || !isObject(built.connections))
    throw new UserError('its default export must be what workflow() or triage() returns');
  return exportText(built);
}

export function exportText(workflow: JsonObject): string {
  return `${JSON.stringify(workflow, null, 2)}\n`;
}

/** Whether the file holds this text, however git or an editor has saved its line ends. */
export function isCurrent(output: string, text: string): boolean {
  return isFile(output) && readText(output).replaceAll('\r\n', '\n') === text;
}

/** A path can fail in any way, such as by leading through a file. */
export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
