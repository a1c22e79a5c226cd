import { isObject, type Json, type JsonObject } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import { credentialsToSend } from './credentials.ts';
import type { Plan } from './push.ts';
import type { StoredTable } from './tables.ts';

/** The API refuses a workflow with any other key, though the editor writes some. */
const NODE_KEYS = new Set(
  `alwaysOutputData continueOnFail credentials customTelemetryTags disabled executeOnce id maxTries name notes
  notesInFlow onError parameters position retryOnFail type typeVersion waitBetweenTries webhookId`.split(
    /\s+/,
  ),
);

const SETTINGS_KEYS = new Set(
  `availableInMCP binaryMode callerIds callerPolicy customTelemetryTags errorWorkflow executionOrder executionTimeout
  redactionPolicy saveDataErrorExecution saveDataSuccessExecution saveExecutionProgress saveManualExecutions
  timeSavedMode timeSavedPerExecution timezone`.split(/\s+/),
);

/** An instance keeps its own. */
const WORKFLOW_KEYS_LEFT_OUT = ['description', 'tags', 'nodeGroups', 'staticData'];

export function hasPins({ json }: Workflow): boolean {
  return isObject(json.pinData) && Object.keys(json.pinData).length > 0;
}

/** The workflow as the API takes it. It has no `active`, so n8n stores it disabled. */
export function toUpload({ workflow, name, tables, stored, record: { last } }: Plan): JsonObject {
  const { connections, settings, pinData } = workflow.json;
  const tableOf = new Map(tables.flatMap(({ table, stored }) => table.nodes.map((node) => [node, stored])));
  const nodes = workflow.nodes.map((node, index) => ({
    ...only(NODE_KEYS, node.json),
    name: node.name || `Unnamed ${index + 1}`,
    typeVersion: node.version,
    parameters: boundTo(tableOf.get(node), node.parameters),
    credentials: credentialsToSend(node, stored?.workflow, last?.wishes ?? []),
  }));
  // Pins made in the editor stay, unless the file has or had its own.
  const noPins = last?.pinned ? {} : undefined;
  return {
    name,
    nodes,
    connections: isObject(connections) ? connections : {},
    settings: only(SETTINGS_KEYS, settings),
    pinData: hasPins(workflow) ? pinData : noPins,
  };
}

/** By its id, since n8n would take the newest table whose name merely contains this one. */
function boundTo(table: StoredTable | undefined, parameters: JsonObject): JsonObject {
  if (!table) return parameters;
  return {
    ...parameters,
    dataTableId: { __rl: true, mode: 'list', value: table.id, cachedResultName: table.name },
  };
}

/** The editor writes `DEFAULT` or null for a setting that is not set, and the API refuses both. */
function only(keys: ReadonlySet<string>, object: Json | undefined): JsonObject {
  const entries = Object.entries(isObject(object) ? object : {});
  return Object.fromEntries(
    entries.filter(([key, value]) => keys.has(key) && value !== null && value !== 'DEFAULT'),
  );
}

export function keysLeftOut({ json, nodes }: Workflow): string[] {
  const ofWorkflow = WORKFLOW_KEYS_LEFT_OUT.filter((key) => Object.keys(json[key] ?? {}).length > 0);
  const ofNodes = nodes.flatMap((node) => Object.keys(node.json)).filter((key) => !NODE_KEYS.has(key));
  const ofSettings = Object.keys(isObject(json.settings) ? json.settings : {}).filter(
    (key) => !SETTINGS_KEYS.has(key),
  );
  return [...new Set([...ofWorkflow, ...ofNodes, ...ofSettings])];
}
