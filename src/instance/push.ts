import { parse } from 'node:path';
import { UserError } from '../common/user-error.ts';
import { toWorkflow, type Workflow } from '../export/workflow.ts';
import type { Api } from './api.ts';
import { credentialAdvice, credentialWishes } from './credentials.ts';
import { editedParts, partsOf } from './edits.ts';
import { recordFor, RECORD_FILE, type RecordSlot } from './record.ts';
import { planTables, prepareTable, tableStep, type TablePlan } from './tables.ts';
import { hasPins, keysLeftOut, toUpload } from './upload.ts';
import { createEmptyWorkflow, fetchWorkflow, replaceWorkflow, type StoredWorkflow } from './workflows.ts';

/** Everything that a push of one file would do. Making it changes nothing. */
export interface Plan {
  readonly workflow: Workflow;
  readonly name: string;
  readonly record: RecordSlot;
  /** The workflow that this file became. */
  readonly stored: StoredWorkflow | undefined;
  readonly tables: readonly TablePlan[];
}

export async function planPush(api: Api, path: string, workflow: Workflow): Promise<Plan> {
  const record = recordFor(api.url, path);
  const stored = record.last && (await fetchWorkflow(api, record.last.id));
  const tables = await planTables(api, workflow, stored?.projectId);
  return { workflow, name: workflow.name || parse(path).name, record, stored, tables };
}

export interface Permissions {
  readonly overwriteEdits?: boolean;
  readonly overwriteActive?: boolean;
}

/** Why the plan must not be carried out. */
export function objectionsTo(plan: Plan, { overwriteEdits, overwriteActive }: Permissions): string[] {
  const objections = plan.tables.flatMap((table) => table.objections);
  const stored = plan.stored?.workflow;
  if (!stored) return objections;
  if (stored.json.isArchived)
    objections.push('the workflow is archived in n8n: unarchive it there, or delete it');
  if (stored.json.active && !overwriteActive) {
    objections.push(
      'the workflow is active in n8n: deactivate it, or add --overwrite-active to save this as its draft',
    );
  }
  const edited = overwriteEdits ? [] : editedParts(stored, plan.record.last!, toWorkflow(toUpload(plan)));
  if (edited.length > 0) {
    objections.push(
      `the workflow was edited in n8n since the last push (${edited.join(', ')}): download it and see the edits with \`flowlatch diff\`, or add --overwrite-edits to discard them`,
    );
  }
  return objections;
}

export function stepsOf(plan: Plan): string[] {
  return [...(plan.stored ? [] : [createStep(plan)]), ...plan.tables.map(tableStep), uploadStep(plan)];
}

function createStep({ name, record }: Plan): string {
  return `create workflow "${name}", disabled${record.last ? ', since the earlier one is gone' : ''}`;
}

function uploadStep({ name, stored, workflow }: Plan): string {
  const keys = keysLeftOut(workflow);
  const leftOut = keys.length > 0 ? `, leaving out ${keys.join(', ')}` : '';
  return `upload the nodes to ${stored?.workflow.json.active ? 'the draft of ' : ''}"${name}"${leftOut}`;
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
    stored = await createEmptyWorkflow(api, name);
    onDone(createStep(plan));
    remember(record, stored, stored.workflow);
    tables = await planTables(api, workflow, stored.projectId);
    const [objection] = tables.flatMap(({ objections }) => objections);
    if (objection) throw new UserError(objection);
  }

  const ready: TablePlan[] = [];
  for (const table of tables) {
    ready.push({ ...table, stored: await prepareTable(api, table, stored.projectId) });
    onDone(tableStep(table));
  }

  const saved = await replaceWorkflow(api, stored.id, toUpload({ ...plan, tables: ready }));
  onDone(uploadStep(plan));
  remember(record, saved, workflow);
  return { link: `${api.url}/workflow/${saved.id}`, advice: credentialAdvice(saved.workflow) };
}

function remember(record: RecordSlot, { id, workflow }: StoredWorkflow, source: Workflow): void {
  const pinned = hasPins(source);
  try {
    record.save({ id, parts: partsOf(workflow, pinned), wishes: credentialWishes(source), pinned });
  } catch (error) {
    throw new UserError(
      `the workflow is in n8n as ${id}, but ${RECORD_FILE} does not say so: ${(error as Error).message}`,
    );
  }
}
