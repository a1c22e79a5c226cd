import { z } from 'zod';
import { valueAt } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Api } from './api.ts';
import { pathOf } from './workflows.ts';

const tagSchema = z.object({ id: z.string(), name: z.string() });

export function tagsOf(workflow: Workflow | undefined): string[] {
  const tags = workflow?.json.tags;
  const names = Array.isArray(tags) ? tags.map((tag) => valueAt(tag, ['name']) ?? tag) : [];
  return [...new Set(names.filter((name) => typeof name === 'string'))].sort();
}

/** The file's tags, and those that were added in the editor. Undefined if n8n has just these. */
export function tagsToSet(
  workflow: Workflow,
  stored: Workflow | undefined,
  lastPushed: readonly string[] = [],
): string[] | undefined {
  const now = tagsOf(stored);
  const next = new Set([...tagsOf(workflow), ...now.filter((name) => !lastPushed.includes(name))]);
  return next.size === now.length && now.every((name) => next.has(name)) ? undefined : [...next];
}

/** Creates the tags that the instance lacks. */
export async function setTags(api: Api, workflowId: string, names: readonly string[]): Promise<void> {
  const known = await api.list(tagSchema, '/tags');
  const ids: { id: string }[] = [];
  for (const name of names) {
    const { id } =
      known.find((tag) => tag.name === name) ?? (await api.request(tagSchema, 'POST', '/tags', { name }));
    ids.push({ id });
  }
  await api.request(z.array(tagSchema), 'PUT', `${pathOf(workflowId)}/tags`, ids);
}
