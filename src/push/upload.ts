import { isObject, type Json, type JsonObject } from '../workflow/json.ts';
import type { Workflow, WorkflowNode } from '../workflow/workflow.ts';
import { credentialsToSend } from './credentials.ts';
import type { Pushed } from './record.ts';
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

export interface Bindings {
  readonly tables: ReadonlyMap<WorkflowNode, StoredTable>;
  readonly stored: Workflow | undefined;
  readonly last: Pushed | undefined;
}

export function hasPins({ json }: Workflow): boolean {
  return isObject(json.pinData) && Object.keys(json.pinData).length > 0;
}

/** The workflow as the API takes it. It has no `active`, so n8n stores it disabled. */
export function toUpload(workflow: Workflow, name: string, bindings: Bindings): JsonObject {
  const { connections, settings, pinData } = workflow.json;
  return {
    name,
    nodes: workflow.nodes.map((node, index) => nodeToUpload(node, index, bindings)),
    connections: isObject(connections) ? connections : {},
    settings: only(SETTINGS_KEYS, settings),
    // Pins made in the editor stay, unless the file has or had its own.
    pinData: hasPins(workflow) ? pinData : bindings.last?.pinned ? {} : undefined,
  };
}

function nodeToUpload(node: WorkflowNode, index: number, { tables, stored, last }: Bindings): JsonObject {
  const table = tables.get(node);
  // By its id, since n8n would take the newest table whose name merely contains this one.
  const dataTableId = table && { __rl: true, mode: 'list', value: table.id, cachedResultName: table.name };
  return {
    ...only(NODE_KEYS, node.json),
    name: node.name || `Unnamed ${index + 1}`,
    typeVersion: node.version,
    parameters: dataTableId ? { ...node.parameters, dataTableId } : node.parameters,
    credentials: credentialsToSend(node, stored, last?.wishes ?? []),
  };
}

/** The editor writes `DEFAULT` or null for a setting that is not set, and the API refuses both. */
function only(keys: ReadonlySet<string>, object: Json | undefined): JsonObject {
  const entries = Object.entries(isObject(object) ? object : {});
  return Object.fromEntries(
    entries.filter(([key, value]) => keys.has(key) && value !== null && value !== 'DEFAULT'),
  );
}

/** The keys of the file that an upload leaves out. */
export function refusedKeys({ json, nodes }: Workflow): string[] {
  const ofNodes = nodes.flatMap((node) => Object.keys(node.json)).filter((key) => !NODE_KEYS.has(key));
  const ofSettings = Object.keys(isObject(json.settings) ? json.settings : {}).filter(
    (key) => !SETTINGS_KEYS.has(key),
  );
  return [...new Set([...ofNodes, ...ofSettings])];
}
