import { UserError } from '../common/user-error.ts';
import type { Workflow } from '../export/workflow.ts';
import { ApiError } from './api.ts';
import { credentialAdvice, credentialWishes } from './credentials.ts';
import { OPTIONAL_PARTS, partsOf } from './edits.ts';
import { manualTableAdvice, tableWishes } from './manual-tables.ts';
import type { Plan } from './plan.ts';
import { RECORD_FILE, type Pushed } from './record.ts';
import { referenceAdvice } from './references.ts';
import { differingSettings, settingsAdvice } from './settings.ts';
import { planTables, prepareTable, tableStep, type TablePlan } from './tables.ts';
import { setTags, tagsOf } from './tags.ts';
import { taskRunnerAdvice } from './task-runners.ts';
import { has, keysLeftOut, toUpload } from './upload.ts';
import { createEmptyWorkflow, replaceWorkflow, type StoredWorkflow } from './workflows.ts';

export function stepsOf(plan: Plan): string[] {
  return [
    ...(plan.stored ? [] : [createStep(plan)]),
    ...plan.tables.map(tableStep),
    uploadStep(plan),
    ...(plan.tags ? [tagStep(plan.tags)] : []),
  ];
}

function createStep({ name, last }: Plan): string {
  return `create workflow "${name}", disabled${last ? ', since the earlier one is gone' : ''}`;
}

function uploadStep({ name, stored, workflow, abilities, last, record }: Plan): string {
  const before = stored?.workflow;
  const settings = before ? differingSettings(workflow, before, abilities.settingsKeys) : [];
  const leftOut = keysLeftOut(workflow, abilities);
  const clauses = [
    `upload the nodes to ${before?.json.active ? 'the draft of ' : ''}"${before?.name ?? name}"`,
    last && !record.last && `which was pushed from ${last.file}`,
    before && before.name !== name && `renaming it "${name}"`,
    settings.length > 0 && `changing ${settings.join(', ')}`,
    leftOut.length > 0 && `leaving out ${leftOut.join(', ')}`,
  ];
  return clauses.filter(Boolean).join(', ');
}

function tagStep(tags: readonly string[]): string {
  return tags.length > 0 ? `set the tags to ${tags.map((tag) => `"${tag}"`).join(', ')}` : 'remove the tags';
}

export interface Outcome {
  /** The workflow's page in the editor. */
  readonly link: string;
  readonly advice: readonly string[];
}

/** Gives the file a workflow with no nodes yet, so that it has an id and a project. */
export async function reserve(plan: Plan, onDone: (step: string) => void): Promise<StoredWorkflow> {
  const stored = await createEmptyWorkflow(plan.api, plan.name);
  onDone(createStep(plan));
  remember(plan, stored, stored.workflow);
  return stored;
}

/** The steps before the upload only add, so a push that fails halfway can simply be run again. */
export async function carryOut(plan: Plan, onDone: (step: string) => void): Promise<Outcome> {
  const { api, workflow } = plan;
  let { stored, tables } = plan;
  if (!stored) {
    // Only the workflow tells which project it is in, and no table of another project may be touched.
    stored = await reserve(plan, onDone);
    tables = await planTables(plan, workflow, stored.projectId);
    const [objection] = tables.flatMap(({ objections }) => objections);
    if (objection) throw new UserError(objection);
  }

  const ready: TablePlan[] = [];
  for (const table of tables) {
    ready.push({ ...table, stored: await prepareTable(plan, table, stored.projectId) });
    onDone(tableStep(table));
  }

  const saved = await replaceWorkflow(plan, stored.id, toUpload({ ...plan, stored, tables: ready }));
  onDone(uploadStep(plan));
  // Until n8n has taken the tags, one that the file dropped must stay on record, to be removed next time.
  remember(plan, saved, workflow, plan.last?.tags);
  const tagAdvice = await tag(plan, saved.id, onDone);
  if (tagAdvice.length === 0) remember(plan, saved, workflow, tagsOf(workflow));
  return {
    link: `${api.url}/workflow/${saved.id}`,
    advice: [
      ...adviceFor(plan, saved.workflow),
      ...(await referenceAdvice(api, saved.workflow)),
      ...tagAdvice,
    ],
  };
}

/** An instance can have tags turned off, and a key can lack their scopes. The workflow runs the same without them. */
async function tag({ api, tags }: Plan, id: string, onDone: (step: string) => void): Promise<string[]> {
  if (!tags) return [];
  try {
    await setTags(api, id, tags);
    onDone(tagStep(tags));
    return [];
  } catch (error) {
    if (!(error instanceof ApiError) || error.status === undefined) throw error;
    return [`${tagStep(tags)}. ${error.message}`];
  }
}

function adviceFor({ abilities, workflow }: Plan, saved: Workflow): string[] {
  const lostPins = has(workflow, 'pinData') && !abilities.workflowKeys.has('pinData');
  return [
    ...(abilities.hasTables ? [] : [...manualTableAdvice(workflow, saved), ...taskRunnerAdvice(workflow)]),
    ...credentialAdvice(saved),
    ...settingsAdvice(workflow, saved, abilities.settingsKeys),
    ...(lostPins
      ? ["this n8n's API takes no pinned data: pin it in the editor, or the pinned nodes will really run"]
      : []),
  ];
}

/** `source` is the file, or the empty workflow until the file is uploaded. */
function remember(
  { record, abilities }: Plan,
  saved: StoredWorkflow,
  source: Workflow,
  tags: Pushed['tags'] = [],
): void {
  const isSent = (key: string): boolean => has(source, key) && abilities.workflowKeys.has(key);
  const coverage = {
    pinned: isSent('pinData'),
    manualTables: abilities.hasTables ? undefined : tableWishes(source),
  };
  const ofEditor = Object.entries<string>(OPTIONAL_PARTS).flatMap(([key, label]) =>
    isSent(key) ? [] : label,
  );
  try {
    record.save({
      id: saved.id,
      parts: partsOf(saved.workflow, coverage).filter(([label]) => !ofEditor.includes(label)),
      wishes: credentialWishes(source),
      ...coverage,
      tags: tags.length > 0 ? tags : undefined,
    });
  } catch (error) {
    throw new UserError(
      `the workflow is in n8n as ${saved.id}, but ${RECORD_FILE} does not say so: ${(error as Error).message}`,
    );
  }
}
