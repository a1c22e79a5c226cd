import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { isObject, type JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { findFiles, readText, type FoundFile } from '../../project/files.ts';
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
export function findTemplates(paths: readonly string[], out: string): Template[] {
  return findSources(paths, SOURCE, { home: 'templates', out }).map(({ path, inFolder, folder }) => ({
    path,
    inFolder,
    output: join(folder, `${parse(path).name}.json`),
  }));
}

export interface FoundSource extends FoundFile {
  /** Where what is made from it goes. */
  readonly folder: string;
}

interface Folders {
  /** Where such files usually are. One in there keeps its place below it, however it is named on the command line. */
  readonly home: string;
  readonly out: string;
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
function folderFor(path: string, given: string, { home, out }: Folders): string {
  const place = relative(home, dirname(path));
  const isInHome = place.split(sep)[0] !== '..' && !isAbsolute(place);
  // As in `build templates/team --out workflows/team`.
  const isSpeltOut = resolve(out).endsWith(sep + relative(home, given));
  return join(out, isInHome && !isSpeltOut ? place : relative(given, dirname(path)));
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
