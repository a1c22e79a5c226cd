import { fact } from '../common/fact.ts';
import { isObject } from '../common/json.ts';
import { readExport, workflowsIn } from '../export/read.ts';
import { BASE, LANGCHAIN, toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { isExpression } from '../script/segments.ts';
import { baseType } from './catalog/catalog.ts';
import { parameter } from './catalog/parameters.ts';

const CALLERS = new Set([
  `${BASE}executeWorkflow`,
  `${LANGCHAIN}toolWorkflow`,
  `${LANGCHAIN}retrieverWorkflow`,
]);

export function runsSubWorkflow(node: WorkflowNode): boolean {
  return CALLERS.has(baseType(node));
}

/** The workflow that a node holds as JSON in a parameter. Undefined if an expression can change it. */
export const inlineWorkflow: (node: WorkflowNode) => Workflow | undefined = fact((node) => {
  const json = runsSubWorkflow(node) ? parameter(node, 'workflowJson') : undefined;
  if (isObject(json)) return toWorkflow(json);
  if (typeof json !== 'string' || (isExpression(json) && json.includes('{{'))) return undefined;
  const read = readExport(json.replace(/^=/, ''));
  return read.fault ? undefined : workflowsIn(read)[0];
});

/** The id of the stored workflow that a node runs. */
export function calledId(node: WorkflowNode): string | undefined {
  const chosen = runsSubWorkflow(node) ? parameter(node, 'workflowId') : undefined;
  const id = isObject(chosen) ? chosen.value : chosen;
  return typeof id === 'string' || typeof id === 'number'
    ? String(id).replace(/^=(?!.*\{\{)/, '')
    : undefined;
}

/** Whether a node runs the workflow that it is in. */
export function callsItself(node: WorkflowNode): boolean {
  const id = calledId(node);
  return !!id && (id === node.workflow.json.id || /^=\s*\{\{\s*\$workflow\.id\s*\}\}\s*$/.test(id));
}

/** Where a workflow starts when another one runs it. */
export function subWorkflowTriggers({ nodes }: Workflow): WorkflowNode[] {
  return nodes.filter(({ type }) => type === `${BASE}executeWorkflowTrigger`);
}
