// From a node that runs another workflow to that workflow.
import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { isObject, valueAt, type JsonObject, type JsonPath } from '../common/json.ts';
import { mainInputs, reach, subNodes } from '../export/graph.ts';
import { referenceTo } from '../export/placeholders.ts';
import { readExport, workflowsIn } from '../export/read.ts';
import { toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { fixedText } from './decoding/field-paths.ts';
import { describe } from './describe.ts';
import { isSubNode, liveOutputs } from './ports.ts';

export type FindWorkflow = (id: string) => Workflow | undefined;

const linksOf = fact<Workflow, { find?: FindWorkflow }>(() => ({}));

/** Says where the workflows are that this one calls by id. Do it before anything is asked about its nodes. */
function linkWorkflow(workflow: Workflow, find: FindWorkflow): void {
  linksOf(workflow).find ??= find;
}

/** Links some workflows to one another, and to those that `elsewhere` finds. An id that two of them have finds none. */
export function linkAmong(workflows: readonly Workflow[], elsewhere?: FindWorkflow): readonly Workflow[] {
  let byId: Map<string | undefined, readonly Workflow[]> | undefined;
  const find: FindWorkflow = (id) => {
    const known = (byId ??= groupBy(workflows, ({ json }) => idOf(json))).get(id);
    if (known) return known.length === 1 ? known[0] : undefined;
    const found = elsewhere?.(id);
    byId.set(id, found ? [found] : []);
    if (found) linkWorkflow(found, find);
    return found;
  };
  for (const workflow of workflows) linkWorkflow(workflow, find);
  return workflows;
}

/** Old versions of n8n numbered their workflows. */
export function idOf({ id }: JsonObject): string | undefined {
  return typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
}

/** What another workflow can call this one by: its id, and a reference to its name. */
export function idsOf(json: JsonObject): string[] {
  const reference = typeof json.name === 'string' ? referenceTo(json.name) : undefined;
  return [idOf(json), reference].filter((id) => id !== undefined);
}

/** The id of another workflow that runs when this one fails. */
export function errorWorkflowId({ json }: Workflow): string | undefined {
  const id = idOf({ id: valueAt(json, ['settings', 'errorWorkflow']) ?? null });
  return id && id !== 'DEFAULT' && id !== idOf(json) ? id : undefined;
}

export function linkedWorkflow(from: Workflow, id: string): Workflow | undefined {
  return linksOf(from).find?.(id);
}

/** The workflow that a node holds as JSON in a parameter. Undefined if an expression can change it. */
export const inlineWorkflow: (node: WorkflowNode) => Workflow | undefined = fact((node) => {
  const json = describe(node).subWorkflow?.inline;
  const text = fixedText(json);
  const read = text === undefined ? undefined : readExport(text);
  const workflow = isObject(json) ? toWorkflow(json) : read && !read.fault ? workflowsIn(read)[0] : undefined;
  if (workflow) linkWorkflow(workflow, (id) => linkedWorkflow(node.workflow, id));
  return workflow;
});

const OWN_ID = /^=\s*\{\{\s*\$workflow\.id\s*\}\}\s*$/;

/** The workflow that a node runs, where we have it: inline, the node's own, or another of those given. */
export const calledWorkflow: (node: WorkflowNode) => Workflow | undefined = fact((node) => {
  const { subWorkflow } = describe(node);
  if (!subWorkflow?.id) return subWorkflow && inlineWorkflow(node);
  const { workflow } = node;
  if (subWorkflow.id === idOf(workflow.json) || OWN_ID.test(subWorkflow.id)) return workflow;
  return subWorkflow.id.includes('{{') ? undefined : linkedWorkflow(workflow, subWorkflow.id);
});

const workflowsRunBy = fact((workflow: Workflow): Workflow[] => {
  const id = errorWorkflowId(workflow);
  const all = [...workflow.steps.map(calledWorkflow), id ? linkedWorkflow(workflow, id) : undefined];
  return all.filter((one) => one !== undefined);
});

/** A workflow, and then all those that we have and that it can run: its sub-workflows and error workflows. */
export function partsOf(workflow: Workflow): Workflow[] {
  return partsOfAll([workflow]);
}

/** The same for several workflows, with each part once. */
export function partsOfAll(workflows: Iterable<Workflow>): Workflow[] {
  return [...reach(workflows, workflowsRunBy)];
}

/** The parameter that says which workflow a node runs. */
export function workflowKeys(node: WorkflowNode): JsonPath {
  return [describe(node).subWorkflow?.id ? 'workflowId' : 'workflowJson'];
}

/** Where a workflow starts when another one runs it. Without a trigger for that, n8n takes the manual one. */
export const entriesOf: (workflow: Workflow) => readonly WorkflowNode[] = fact(({ steps }) => {
  const triggers = steps.filter((node) => describe(node).trigger?.kind === 'workflow');
  if (triggers.length > 0) return triggers;
  return steps.filter((node) => {
    const { trigger } = describe(node);
    return trigger ? trigger.kind === 'manual' : mainInputs(node).length === 0 && !isSubNode(node);
  });
});

/** The nodes that can work when another workflow runs this one. */
export const nodesRunBy: (workflow: Workflow) => readonly WorkflowNode[] = fact((workflow) => [
  ...reach(entriesOf(workflow), (node) => [...liveOutputs(node).map(({ to }) => to), ...subNodes(node)]),
]);
