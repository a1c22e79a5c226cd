// `build` makes workflows/<x>.json from templates/<x>.ts, unless it is told otherwise.
import { relative, resolve, sep } from 'node:path';
import { findTemplates, isFile, type Template } from './templates.ts';

/** The same place in another of the usual folders. Undefined if the path is not in `from`. */
function moved(path: string, from: string, to: string): string | undefined {
  const steps = resolve(path).split(sep);
  const at = steps.lastIndexOf(from);
  return at < 0 ? undefined : relative('.', steps.with(at, to).join(sep));
}

/** The template that `build`, with its usual folders, makes this export from. */
export function templateOf(exportPath: string): Template | undefined {
  const stem = moved(exportPath, 'workflows', 'templates')?.replace(/\.json$/i, '');
  const path = stem && ['.ts', '.mts', '.cts'].map((extension) => stem + extension).find(isFile);
  return path ? { path, output: exportPath, inFolder: true } : undefined;
}

/** Where `build` puts a template, or a folder of them. Undefined for any other path. */
export function exportOf(path: string): string | undefined {
  const isUnderExports =
    resolve(path)
      .split(sep)
      .findLast((step) => step === 'templates' || step === 'workflows') !== 'templates';
  if (isUnderExports || /\.json$/i.test(path)) return undefined;
  return moved(path, 'templates', 'workflows')!.replace(/\.[cm]?ts$/, '.json');
}

export function templatesFolderOf({ path }: Template): string {
  const steps = resolve(path).split(sep);
  return steps.slice(0, steps.lastIndexOf('templates') + 1).join(sep);
}

/** All that are in the same `templates` folder. */
export function siblingsOf(template: Template): Template[] {
  return findTemplates([relative('.', templatesFolderOf(template)) || '.'], 'workflows');
}
