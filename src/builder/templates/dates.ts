// Only a run of a template gives its export for certain. The files' dates, as `make` uses them, need no one's code.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { reach } from '../../export/graph.ts';
import { readText } from '../../project/files.ts';
import { isFile, type Template } from './templates.ts';

/** The template, or a file that it uses, if that was saved after the export. */
export function newerSource({ path, output }: Pick<Template, 'path' | 'output'>): string | undefined {
  const built = statSync(output).mtimeMs;
  return [...reach([path], filesNamedIn)].find((source) => statSync(source).mtimeMs > built);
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
