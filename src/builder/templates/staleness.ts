import { failureOf } from './failures.ts';
import type { Load } from './load.ts';
import { buildTemplate, isCurrent, type Template } from './templates.ts';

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
