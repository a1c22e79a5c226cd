import { parameter } from '../catalog/parameters.ts';
import { fact } from '../fact.ts';
import { callsModel } from '../models.ts';
import { expressionsOf, type Site } from '../script/sites.ts';
import { runsSubWorkflow } from '../sub-workflow.ts';
import type { Workflow, WorkflowNode } from '../workflow.ts';

/** The nodes that hold a prompt. */
export const promptersOf: (workflow: Workflow) => WorkflowNode[] = fact(({ nodes }) =>
  nodes.filter((node) => callsModel(node) && !runsSubWorkflow(node)),
);

/** The expressions in a prompter's settings, without those that the editor hides. */
export function promptExpressions(node: WorkflowNode): Site[] {
  return expressionsOf(node).filter(({ keys }) => parameter(node, keys[0] as string) !== undefined);
}
