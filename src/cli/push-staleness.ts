// Whether an export that is to be pushed is behind its template.
import { builtFrom } from '../builder/templates/built.ts';
import { newerSource } from '../builder/templates/dates.ts';
import { loaderFor } from '../builder/templates/load.ts';
import { areVersions, namesakesOf } from '../builder/templates/namesakes.ts';
import { stalenessOf } from '../builder/templates/staleness.ts';
import type { Template } from '../builder/templates/templates.ts';
import { templateOf, templatesFolderOf } from '../builder/templates/usual-folders.ts';
import { fingerprint } from '../compare/essence.ts';
import type { Workflow } from '../export/workflow.ts';
import { isInProject } from '../project/folders.ts';
import type { ExportFile } from '../project/linked-exports.ts';
import { isTrusted } from '../project/trust.ts';
import { tell } from './output.ts';

const OR_ALLOW = 'or add --allow-stale to push the export as it is';

/** Why it may be stale, and what to do. A downloaded folder can bring a stranger's template, so that one is not run. */
export async function stalenessAt(
  { path, workflow }: ExportFile,
  trust = false,
): Promise<string | undefined> {
  const usual = templateOf(path);
  const candidates = usual ? [usual] : namesakesOf(path);
  const untrusted = candidates.find(
    (one) => !isInProject(one.path) || !(trust || isTrusted(templatesFolderOf(one))),
  );
  if (untrusted) return stalenessByDate(untrusted);
  const template = usual ?? (await changedAmong(candidates, workflow));
  const staleness = template && (await stalenessOf(template, loaderFor()));
  return (
    staleness && `${staleness}: run \`flowlatch build\`${usual ? '' : ' with its --out'} first, ${OR_ALLOW}`
  );
}

function stalenessByDate({ path, output }: Template): string | undefined {
  const newer = newerSource({ path, output });
  if (newer) return `${newer} was saved after ${output}: run \`flowlatch build\` first, ${OR_ALLOW}`;
  tell(
    `warning: ${output} is compared with ${path} only by their dates: if that template is yours, push from its project with --trust`,
  );
  return undefined;
}

/** For an export that `build --out` may have put elsewhere: a template that builds another version of it, or that fails. */
async function changedAmong(
  templates: readonly Template[],
  workflow: Workflow,
): Promise<Template | undefined> {
  let changed: Template | undefined;
  for (const template of templates) {
    try {
      const built = await builtFrom(template);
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
