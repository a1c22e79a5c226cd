// What a run cost besides being right or wrong.
import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { isObject, own } from '../common/json.ts';
import { nodesAfter, reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { callsModel } from '../nodes/models.ts';
import type { RunResult } from '../run/types.ts';
import { nodesRun } from './coverage.ts';
import type { Setup } from './schema.ts';

/** Whether one of the named nodes ran or tables got a row. Without names, whether a node asked a person. */
export function wentToReview(
  result: RunResult,
  workflow: Workflow,
  named: readonly string[] | undefined,
  tables: Setup['tables'] = {},
): boolean | null {
  const places = named ?? workflow.steps.filter((node) => describe(node).question).map(({ name }) => name);
  if (places.length === 0) return null;
  return places.some(
    (name) =>
      nodesRun(result, workflow).has(name) ||
      (own(result.rows, name)?.length ?? 0) > (own(tables, name)?.rows?.length ?? 0),
  );
}

/**
 * The calls that ask again: those of a second attempt, and those of any other node beyond one for each of its items.
 * A turn in which the model calls a tool is none.
 */
export function retriesIn({ calls, route }: RunResult, workflow: Workflow): number {
  const asked = calls.filter(
    ({ reply }) => typeof reply === 'string' || (isObject(reply) && 'status' in reply),
  );
  let retries = 0;
  for (const [name, { length }] of groupBy(asked, ({ node }) => node)) {
    const node = workflow.byName.get(name);
    if (!node) continue;
    const steps = route.filter((step) => step.node === name);
    const firstTries = loopsBack(node) ? steps.slice(0, 1) : steps;
    const items = firstTries.reduce((sum, { outputs }) => sum + Math.max(1, outputs.flat().length), 0);
    retries += secondAttempts(workflow).has(node) ? length : Math.max(0, length - Math.max(1, items));
  }
  return retries;
}

/** Loop Over Items brings another item each time round, so a way through it is no way to try again. */
function following(
  node: WorkflowNode,
  stopsAt: (next: WorkflowNode) => boolean = () => false,
): Set<WorkflowNode> {
  return reach(nodesAfter(node), (next) => (describe(next).batches || stopsAt(next) ? [] : nodesAfter(next)));
}

const loopsBack = fact((node: WorkflowNode) => following(node).has(node));

/** A model node on a branch after another of its type, where the branch comes back to where the first one's reply goes. */
const secondAttempts = fact((workflow: Workflow) => {
  const seconds = workflow.steps.filter(callsModel).flatMap((first) => {
    const near = following(first, callsModel);
    const rejoins = (second: WorkflowNode): boolean =>
      [...following(second, callsModel)].some(
        (node) => near.has(node) && !callsModel(node) && !describe(node).batches,
      );
    return [...near].filter(
      (node) => node !== first && node.type === first.type && !following(node).has(first) && rejoins(node),
    );
  });
  return new Set(seconds);
});
