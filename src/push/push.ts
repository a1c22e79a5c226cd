import { parse } from 'node:path';
import { valueAt, type JsonObject } from '../workflow/json.ts';
import { UserError } from '../workflow/user-error.ts';
import { toWorkflow, type Workflow, type WorkflowNode } from '../workflow/workflow.ts';
import { ApiError, type Api } from './api.ts';
import { credentialAdvice, credentialWishes } from './credentials.ts';
import { editedParts, partsOf } from './edits.ts';
import { recordFor, RECORD_FILE, type RecordSlot } from './record.ts';
import { planTables, prepareTable, tableStep, type StoredTable, type TablePlan } from './tables.ts';
import { hasPins, refusedKeys, toUpload } from './upload.ts';

/** Everything that a push of one file would do. Making it changes nothing. */
export interface Plan {
  readonly workflow: Workflow;
  readonly name: string;
  readonly record: RecordSlot;
  /** The workflow that this file became, as n8n has it now. */
  readonly stored: Workflow | undefined;
  readonly tables: readonly TablePlan[];
  /** Why the plan must not be carried out. */
  readonly objections: readonly string[];
}

export interface Permissions {
  readonly overwriteEdits?: boolean;
  readonly overwriteActive?: boolean;
}

export async function planPush(
  api: Api,
  path: string,
  workflow: Workflow,
  permissions: Permissions,
): Promise<Plan> {
  const record = recordFor(api.url, path);
  const stored = record.last && (await fetchWorkflow(api, record.last.id));
  const tables = await planTables(api, workflow, projectOf(stored));
  const objections = tables.flatMap((table) => table.objections);
  if (stored?.json.isArchived)
    objections.push('the workflow is archived in n8n: unarchive it there, or delete it');
  if (stored?.json.active && !permissions.overwriteActive) {
    objections.push(
      'the workflow is active in n8n: deactivate it, or add --overwrite-active to save this as its draft',
    );
  }
  const edited = stored && !permissions.overwriteEdits ? editedParts(stored, record.last!) : [];
  if (edited.length > 0) {
    objections.push(
      `the workflow was edited in n8n since the last push (${edited.join(', ')}): download it and see the edits with \`flowlatch diff\`, or add --overwrite-edits to discard them`,
    );
  }
  return { workflow, name: workflow.name || parse(path).name, record, stored, tables, objections };
}

export function stepsOf(plan: Plan): string[] {
  return [...(plan.stored ? [] : [createStep(plan)]), ...plan.tables.map(tableStep), uploadStep(plan)];
}

function createStep({ name, record }: Plan): string {
  return `create workflow "${name}", disabled${record.last ? ', since the earlier one is gone' : ''}`;
}

function uploadStep({ name, stored, workflow }: Plan): string {
  const refused = refusedKeys(workflow);
  const leftOut = refused.length > 0 ? `, without the keys that the API refuses (${refused.join(', ')})` : '';
  return `upload the nodes to ${stored?.json.active ? 'the draft of ' : ''}"${name}"${leftOut}`;
}

export interface Outcome {
  /** The workflow's page in the editor. */
  readonly link: string;
  readonly advice: readonly string[];
}

/** Each step only adds, and the nodes come last, so a push that fails halfway can simply be run again. */
export async function carryOut(api: Api, plan: Plan, onDone: (step: string) => void): Promise<Outcome> {
  const { workflow, name, record } = plan;
  let { stored, tables } = plan;
  if (!stored) {
    // Only the workflow tells which project it is in, and no table of another project may be touched.
    stored = toWorkflow(await create(api, { name, nodes: [], connections: {}, settings: {} }));
    onDone(createStep(plan));
    remember(record, stored, stored);
    tables = await planTables(api, workflow, projectOf(stored));
    const [objection] = tables.flatMap(({ objections }) => objections);
    if (objection) throw new UserError(objection);
  }

  const bound = new Map<WorkflowNode, StoredTable>();
  for (const table of tables) {
    const ready = await prepareTable(api, table, projectOf(stored));
    for (const node of table.table.nodes) bound.set(node, ready);
    onDone(tableStep(table));
  }

  const id = stored.json.id as string;
  const upload = toUpload(workflow, name, { tables: bound, stored, last: record.last });
  const saved = toWorkflow(await api.request('PUT', `${workflowPath(id)}?publishIfActive=false`, upload));
  onDone(uploadStep(plan));
  remember(record, saved, workflow);
  return { link: `${api.url}/workflow/${id}`, advice: credentialAdvice(saved) };
}

function remember(record: RecordSlot, saved: Workflow, source: Workflow): void {
  const id = saved.json.id as string;
  const pinned = hasPins(source);
  try {
    record.save({ id, parts: partsOf(saved, pinned), wishes: credentialWishes(source), pinned });
  } catch (error) {
    throw new UserError(
      `the workflow is in n8n as ${id}, but ${RECORD_FILE} does not say so: ${(error as Error).message}`,
    );
  }
}

const workflowPath = (id: string): string => `/workflows/${encodeURIComponent(id)}`;

async function create(api: Api, upload: JsonObject): Promise<JsonObject> {
  try {
    return await api.request('POST', '/workflows', upload);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== undefined) throw error;
    throw new UserError(`${error.message}. An empty workflow may have arrived: if n8n lists one, delete it`);
  }
}

async function fetchWorkflow(api: Api, id: string): Promise<Workflow | undefined> {
  try {
    return toWorkflow(await api.request('GET', workflowPath(id)));
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  }
}

function projectOf(stored: Workflow | undefined): string | undefined {
  const shares = (valueAt(stored?.json, ['shared']) ?? []) as { role: string; projectId: string }[];
  return shares.find(({ role }) => role === 'workflow:owner')?.projectId;
}
