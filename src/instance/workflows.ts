import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { toWorkflow, type Workflow } from '../export/workflow.ts';
import type { Instance } from './abilities.ts';
import { ApiError, unlessMissing, type Api } from './api.ts';

/** A workflow as n8n has it. */
export interface StoredWorkflow {
  readonly id: string;
  readonly projectId: string | undefined;
  readonly workflow: Workflow;
}

export const workflowSchema = z
  .looseObject({
    id: z.string(),
    nodes: z.array(z.unknown()),
    shared: z.array(z.object({ role: z.string(), projectId: z.string() })).optional(),
  })
  .transform((json): StoredWorkflow => ({
    id: json.id,
    projectId: json.shared?.find(({ role }) => role === 'workflow:owner')?.projectId,
    workflow: toWorkflow(json as JsonObject),
  }));

export const pathOf = (id: string): string => `/workflows/${encodeURIComponent(id)}`;

/** Undefined if it was deleted. */
export function fetchWorkflow(api: Api, id: string): Promise<StoredWorkflow | undefined> {
  return unlessMissing(api.request(workflowSchema, 'GET', pathOf(id)));
}

export async function createEmptyWorkflow(api: Api, name: string): Promise<StoredWorkflow> {
  const empty = { name, nodes: [], connections: {}, settings: {} };
  try {
    return await api.request(workflowSchema, 'POST', '/workflows', empty);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== undefined) throw error;
    throw new UserError(`${error.message}. An empty workflow may have arrived: if n8n lists one, delete it`);
  }
}

/** Without the query, n8n publishes the new version of an active workflow. Before 2.35 it refuses the query. */
export async function replaceWorkflow(
  { api, abilities }: Instance,
  id: string,
  upload: JsonObject,
): Promise<StoredWorkflow> {
  if (abilities.keepsDraft)
    return api.request(workflowSchema, 'PUT', `${pathOf(id)}?publishIfActive=false`, upload);
  if ((await fetchWorkflow(api, id))?.workflow.json.active)
    throw new UserError(
      'the workflow was activated during the push, and n8n would publish the upload: deactivate it',
    );
  return api.request(workflowSchema, 'PUT', pathOf(id), upload);
}
