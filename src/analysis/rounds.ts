import { fact } from '../common/fact.ts';
import { flowOrder, mainInputs, mainOutputs } from '../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../export/workflow.ts';
import { batchOutput, isBatchLoop } from './loops.ts';

/** Ranks the nodes so that only a connection that closes a loop leads to an earlier one (reverse postorder). */
const ranksOf = fact((workflow: Workflow) => {
  const ranks = new Map<WorkflowNode, number>();
  let rank = workflow.nodes.length;
  for (const root of flowOrder(workflow).flat()) {
    if (ranks.has(root)) continue;
    ranks.set(root, 0);
    const trail = [{ node: root, next: 0 }];
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const to = mainOutputs(visit.node)[visit.next++]?.to;
      if (!to) ranks.set(trail.pop()!.node, rank--);
      else if (!ranks.has(to)) {
        ranks.set(to, 0);
        trail.push({ node: to, next: 0 });
      }
    }
  }
  return ranks;
});

/** The nodes of a loop, in the order that an item meets them on its first round. */
export function inRoundOrder(loop: readonly WorkflowNode[]): WorkflowNode[] {
  const ranks = ranksOf(loop[0]!.workflow);
  return loop.toSorted((a, b) => ranks.get(a)! - ranks.get(b)!);
}

function closesLoop({ from, to }: Connection): boolean {
  const ranks = ranksOf(from.workflow);
  return ranks.get(from)! >= ranks.get(to)!;
}

/**
 * The connections whose items can leave a node by one output.
 * Loop Over Items hands out what came from before the loop, and ends with what came back.
 */
export function inputsFeeding(node: WorkflowNode, output: number): readonly Connection[] {
  const inputs = mainInputs(node);
  if (!isBatchLoop(node)) return inputs;
  const isDone = output !== batchOutput(node);
  return inputs.filter((input) => closesLoop(input) === isDone);
}
