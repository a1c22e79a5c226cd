import { isObject, type JsonObject } from '../common/json.ts';
import { toWorkflow, type Workflow } from '../export/workflow.ts';
import type { Abilities, Keys } from './abilities.ts';
import { credentialsToSend } from './credentials.ts';
import { OPTIONAL_PARTS } from './edits.ts';
import { groupsToKeep } from './groups.ts';
import { twinOf } from './identity.ts';
import { asVersion1 } from './manual-tables.ts';
import type { Plan } from './plan.ts';
import { settingsOf, settingsToSend } from './settings.ts';
import type { StoredTable } from './tables.ts';

/** Whether the file has anything under a key. */
export function has({ json }: Workflow, key: string): boolean {
  return Object.keys(json[key] ?? {}).length > 0;
}

/** The workflow as this instance's API takes it. It has no `active`, so n8n stores it disabled. */
export function toUpload(plan: Plan): JsonObject {
  const { workflow, name, last, abilities } = plan;
  const stored = plan.stored?.workflow;
  const { connections, description, nodeGroups, pinData } = workflow.json;
  const graph = { nodes: nodesToSend(plan), connections: isObject(connections) ? connections : {} };
  const had = (label: string): boolean => !!last?.parts.some(([part]) => part === label);
  // Where the file has none, what was made in the editor stays, and what came from the file goes.
  const kept = {
    description: had(OPTIONAL_PARTS.description) ? '' : stored?.json.description,
    nodeGroups: had(OPTIONAL_PARTS.nodeGroups) || !stored ? [] : groupsToKeep(stored, toWorkflow(graph)),
    pinData: last?.pinned ? {} : undefined,
  };
  return only(abilities.workflowKeys, {
    name,
    ...graph,
    settings: settingsToSend(workflow, stored, abilities.settingsKeys),
    description: has(workflow, 'description') ? description : kept.description,
    nodeGroups: has(workflow, 'nodeGroups') ? nodeGroups : kept.nodeGroups,
    pinData: has(workflow, 'pinData') ? pinData : kept.pinData,
  });
}

function nodesToSend({ workflow, tables, stored, last, abilities }: Plan): JsonObject[] {
  const tableOf = new Map(tables.flatMap(({ table, stored }) => table.nodes.map((node) => [node, stored])));
  const ids = new Set(workflow.nodes.map(({ json }) => json.id));
  return workflow.nodes.map((node, index) => {
    const twin = twinOf(node, stored?.workflow)?.json;
    return only(abilities.nodeKeys, {
      ...node.json,
      // n8n would make new ones at each push, and a webhook's address can hold its id.
      id: node.json.id || (ids.has(twin?.id) ? undefined : twin?.id),
      webhookId: node.json.webhookId || twin?.webhookId,
      name: node.name || `Unnamed ${index + 1}`,
      typeVersion: node.version,
      parameters: boundTo(tableOf.get(node), node.parameters),
      credentials: credentialsToSend(node, stored?.workflow, last?.wishes ?? []),
      ...(!abilities.hasTables && asVersion1(node, stored?.workflow, last?.manualTables ?? [])),
    });
  });
}

/** By its id, since n8n would take the newest table whose name merely contains this one. */
function boundTo(table: StoredTable | undefined, parameters: JsonObject): JsonObject {
  if (!table) return parameters;
  return {
    ...parameters,
    dataTableId: { __rl: true, mode: 'list', value: table.id, cachedResultName: table.name },
  };
}

/** Exports have null for some keys that are not set, and the API refuses it. */
function only(keys: Keys, object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => keys.has(key) && value !== null));
}

export function keysLeftOut(
  workflow: Workflow,
  { workflowKeys, nodeKeys, settingsKeys }: Abilities,
): string[] {
  const refused = ['description', 'nodeGroups', 'pinData'].filter((key) => !workflowKeys.has(key));
  // Static data is what the runs on one instance remember, such as the last mail that a trigger saw.
  const ofWorkflow = [...refused, 'staticData'].filter((key) => has(workflow, key));
  const ofNodes = workflow.nodes
    .flatMap((node) => Object.keys(node.json))
    .filter((key) => !nodeKeys.has(key));
  const ofSettings = Object.keys(settingsOf(workflow)).filter((key) => !settingsKeys.has(key));
  return [...new Set([...ofWorkflow, ...ofNodes, ...ofSettings])];
}
