import { UserError } from '../common/user-error.ts';
import { referenceTo, VALUE_NAME, valuePlaceholder } from '../export/placeholders.ts';

/** What another template exports, or its workflow's name, for two that would import each other. */
export type Referred = { readonly name: string; readonly nodes: readonly unknown[] } | string;

export type WorkflowReference = { __rl: true; mode: 'list'; value: string; cachedResultName: string };

/** Another workflow of the project, as the `workflowId` of a node. `push` gives it the id that it has in n8n. */
export function reference(workflow: Referred): WorkflowReference {
  const name = typeof workflow === 'string' ? workflow : Array.isArray(workflow?.nodes) && workflow.name;
  if (!name)
    throw new UserError(
      "a workflow is referred to by its template's default export. If two templates import each other, give one the other's name",
    );
  return { __rl: true, mode: 'list', value: referenceTo(name), cachedResultName: name };
}

/** Text that each environment has its own value for. The export holds a placeholder, which `push` fills in. */
export function env(name: string): string {
  if (typeof name !== 'string' || !VALUE_NAME.test(name))
    throw new UserError("env() takes the name of a value in the config, such as env('slackChannel')");
  return valuePlaceholder(name);
}
