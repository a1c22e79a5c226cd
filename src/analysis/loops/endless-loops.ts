// Loops that nothing ends, whether or not they call a model.
import type { Follow } from '../../export/graph.ts';
import { onError, type Connection, type WorkflowNode } from '../../export/workflow.ts';
import { sourceOf } from '../../nodes/decoding/sources.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { effectOf } from '../../nodes/effect.ts';
import { errorOutput } from '../../nodes/ports.ts';
import { expressionsOf } from '../../nodes/sites.ts';
import { isExpression } from '../../script/segments.ts';
import { isSink } from '../actions.ts';
import { flowOf, visitOf } from '../flow/flow.ts';
import { evaluationsOf } from '../flow/visit.ts';
import { followWithin } from '../order.ts';
import { isStuck } from './bounds.ts';
import { cyclesAmong, cycleThrough } from './loops.ts';
import { fetches, oneTurn } from './model-loops.ts';

/** A failed call that leads back to its own node: by the error output, or by a branch that tests for the error. */
export interface Retry {
  readonly node: WorkflowNode;
  readonly route: readonly Connection[];
  /** Every way back passes some other branch, which may end the retries. */
  readonly mayEnd: boolean;
}

export function retryIn(loop: readonly WorkflowNode[], follow: Follow): Retry | undefined {
  const within = followWithin(loop, follow);
  for (const node of loop) {
    const failures = errorOutput(node);
    const test = onError(node) === 'continueRegularOutput' && loop.find((one) => testsFailureOf(node, one));
    if ((failures === undefined && !test) || effectOf(node).kind === 'none') continue;
    const afterFailure: Follow = (from) =>
      from === node && !test ? within(from).filter(({ output }) => output === failures) : within(from);
    const isOtherBranch = (from: WorkflowNode): boolean =>
      from !== node && from !== test && !!behaviourOf(from).branches;
    const direct = cycleThrough(node, (from) => (isOtherBranch(from) ? [] : afterFailure(from)));
    if (test && !direct?.some(({ from }) => from === test)) continue;
    const route = direct ?? cycleThrough(node, afterFailure);
    if (route) return { node, route, mayEnd: !direct };
  }
  return undefined;
}

/** Whether a branch looks only at the error that a node leaves in the item when it continues on failure. */
function testsFailureOf(node: WorkflowNode, branch: WorkflowNode): boolean {
  const operands = flowOf(node.workflow).get(branch)!.branching?.operands ?? [];
  const failure = sourceOf(node, 'failure');
  return (
    operands.length > 0 && operands.every(({ taints }) => taints.some(({ source }) => source === failure))
  );
}

/** A way round on which no test can come out differently on a later turn. */
export function turnWithoutExit(loop: readonly WorkflowNode[], follow: Follow): Connection[] | undefined {
  const itemChanges = loop.some(
    (node) => behaviourOf(node).output.kind !== 'same' || behaviourOf(node).batches,
  );
  const canExit = (node: WorkflowNode): boolean => {
    const { branches, judges, merge, findsKnown } = behaviourOf(node);
    if (judges || merge?.pairs || findsKnown) return true;
    return !!branches && (itemChanges || readsMoreThanItems(node)) && !isStuck(node, loop);
  };
  const [part] = cyclesAmong(
    loop.filter((node) => !canExit(node)),
    follow,
  );
  return part && oneTurn(part[0]!, followWithin(part, follow));
}

/** Whether one of a node's expressions can change while the items stay the same, as the clock or a counter does. */
function readsMoreThanItems(node: WorkflowNode): boolean {
  return evaluationsOf(visitOf(node)).some(
    ({ trace }) => trace.varies || trace.counts || trace.references.length === 0,
  );
}

/** A node that may end a loop without a branch, by failing or by putting out no items. */
export function possibleEndOf(route: readonly Connection[]): WorkflowNode | undefined {
  const nodes = route.map(({ from }) => from);
  const writes = nodes.some(isSink);
  return nodes.find((node) => {
    const { output, count, request, batches } = behaviourOf(node);
    if (output.kind === 'returned' || output.kind === 'unknown' || count === 'several') return true;
    // A fixed request gets the same kind of answer each time, unless the loop itself changes that.
    const answerMayChange = writes || !request || expressionsOf(node).length > 0;
    return (fetches(node) && answerMayChange) || isExpression(batches?.reset);
  });
}
