import { relative, resolve, sep } from 'node:path';
import { failureOf } from './failures.ts';
import type { Load } from './load.ts';
import { buildTemplate, isCurrent, isFile, type Template } from './templates.ts';

/** The template that `build`, with its usual folders, makes this export from. */
export function templateOf(exportPath: string): Template | undefined {
  const steps = resolve(exportPath).split(sep);
  const at = steps.lastIndexOf('workflows');
  if (at < 0) return undefined;
  const stem = relative('.', steps.with(at, 'templates').join(sep)).replace(/\.json$/i, '');
  const path = ['.ts', '.mts', '.cts'].map((extension) => stem + extension).find(isFile);
  return path ? { path, output: exportPath, inFolder: true } : undefined;
}

/** Why the export may differ from what its template builds. It runs the template, and writes nothing. */
export async function stalenessOf(template: Template, load: Load): Promise<string | undefined> {
  const { path, output } = template;
  try {
    const text = await buildTemplate(template, load);
    return text === undefined || isCurrent(output, text) ? undefined : `${output} is not what ${path} builds`;
  } catch (error) {
    const { place, message } = failureOf(path, error);
    return `${output} cannot be compared with its template, which fails (${place}: ${message})`;
  }
}
