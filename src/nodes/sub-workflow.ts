// From a node that runs another workflow to that workflow.
import { fact } from '../common/fact.ts';
import { isObject, type JsonPath } from '../common/json.ts';
import { mainInputs, reach, subNodes } from '../export/graph.ts';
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

/** Links some workflows to one another, and to those that `elsewhere` finds. */
export function linkAmong(workflows: readonly Workflow[], elsewhere?: FindWorkflow): readonly Workflow[] {
  let byId: Map<unknown, Workflow> | undefined;
  const find: FindWorkflow = (id) =>
    (byId ??= new Map(workflows.map((one) => [String(one.json.id as string), one]))).get(id) ??
    elsewhere?.(id);
  for (const workflow of workflows) linkWorkflow(workflow, find);
  return workflows;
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
  return subWorkflow.id === workflow.json.id || OWN_ID.test(subWorkflow.id)
    ? workflow
    : linkedWorkflow(workflow, subWorkflow.id);
});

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
