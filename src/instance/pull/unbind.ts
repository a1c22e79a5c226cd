// From a workflow in n8n back to an export. Whatever `push` bound gets the form that it has in the file.
import { forEachString, isObject, objectsIn, own, valueAt, type JsonObject } from '../../common/json.ts';
import { mapStrings } from '../../common/map-strings.ts';
import { hunksBetween, withHunks, type Hunk } from '../../compare/hunks.ts';
import { VALUE_PLACEHOLDER } from '../../export/placeholders.ts';
import { toWorkflow, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { credentialName, credentialsOf } from '../../nodes/credentials.ts';
import { describe } from '../../nodes/describe.ts';
import { tableOf } from '../../nodes/tables.ts';
import { unprefixed, withValues, type Environment } from '../../project/environments.ts';
import { bind, translated, type Bindings } from '../bindings.ts';
import { twinOf } from '../identity.ts';
import { withoutSecrets } from '../secrets.ts';

export interface UnbindOptions {
  readonly withSecrets?: boolean;
  /** The tables were chosen in the editor, on version 1 of the node. */
  readonly hasManualTables?: boolean;
}

export function unbind(
  stored: Workflow,
  file: Workflow | undefined,
  bindings: Bindings,
  { withSecrets, hasManualTables }: UnbindOptions = {},
): Workflow {
  const { environment } = bindings;
  const json = translated(stored, {
    workflow: (id) => bindings.unlink(id),
    table: (name) => keyWith(environment.tables, name) ?? unprefixed(name, environment) ?? name,
    credential: (name) => keyWith(environment.credentials, name),
    path: (path) =>
      environment.prefix ? path.replace(new RegExp(`^(=?/?)${environment.prefix}-`), '$1') : path,
  });
  if (stored.name) json.name = unprefixed(stored.name, environment) ?? stored.name;
  if (file) restoreBindings(toWorkflow(json), stored, file, bindings, hasManualTables);
  const unbound = toWorkflow(json);
  const hidden = withSecrets ? unbound : withoutSecrets(unbound);
  return file ? withPlaceholdersOf(file, unbound, hidden, environment) : hidden;
}

function keyWith(names: Readonly<Record<string, string>> = {}, name: string): string | undefined {
  return Object.keys(names).find((key) => names[key] === name);
}

/** Changes `unbound` in place, wherever n8n has just what a push of the file gives. */
function restoreBindings(
  unbound: Workflow,
  stored: Workflow,
  file: Workflow,
  bindings: Bindings,
  hasManualTables = false,
): void {
  const bound = bind(file, bindings);
  const ids = new Map(stored.nodes.map(({ json: { id } }) => [id, id]));
  stored.nodes.forEach((node, at) => {
    const pushed = twinOf(node, bound);
    if (!pushed) return;
    const written = file.nodes[bound.nodes.indexOf(pushed)]!;
    const { json, parameters } = unbound.nodes[at]!;
    if (written.json.id && !ids.has(written.json.id)) ids.set(json.id, (json.id = written.json.id));
    if (bindings.environment.prefix || !written.json.webhookId) json.webhookId = written.json.webhookId;
    if (hasSameTable(node, pushed) || (hasManualTables && tableOf(written)))
      parameters.dataTableId = written.parameters.dataTableId;
    if (hasManualTables && tableOf(written)) json.typeVersion = written.json.typeVersion;
    const called = describe(node).subWorkflow?.id;
    if (called && called === describe(pushed).subWorkflow?.id)
      parameters.workflowId = written.parameters.workflowId;
    for (const [type, chosen] of credentialsOf(node))
      if (credentialName(chosen) === credentialName(valueAt(pushed.json, ['credentials', type])))
        (json.credentials as JsonObject)[type] = valueAt(written.json, ['credentials', type]);
  });
  const path = ['settings', 'errorWorkflow'];
  if (isObject(unbound.json.settings) && valueAt(stored.json, path) === valueAt(bound.json, path))
    unbound.json.settings.errorWorkflow = valueAt(file.json, path);
  for (const [group] of objectsIn(unbound.json.nodeGroups))
    if (Array.isArray(group.nodeIds)) group.nodeIds = group.nodeIds.map((id) => ids.get(id) ?? id);
}

/** Whether a node in n8n has the table that a push of the other would give it. */
export function hasSameTable(stored: WorkflowNode, pushed: WorkflowNode): boolean {
  const [chosen, wanted] = [tableOf(stored), tableOf(pushed)];
  if (!chosen || !wanted || wanted.by === 'expression') return false;
  return chosen.name === wanted.name.trim() || (!!chosen.id && chosen.id === wanted.id);
}

/** A text that the file has too keeps its placeholders, and any secret that is on disk already. */
function withPlaceholdersOf(
  file: Workflow,
  unbound: Workflow,
  hidden: Workflow,
  environment: Environment,
): Workflow {
  const filled = (text: string): string => withValues({ text }, environment).text as string;
  const twins = new Map(unbound.nodes.map((node) => [node.path[1], twinOf(node, file)?.json]));
  const json = mapStrings(unbound.json, (text, path) => {
    const twin = path[0] === 'nodes' ? twins.get(path[1]) : undefined;
    const written = path[0] === 'nodes' ? valueAt(twin, path.slice(2)) : valueAt(file.json, path);
    if (typeof written === 'string' && (written === text || filled(written) === text)) return written;
    // An entry that was added to a list moves those after it.
    let moved: string | undefined;
    forEachString(valueAt(twin, ['parameters']), (other) => {
      if (path[2] === 'parameters' && other !== text && filled(other) === text) moved = other;
    });
    const shown = valueAt(hidden.json, path) as string;
    return moved ?? (typeof written === 'string' ? keepingPlaceholders(written, shown, environment) : shown);
  });
  return toWorkflow(json);
}

/** The edited text, with a placeholder for each value that the edit has left alone. */
function keepingPlaceholders(written: string, edited: string, { values = {} }: Environment): string {
  const placeholders: Hunk[] = [];
  let shift = 0;
  const filled = written.replace(VALUE_PLACEHOLDER, (text, name: string, at: number) => {
    const value = own(values, name) ?? text;
    placeholders.push({ start: at + shift, end: at + shift + value.length, text });
    shift += value.length - text.length;
    return value;
  });
  if (placeholders.length === 0) return edited;
  const hunks = hunksBetween(filled, edited);
  const untouched = placeholders.filter(
    ({ start, end }) => !hunks.some((hunk) => hunk.start < end && hunk.end > start),
  );
  return withHunks(filled, [...hunks, ...untouched]);
}
