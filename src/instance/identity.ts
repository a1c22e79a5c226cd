// Whether a file and a stored workflow, or two of their nodes, are versions of the same thing.
import { parse } from 'node:path';
import { toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { tablesOf } from '../nodes/tables.ts';

/** n8n needs a name, so a workflow that has none goes by its file's. */
export function withName({ json, name }: Workflow, path: string): Workflow {
  return toWorkflow({ ...json, name: name || parse(path).name });
}

/** The stored node that a node of the file became. An id outlasts a rename in the editor. */
export function twinOf(
  { json: { id }, name, type }: WorkflowNode,
  stored: Workflow | undefined,
): WorkflowNode | undefined {
  const twin = (id && stored?.nodes.find(({ json }) => json.id === id)) || stored?.byName.get(name);
  return twin?.type === type ? twin : undefined;
}

/** Whether the file keeps every table of the stored workflow, and most of its nodes. */
export function resembles(workflow: Workflow, stored: Workflow): boolean {
  const tables = new Set(tablesOf(workflow).flatMap(({ name, id }) => [name, id ?? name]));
  const kept = workflow.steps.filter((node) => twinOf(node, stored));
  return (
    tablesOf(stored).every(({ name, id }) => tables.has(name) || tables.has(id ?? name)) &&
    (stored.steps.length === 0 || kept.length > stored.steps.length / 2)
  );
}
