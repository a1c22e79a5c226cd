// Whether an export that is to be pushed is behind its template.
import { existsSync } from 'node:fs';
import { dirname, join, parse, relative, resolve } from 'node:path';
import { loaderFor } from '../builder/templates/load.ts';
import { stalenessOf } from '../builder/templates/staleness.ts';
import { buildTemplate, findTemplates, type Template } from '../builder/templates/templates.ts';
import { templateOf } from '../builder/templates/usual-folders.ts';
import type { JsonObject } from '../common/json.ts';
import { fingerprint } from '../compare/essence.ts';
import { toWorkflow, type Workflow } from '../export/workflow.ts';
import { isInProject } from '../project/folders.ts';
import type { ExportFile } from '../project/linked-exports.ts';
import { tell } from './output.ts';

const OR_ALLOW = 'or add --allow-stale to push the export as it is';

/** Why it may be stale, and what to do. An export from elsewhere, such as a download, can come with a stranger's template. */
export async function stalenessAt({ path, workflow }: ExportFile): Promise<string | undefined> {
  const usual = templateOf(path);
  if (usual && !isInProject(usual.path)) {
    tell(
      `warning: ${path} is not compared with ${usual.path}, since push runs only this project's templates`,
    );
    return undefined;
  }
  const template = usual ?? (await changedTemplateOf(path, workflow));
  const staleness = template && (await stalenessOf(template, loaderFor()));
  return (
    staleness && `${staleness}: run \`flowlatch build\`${usual ? '' : ' with its --out'} first, ${OR_ALLOW}`
  );
}

/** For an export that `build --out` may have put elsewhere: a template that builds another version of it, or that fails. */
async function changedTemplateOf(path: string, workflow: Workflow): Promise<Template | undefined> {
  let changed: Template | undefined;
  for (const template of namesakesOf(path)) {
    try {
      const text = await buildTemplate(template, loaderFor());
      const built = text === undefined ? undefined : toWorkflow(JSON.parse(text) as JsonObject);
      if (!built || !areVersions(built, workflow)) continue;
      // The download that a template was imported from has more keys, and is not stale for that.
      if (
        Object.entries(built.json).every(
          ([key, value]) => fingerprint(value) === fingerprint(workflow.json[key]),
        )
      )
        return undefined;
      changed = template;
    } catch {
      changed ??= template;
    }
  }
  return changed;
}

function areVersions(built: Workflow, { name, nodes }: Workflow): boolean {
  return (
    built.name === name ||
    nodes.some((node) => node.json.id && node.json.id === built.byName.get(node.name)?.json.id)
  );
}

/** The templates with the export's file name, in the project's nearest `templates` folder. */
function namesakesOf(path: string): Template[] {
  for (let inner = resolve(path); isInProject(inner) && inner !== dirname(inner); inner = dirname(inner)) {
    const folder = relative('.', join(dirname(inner), 'templates'));
    if (existsSync(folder) && isInProject(folder))
      return findTemplates([folder], '.')
        .filter((template) => parse(template.path).name === parse(path).name)
        .map((template) => ({ ...template, output: path }));
  }
  return [];
}
