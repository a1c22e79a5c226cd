// Where a run can end before it has answered a webhook's caller.
import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { nodesBefore, reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { liveOutputs } from '../nodes/ports.ts';
import { readsOwnData } from './exposure.ts';
import { visitOf } from './flow/flow.ts';
import { settingsInUse } from './taint.ts';

/** The nodes that the response waits for, and that put out no item for some calls. */
export function stopsBeforeResponse(start: WorkflowNode): WorkflowNode[] {
  const { trigger } = behaviourOf(start);
  if (trigger?.kind !== 'webhook' || !trigger.needsResponder) return [];
  return [...reach([start], onlyWaysToResponse)].filter(canGiveNothing);
}

const leadingToResponse = fact(({ steps }: Workflow) =>
  reach(
    steps.filter((node) => behaviourOf(node).responds),
    nodesBefore,
  ),
);

/** Where an item takes two ways to a response, either may get there when the other stops. */
function onlyWaysToResponse(node: WorkflowNode): WorkflowNode[] {
  const { responds, takesEveryOutput } = behaviourOf(node);
  if (responds) return [];
  const ways = liveOutputs(node).filter(({ to }) => leadingToResponse(node.workflow).has(to));
  const takenTogether = groupBy(ways, ({ output }) => (takesEveryOutput ? 0 : output));
  return [...takenTogether.values()].flatMap(([way, other]) => (other ? [] : way!.to));
}

function canGiveNothing(node: WorkflowNode): boolean {
  const { givesNothing } = behaviourOf(node);
  if (!givesNothing || node.json.alwaysOutputData) return false;
  return givesNothing === 'no category' || (readsOwnData(node) && searchesForCaller(node));
}

/** A read of a whole table, or of a row that the owner chose, is expected to find something. */
function searchesForCaller(node: WorkflowNode): boolean {
  return settingsInUse(visitOf(node)).some(({ value }) =>
    value.allTaints.some(({ source }) => source.origin === 'outsider' || source.origin === 'reply'),
  );
}
