// From an export, which is the same for all environments, to the workflow that one of them gets.
import { stableId } from '../builder/ids.ts';
import { forEachString, isObject, own, type JsonObject } from '../common/json.ts';
import { VALUE_PLACEHOLDER } from '../export/placeholders.ts';
import { toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { credentialName, credentialsOf } from '../nodes/credentials.ts';
import { describe } from '../nodes/describe.ts';
import { tableOf, tablesOf } from '../nodes/tables.ts';
import { isExpression } from '../script/segments.ts';
import { prefixed, tableNameIn, valueFaults, withValues, type Environment } from '../project/environments.ts';

export interface Link {
  readonly id: string;
  readonly name: string;
}

export interface Bindings {
  readonly environment: Environment;
  /** The workflow in n8n that an id or a reference in the file stands for. */
  link(written: string): Link | undefined;
  /** How the file refers to a workflow in n8n. */
  unlink(id: string): Link | undefined;
}

/** How each kind of name is translated, in one direction. Undefined leaves it as it is. */
export interface Translation {
  workflow(id: string): Link | undefined;
  table(name: string): string;
  credential(name: string): string | undefined;
  path(path: string): string;
}

export function bind(file: Workflow, bindings: Bindings): Workflow {
  const { environment } = bindings;
  const { prefix, credentials = {} } = environment;
  const json = translated(toWorkflow(withValues(file.json, environment)), {
    workflow: (id) => bindings.link(id),
    table: (name) => tableNameIn(name, environment),
    credential: (name) => own(credentials, name),
    // n8n puts the webhook's id before a path with a variable in it.
    path: (path) => (prefix && !/(?:^|\/):/.test(path) ? path.replace(/^=?\/?/, `$&${prefix}-`) : path),
  });
  if (typeof json.name === 'string') json.name = prefixed(json.name, environment);
  const bound = toWorkflow(json);
  // Two active workflows cannot listen at one address.
  for (const node of bound.nodes)
    if (prefix && typeof node.json.webhookId === 'string')
      node.json.webhookId = stableId(prefix, node.json.webhookId);
  return bound;
}

/** A copy with other tables, credentials, webhook paths and workflows. */
export function translated(workflow: Workflow, translation: Translation): JsonObject {
  const copy = toWorkflow(structuredClone(workflow.json));
  workflow.nodes.forEach((node, at) => translateNode(node, copy.nodes[at]!, translation));
  const { settings } = copy.json;
  if (isObject(settings) && typeof settings.errorWorkflow === 'string' && settings.errorWorkflow)
    settings.errorWorkflow = translation.workflow(settings.errorWorkflow)?.id ?? settings.errorWorkflow;
  return copy.json;
}

function translateNode(node: WorkflowNode, { json, parameters }: WorkflowNode, to: Translation): void {
  const { subWorkflow, trigger } = describe(node);
  const link = subWorkflow?.id && !isExpression(subWorkflow.id) ? to.workflow(subWorkflow.id) : undefined;
  if (link && link.id !== subWorkflow!.id) {
    const locator = { __rl: true, mode: 'list', value: link.id, cachedResultName: link.name };
    parameters.workflowId = isObject(parameters.workflowId) ? locator : link.id;
  }

  const table = tablesOf(node.workflow).find(({ nodes }) => nodes.includes(node));
  const name = table && table.by !== 'expression' && table.name !== table.id && to.table(table.name);
  if (name && name !== table.name) {
    if (parameters.tableName) parameters.tableName = name;
    else parameters.dataTableId = { __rl: true, mode: 'name', value: name };
  }

  for (const [type, chosen] of credentialsOf(node)) {
    const name = to.credential(credentialName(chosen) ?? '');
    if (name) (json.credentials as JsonObject)[type] = { id: null, name };
  }

  if (!['webhook', 'form', 'mcp'].includes(trigger?.kind ?? '')) return;
  for (const holder of [parameters, parameters.options].filter(isObject))
    if (typeof holder.path === 'string' && holder.path) holder.path = to.path(holder.path);
}

/** Why the file cannot be bound to the environment. */
export function bindingObjections({ json, steps }: Workflow, environment: Environment): string[] {
  const objections = new Set<string>();
  forEachString(json, (text) => valueFaults(text, environment).forEach((fault) => objections.add(fault)));
  for (const node of environment.prefix ? steps.filter(mayShareTable) : [])
    objections.add(
      `"${node.name}" chooses its table by an id or an expression, so ${environment.name} could write to another environment's: choose it by name, or put an env() value there`,
    );
  return [...objections];
}

function mayShareTable(node: WorkflowNode): boolean {
  if (!tableOf(node) || node.disabled) return false;
  const { by, name, id } = tablesOf(node.workflow).find(({ nodes }) => nodes.includes(node))!;
  return (by === 'expression' || name === id) && name.search(VALUE_PLACEHOLDER) < 0;
}
