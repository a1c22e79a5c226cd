// `build --out` can put an export anywhere, so its template is known by its file name and by what it builds.
import { existsSync } from 'node:fs';
import { dirname, join, parse, relative, resolve } from 'node:path';
import type { Workflow } from '../../export/workflow.ts';
import { isInProject } from '../../project/folders.ts';
import { findTemplates, type Template } from './templates.ts';

export function areVersions(built: Workflow, { name, nodes }: Workflow): boolean {
  return (
    built.name === name ||
    nodes.some((node) => node.json.id && node.json.id === built.byName.get(node.name)?.json.id)
  );
}

/** The templates with the export's file name, in the project's nearest `templates` folder. */
export function namesakesOf(path: string): Template[] {
  for (let inner = resolve(path); isInProject(inner) && inner !== dirname(inner); inner = dirname(inner)) {
    const folder = relative('.', join(dirname(inner), 'templates'));
    if (existsSync(folder) && isInProject(folder))
      return findTemplates([folder], '.')
        .filter((template) => parse(template.path).name === parse(path).name)
        .map((template) => ({ ...template, output: path }));
  }
  return [];
}
