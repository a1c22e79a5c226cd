import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { valueAt } from '../common/json.ts';
import {
  components,
  flowOrder,
  isCycle,
  mainOutputs,
  nodesAfter,
  reach,
  type Follow,
} from '../export/graph.ts';
import { BASE, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { liveOutputs } from '../nodes/catalog/ports.ts';
import { effectOf } from '../nodes/effects/effect.ts';
import { isExpression } from '../script/segments.ts';
import { isUpstream } from './upstream.ts';

export function isBatchLoop(node: WorkflowNode): boolean {
  return node.type === `${BASE}splitInBatches` && !node.disabled;
}

/** The output on which Loop Over Items hands out each batch. */
export function batchOutput(node: WorkflowNode): number {
  return node.version >= 3 ? 1 : 0;
}

const CONSTANT_RESET = /^=\{\{\s*(true|false)\s*\}\}$/;

/** When Loop Over Items takes what arrives as a new list. Only the value `true` does it, and no text. */
const resets = fact((node: WorkflowNode): 'always' | 'sometimes' | 'never' => {
  const reset = valueAt(node.parameters, ['options', 'reset']);
  if (!isExpression(reset)) return reset === true ? 'always' : 'never';
  const constant = CONSTANT_RESET.exec(reset.trimEnd())?.[1];
  if (constant) return constant === 'true' ? 'always' : 'never';
  if (!reset.includes('{{')) return 'never';
  return isDecidedInside(node, reset) ? 'always' : 'sometimes';
});

/** A Reset that reads a field which the loop's own steps set, and none before it, lets what comes back start it again. */
function isDecidedInside(loop: WorkflowNode, reset: string): boolean {
  const field = /\$json\.(\w+)/.exec(reset)?.[1];
  if (!field) return false;
  const firstSteps = mainOutputs(loop).filter(({ output }) => output === batchOutput(loop));
  const body = reach(
    firstSteps.map(({ to }) => to),
    (node) => (node === loop ? [] : nodesAfter(node)),
  );
  const users = usersByWord(loop.workflow)
    .get(field)!
    .map(({ node }) => node)
    .filter((node) => node !== loop);
  // A loop that fetches may come back with a next page, and so with new items.
  const mayPage = [...body].some(
    (node) => effectOf(node).kind === 'read' || node.type === `${BASE}httpRequest`,
  );
  const isSetBefore = users.some((node) => !body.has(node) && isUpstream(node, loop));
  return users.some((node) => body.has(node)) && !isSetBefore && !mayPage;
}

const usersByWord = fact(({ nodes }: Workflow) => {
  const uses = nodes.flatMap((node) =>
    [...new Set(JSON.stringify(node.parameters).match(/\w+/g))].map((word) => ({ word, node })),
  );
  return groupBy(uses, ({ word }) => word);
});

/** With Reset on, Loop Over Items takes what comes back as a new list, and never finishes. */
export function alwaysResets(node: WorkflowNode): boolean {
  return resets(node) === 'always';
}

/** Whether the node is a Loop Over Items that hands each item out once, and then finishes. */
export function handsOutOnce(node: WorkflowNode): boolean {
  return isBatchLoop(node) && !alwaysResets(node);
}

/** Whether a Loop Over Items that has finished can start on a list again. */
export function canRestart(node: WorkflowNode): boolean {
  return isBatchLoop(node) && resets(node) === 'sometimes';
}

/** The connections that one item can follow more than once, which a batch output is not. */
export const repeatableOutputs: Follow = (node) =>
  handsOutOnce(node)
    ? liveOutputs(node).filter(({ output }) => output !== batchOutput(node))
    : liveOutputs(node);

/** The groups of nodes that lead to one another, without the groups of one node that does not lead to itself. */
export function cyclesAmong(nodes: readonly WorkflowNode[], follow: Follow): WorkflowNode[][] {
  const within = followWithin(nodes, follow);
  return components(nodes, within).filter((group) => isCycle(group, within));
}

/** Follows only the connections that stay among some nodes. */
export function followWithin(nodes: readonly WorkflowNode[], follow: Follow): Follow {
  const members = new Set(nodes);
  return (node) => follow(node).filter(({ to }) => members.has(to));
}

/** The groups of nodes in which one item can go round. */
export const itemLoops: (workflow: Workflow) => WorkflowNode[][] = fact((workflow) =>
  flowOrder(workflow)
    .filter((group) => isCycle(group))
    .flatMap((group) => cyclesAmong(group, repeatableOutputs)),
);
