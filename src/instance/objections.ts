import { toWorkflow, type Workflow } from '../export/workflow.ts';
import { bindingObjections } from './bindings.ts';
import { editedParts } from './edits.ts';
import { resembles } from './identity.ts';
import { manualTableObjections } from './manual-tables.ts';
import type { Plan } from './plan.ts';
import { referenceObjections } from './references.ts';
import { secretObjections } from './secrets.ts';
import { differingSettings, settingsObjections } from './settings.ts';
import { toUpload } from './upload.ts';
import { faultsOf } from './validation.ts';

export interface Permissions {
  readonly overwriteEdits?: boolean;
  readonly overwriteActive?: boolean;
  readonly replace?: boolean;
}

/** Why the plan must not be carried out. */
export async function objectionsTo(plan: Plan, permissions: Permissions): Promise<string[]> {
  const { abilities, workflow, tables } = plan;
  const stored = plan.stored?.workflow;
  const upload = toWorkflow(toUpload(plan));
  return [
    ...missingScopes(plan),
    ...faultsOf(upload, abilities),
    ...(abilities.hasTables ? tables.flatMap((table) => table.objections) : manualTableObjections(workflow)),
    ...settingsObjections(workflow, stored, abilities.settingsKeys),
    ...bindingObjections(plan.file.workflow, plan.environment),
    ...secretObjections(workflow),
    ...(await referenceObjections(plan)),
    ...(stored ? overwriteObjections(plan, stored, upload, permissions) : []),
  ];
}

function missingScopes({ abilities: { scopes }, stored, tables }: Plan): string[] {
  const needed = {
    'workflow:create': !stored,
    'workflow:read': true,
    'workflow:update': true,
    'dataTable:create': tables.some((table) => !table.stored),
    'dataTableColumn:create': tables.some((table) => table.stored && table.missing.length > 0),
  };
  const missing = Object.entries(needed).filter(
    ([scope, isNeeded]) => isNeeded && scopes && !scopes.includes(scope),
  );
  return missing.map(([scope]) => `the key lacks the scope ${scope}: add it under Settings > n8n API`);
}

function overwriteObjections(
  plan: Plan,
  stored: Workflow,
  upload: Workflow,
  permissions: Permissions,
): string[] {
  const objections = stored.json.active ? activeObjections(plan, stored, permissions) : [];
  if (stored.json.isArchived)
    objections.push('the workflow is archived in n8n: unarchive it there, or delete it');
  if (!permissions.replace && stored.name !== plan.name && !resembles(plan.workflow, stored)) {
    objections.push(
      `this file was pushed as "${stored.name}", and now holds "${plan.name}", with other tables or nodes: give the new workflow a file of its own, or add --replace to overwrite the old one`,
    );
  }
  const edited = permissions.overwriteEdits ? [] : editedParts(stored, plan.last!, upload);
  if (edited.length > 0) {
    objections.push(
      `the workflow was edited in n8n since the last push (${edited.join(', ')}): take the edits over with \`flowlatch pull\`, or add --overwrite-edits to discard them`,
    );
  }
  return objections;
}

/** A push never changes what is running. */
function activeObjections(
  { abilities, workflow }: Plan,
  stored: Workflow,
  { overwriteActive }: Permissions,
): string[] {
  const active = 'the workflow is active in n8n';
  if (!abilities.keepsDraft)
    return [`${active}, and n8n before 2.35 would publish the upload at once: deactivate it first`];
  const settings = differingSettings(workflow, stored, abilities.settingsKeys).join(', ');
  if (settings)
    return [
      `${active}, and settings have no draft, so ${settings} would change at once: deactivate it first, or make the same change in n8n`,
    ];
  return overwriteActive
    ? []
    : [`${active}: deactivate it, or add --overwrite-active to save this as its draft`];
}
