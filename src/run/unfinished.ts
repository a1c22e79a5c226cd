// n8n starts no run while a node on the way from the trigger is not fully set up.
import { fact } from '../common/fact.ts';
import { nodesAfter, reach } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { parameterIssuesOf } from '../nodes/catalog/issues.ts';
import { obstaclesOf } from '../nodes/catalog/obstacles.ts';
import { isNamedIn } from './answers/script.ts';
import { isComputed } from './executors.ts';
import type { Run } from './state.ts';
import { NodeError } from './stops.ts';

function whyUnfinished(node: WorkflowNode): string | undefined {
  const missing = parameterIssuesOf(node).find((issue) => issue.kind === 'missing')?.declaration;
  if (missing)
    return `"${missing.label ?? missing.name}" is empty, and n8n starts no run until it is filled in`;
  const [obstacle] = obstaclesOf(node);
  return obstacle && `it ${obstacle.problem}, so n8n starts no run: ${obstacle.fix}`;
}

const unfinishedAfter = fact((trigger: WorkflowNode) =>
  [...reach([trigger], nodesAfter)].flatMap((node) => {
    const why = !node.disabled && whyUnfinished(node);
    return why ? { node, why } : [];
  }),
);

/** An answered node only gets a warning, so that a template can be tested before its sheet or channel is chosen. */
export function checkNodesAreSetUp(run: Run): void {
  for (const { node, why } of unfinishedAfter(run.at)) {
    if (run.pins.has(node.name)) continue;
    if (isComputed(node) && !isNamedIn(run.options, node)) {
      run.at = node;
      throw new NodeError(why);
    }
    run.warnings.add(`"${node.name}" is not set up: ${why}`);
  }
}
