// Only a run of a template gives its export for certain. The files' dates, as `make` uses them, need no one's code.
import { statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { reach } from '../../export/graph.ts';
import { readText } from '../../project/files.ts';
import { isFile } from './templates.ts';

/** The template that `build`, with its usual folders, makes this export from. */
export function templateOf(exportPath: string): string | undefined {
  const steps = resolve(exportPath).split(sep);
  const at = steps.lastIndexOf('workflows');
  if (at < 0) return undefined;
  const stem = relative('.', steps.with(at, 'templates').join(sep)).replace(/\.json$/i, '');
  return ['.ts', '.mts', '.cts'].map((extension) => stem + extension).find(isFile);
}

/** The template, or a file that it uses, if that was saved after the export. */
export function newerSource(template: string, exportPath: string): string | undefined {
  const built = statSync(exportPath).mtimeMs;
  return [...reach([template], filesNamedIn)].find((source) => statSync(source).mtimeMs > built);
}

const SCRIPT = /\.[cm]?[jt]s$/;
/** In an import, or anywhere else, such as `new URL('./prompt.txt', import.meta.url)`. */
const RELATIVE_PATH = /['"`](\.\.?\/[^'"`\p{Cc}]{1,200})['"`]/gu;

function filesNamedIn(source: string): string[] {
  if (!SCRIPT.test(source)) return [];
  return [...readText(source).matchAll(RELATIVE_PATH)].flatMap(([, written]) => {
    const path = join(dirname(source), written!);
    return [path, path.replace(/js$/, 'ts'), `${path}.ts`, join(path, 'index.ts')].find(isFile) ?? [];
  });
}
