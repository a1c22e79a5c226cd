// Where a run can end before it has answered a webhook's caller.
import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { nodesBefore, reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { errorOutput, liveOutputs, outputsOf } from '../nodes/ports.ts';
import { readsOwnData } from './exposure.ts';
import { visitOf } from './flow/flow.ts';
import { settingsInUse } from './taint.ts';
import { isUpstream, triggersOf } from './upstream.ts';

export interface Stop {
  readonly trigger: WorkflowNode;
  readonly node: WorkflowNode;
  /** The output that leads to no response. Undefined where the node puts out no item. */
  readonly output?: number;
}

/** The nodes that the response waits for, and at which some calls end. */
export function stopsBeforeResponse(start: WorkflowNode): Stop[] {
  const { trigger } = behaviourOf(start);
  if (trigger?.kind !== 'webhook' || !trigger.needsResponder) return [];
  // A response without data is what a call that ends early gets too.
  if (!start.workflow.steps.some((node) => hasContent(node) && isUpstream(start, node))) return [];
  return [...reach([start], onlyWaysToResponse)].flatMap((node) => {
    if (canGiveNothing(node)) return { trigger: start, node };
    // A branch that another trigger leads to may be there to tell the two apart.
    const isShared = triggersOf(node.workflow).some((other) => other !== start && isUpstream(other, node));
    const output = isShared ? undefined : openOutputOf(node);
    return output === undefined ? [] : { trigger: start, node, output };
  });
}

function hasContent(node: WorkflowNode): boolean {
  const { responds, respondsWithoutData } = behaviourOf(node);
  return !!responds && !respondsWithoutData;
}

/** Whether a branch looks at nothing but what the caller sent, as one that sorts events or answers a handshake does. */
export function isCallersChoice({ trigger, node }: Stop): boolean {
  const taints = visitOf(node).branching?.operands.flatMap(({ allTaints }) => allTaints) ?? [];
  return taints.length > 0 && taints.every(({ source }) => source.node === trigger);
}

/** An output that a call can take in place of the one to the response, and that leads to none. */
function openOutputOf(node: WorkflowNode): number | undefined {
  const { responds, judges, takesEveryOutput } = behaviourOf(node);
  const { branching, arrival } = visitOf(node);
  // Of several items, another may still get to the response.
  if (responds || takesEveryOutput || arrival.severalFrom || !leadingToResponse(node.workflow).has(node))
    return undefined;
  const taken = branching
    ? branching.exits.filter(({ isPossible }) => isPossible).map(({ output }) => output)
    : judges
      ? [...outputsOf(node).ports.keys()]
      : [errorOutput(node) ?? 0];
  return taken.find((output) => {
    const next = liveOutputs(node).flatMap((way) => (way.output === output ? way.to : []));
    return !next.some(
      (one) => leadingToResponse(node.workflow).has(one) || leadingToError(node.workflow).has(one),
    );
  });
}

const leadingToResponse = fact(({ steps }: Workflow) =>
  reach(
    steps.filter((node) => behaviourOf(node).responds),
    nodesBefore,
  ),
);

/** A run that is stopped on purpose tells its caller so. */
const leadingToError = fact(({ steps }: Workflow) =>
  reach(
    steps.filter((node) => !visitOf(node).state),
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
