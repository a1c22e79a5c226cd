// What a template builds, as a workflow that `push` and `pull` can compare.
import type { JsonObject } from '../../common/json.ts';
import { toWorkflow, type Workflow } from '../../export/workflow.ts';
import { loaderFor } from './load.ts';
import { buildTemplate, type Template } from './templates.ts';

/** Undefined for a helper, which has no default export. */
export async function builtFrom(template: Template): Promise<Workflow | undefined> {
  const text = await buildTemplate(template, loaderFor());
  return text === undefined ? undefined : toWorkflow(JSON.parse(text) as JsonObject);
}
