import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { findFiles } from '../project/files.ts';
import { decode } from '../workflow/export/read.ts';
import { isObject, type JsonObject } from '../workflow/json.ts';
import { UserError } from '../workflow/user-error.ts';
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
  const seen = new Set<string>();
  return paths.flatMap((given) =>
    [...findFiles([given], SOURCE)]
      .filter(({ path }) => !seen.has(resolve(path)) && seen.add(resolve(path)))
      .map(({ path, inFolder }) => {
        const folder = inFolder ? relative(given, dirname(path)) : '';
        return { path, inFolder, output: join(out, folder, `${basename(path, extname(path))}.json`) };
      }),
  );
}

/** The text of a template's export, or undefined for a helper. */
export async function buildTemplate({ path, inFolder }: Template, load: Load): Promise<string | undefined> {
  if (!statSync(path, { throwIfNoEntry: false }))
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

/** Whether the file holds this export, however git or an editor has saved its line ends. */
export function isCurrent(output: string, text: string): boolean {
  if (!statSync(output, { throwIfNoEntry: false })?.isFile()) return false;
  return decode(readFileSync(output)).replaceAll('\r\n', '\n') === text;
}
