import { existsSync, statSync } from 'node:fs';
import { dirname, join, parse, relative, resolve } from 'node:path';
import { isObject, type JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { readExport } from '../../export/read.ts';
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

/** The templates at these paths. Those in a folder's own folders keep their places under `out`. */
export function findTemplates(paths: readonly string[], out: string): Template[] {
  return findSources(paths, SOURCE).map(({ path, inFolder, subfolder }) => ({
    path,
    inFolder,
    output: join(out, subfolder, `${parse(path).name}.json`),
  }));
}

export interface FoundSource extends FoundFile {
  /** The way to it from the folder that was given. */
  readonly subfolder: string;
}

/** What `build` and `import` work on: each file once, however many of the paths lead to it. */
export function findSources(paths: readonly string[], wanted: RegExp): FoundSource[] {
  const found = new Map<string, FoundSource>();
  for (const given of paths) {
    for (const file of findFiles([given], wanted)) {
      const subfolder = file.inFolder ? relative(given, dirname(file.path)) : '';
      if (!found.has(resolve(file.path))) found.set(resolve(file.path), { ...file, subfolder });
    }
  }
  return [...found.values()];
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

/** An export can be built again. A package.json, or data beside a template, cannot. */
export function checkReplaceable(output: string): void {
  if (isFile(output) && readExport(readText(output)).fault?.kind === 'other')
    throw new UserError(`${output} exists, and is no workflow: rename the template, or give another --out`);
}

/** A path can fail in any way, such as by leading through a file. */
export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
