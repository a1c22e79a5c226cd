import {
  firstOnlyAt,
  lostAt,
  mayLeaveOneRow,
  type FirstOnly,
  type Lost,
} from '../../analysis/dropped-items.ts';
import { flowOf } from '../../analysis/flow/flow.ts';
import type { Flow, Visit } from '../../analysis/flow/visit.ts';
import { starvedBy } from '../../analysis/starved-merges.ts';
import { routeWhere } from '../../analysis/taint.ts';
import { isCallersChoice, stopsBeforeResponse, type Stop } from '../../analysis/unanswered.ts';
import { isUpstream, triggersOf } from '../../analysis/upstream.ts';
import { nodesAfter, reach } from '../../export/graph.ts';
import { parameterPath, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf, describe } from '../../nodes/describe.ts';
import { NOWHERE } from '../../nodes/description.ts';
import { isSubNode, outputLabel } from '../../nodes/ports.ts';
import type { Source } from '../../script/values/taint.ts';
import { orAccept } from '../accept.ts';
import { asked, ASKING, ifTrue, save, validator } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';

const nodes = {
  ...asked,
  Check: validator,
  'Valid?': ifTrue('={{ $json.valid }}'),
  Save: save('={{ $json.category }}'),
};
const routes = [...ASKING, 'Ask > Check > Valid? > Save'];

export default {
  id: 'dropped-item',
  summary: 'Items are lost at an unconnected branch or error output, or at a node that takes only the first.',
  reason: `An item that leaves by an output with nothing connected is gone, and the run still succeeds. Those are the
items that most need a person.

After a model call, the rule looks at error outputs, at branches on the result of a check, and at a Switch on the
model's words that has no fallback. A branch that ends in Edit Fields or No Operation keeps nothing either. A filter on
what the model decided, or a declined approval, is meant to drop items, and is no finding.

With or without a model, it finds nodes that get several items and go on with only the first:

- a Send and Wait
- a Loop Over Items that nothing leads back to
- code that runs once, and reads one item of a list that the workflow split up, a trigger polled or a search found

A search for something that an earlier node gave is taken to find one row. Code may also pick \`.first()\` straight from a search.
It is a note after a Data Table or a sheet, which may hold one row of settings, and after a filter for one value.

It finds a Merge that combines or chooses between inputs which belong to different triggers, or to different outputs of
one branch. One that matches fields is taken to get a list.

It also finds callers who get no answer:

- a chat that is set to answer through Chat nodes, and has none to send the reply
- a Respond to Webhook that waits for a search of your own data for something that the caller or a model gave, or for a
  Text Classifier with no Other branch. When that node puts out no item, the caller gets an empty response with status 200.
- a branch or an error output before a Respond to Webhook that leads to no response, with the same result. A branch
  on what the caller sent is a note, since it often sorts out the calls that need no answer.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: {
    bad: { nodes, routes },
    good: { nodes: { ...nodes, Review: save('review') }, routes: [...routes, 'Valid?:1 > Review'] },
  },
  *check(workflow) {
    const flow = flowOf(workflow);
    for (const visit of flow.values()) {
      if (visit.node.disabled) continue;
      yield* atDeadEnd(visit, flow);
      yield* unsentReply(visit.node);
      yield* starvedMerge(visit.node);
    }
    yield* allButFirst(flow);
    yield* emptyResponses(workflow, flow);
  },
} satisfies Rule;

function* unsentReply(node: WorkflowNode): Iterable<Problem> {
  const { trigger } = describe(node);
  if (trigger?.kind !== 'chat' || !trigger.needsResponder) return;
  if ([...reach([node], nodesAfter)].some((step) => behaviourOf(step).responds)) return;
  yield {
    node,
    path: parameterPath(node, 'options', 'responseMode'),
    message: `"${node.name}" answers only through Chat nodes, and none follows it, so the reply is never shown`,
    fix: 'end each branch with a Chat node that sends the reply',
  };
}

function* starvedMerge(node: WorkflowNode): Iterable<Problem> {
  const cause = starvedBy(node);
  if (!cause) return;
  const apart =
    cause === 'triggers'
      ? 'they belong to different triggers'
      : `"${cause.name}" sends an item to only one of them`;
  yield {
    node,
    path: parameterPath(node, 'mode'),
    message: `"${node.name}" needs items at all of its inputs, and ${apart}, so an item that comes alone is lost there`,
    fix: 'set its Mode to Append, or delete it and connect each route straight to the next node',
  };
}

const GIVES_NOTHING = {
  'nothing found': {
    when: 'finds nothing',
    remedy:
      "turn on Always Output Data in the node's Settings, and after it send the empty item to a response of its own with an If",
  },
  'no category': {
    when: 'finds that no category fits',
    remedy:
      "under Options, set When No Clear Match to Output on Extra, 'Other' Branch, and lead that branch to a response",
  },
};

function wordingOfStop({ node, output }: Stop): { when: string; remedy: string } {
  if (output === undefined) return GIVES_NOTHING[describe(node).givesNothing!];
  if (output === NOWHERE) {
    return {
      when: 'has no output for the item',
      remedy:
        'give a Switch a Fallback Output, or use an If in place of a Filter, and lead the new output to a response',
    };
  }
  return {
    when: `takes its output "${outputLabel(node, output) ?? output}"`,
    remedy: 'lead that output to a Respond to Webhook',
  };
}

function* emptyResponses(workflow: Workflow, flow: Flow): Iterable<Problem> {
  const stops = new Map(
    triggersOf(workflow)
      .flatMap(stopsBeforeResponse)
      .map((stop) => [stop.node, stop]),
  );
  for (const stop of stops.values()) {
    const { node, trigger } = stop;
    if (isLossReported(flow.get(node)!)) continue;
    const { when, remedy } = wordingOfStop(stop);
    yield {
      node,
      path: [...node.path, 'name'],
      route: routeWhere(trigger, node, flow),
      severity: isCallersChoice(stop) ? 'info' : undefined,
      message: `when "${node.name}" ${when}, no response follows, and the caller of "${trigger.name}" gets an empty one`,
      fix: `${remedy}; ${orAccept('dropped-item')}`,
    };
  }
}

function* allButFirst(flow: Flow): Iterable<Problem> {
  const lastLossOf = new Map<WorkflowNode, WorkflowNode>();
  for (const visit of flow.values()) {
    const { node, arrival } = visit;
    const cause = !node.disabled && firstOnlyAt(visit);
    if (!cause) continue;
    const source = arrival.severalFrom!;
    // Items that are lost already do not get here.
    const earlier = lastLossOf.get(source);
    if (earlier && isUpstream(earlier, node)) continue;
    lastLossOf.set(source, node);
    const { path, does, fix } = wordingOf(cause, visit);
    const route = routeWhere(source, node, flow);
    yield {
      node,
      path,
      route,
      severity: cause === 'code' && mayLeaveOneRow(source, route ?? []) ? 'info' : undefined,
      message: `"${node.name}" ${does}, so ${othersFrom(source)} are lost`,
      fix,
    };
  }
}

function othersFrom(source: WorkflowNode): string {
  const { trigger, output } = describe(source);
  if (trigger) return `when "${source.name}" brings several at once, the others`;
  return output.kind === 'own'
    ? `when "${source.name}" finds several, the others`
    : `the other items from "${source.name}"`;
}

function wordingOf(
  cause: FirstOnly,
  { node, code }: Visit,
): Pick<Problem, 'path' | 'fix'> & { does: string } {
  switch (cause) {
    case 'question':
      return {
        path: parameterPath(node, 'operation'),
        does: 'asks about the first item only',
        fix: `put a Loop Over Items with a Batch Size of 1 before "${node.name}", and lead every branch after it back to that loop`,
      };
    case 'batch':
      return {
        path: [...node.path, 'name'],
        does: 'hands out its first batch only, since nothing leads back to it',
        fix: `connect the last step for each batch back to "${node.name}", or delete it, since n8n runs each node for all items`,
      };
    case 'code':
      return {
        path: parameterPath(node, ...code[0]!.site.keys),
        does: 'runs once and reads only the first item',
        fix: 'set its Mode to Run Once for Each Item, read the item with $json, and return one object',
      };
  }
}

const ITEM_THAT: Record<Lost, string> = {
  error: 'fails',
  'failed check': 'fails the check',
  'passed check': 'passes the check',
  unmatched: 'matches no rule',
};

function lastReplyAt({ arrival, state }: Visit): Source | undefined {
  return [...(state ?? arrival).replies.keys()].at(-1);
}

function isLossReported(visit: Visit): boolean {
  return !!lastReplyAt(visit) && !!lostAt(visit);
}

function* atDeadEnd(visit: Visit, flow: Flow): Iterable<Problem> {
  const { node } = visit;
  const reply = lastReplyAt(visit);
  if (!reply || isSubNode(node)) return;
  const lost = lostAt(visit);
  if (!lost) return;
  yield {
    node,
    path: [...node.path, lost === 'error' ? 'onError' : 'name'],
    route: routeWhere(reply.node, node, flow),
    message: `an item that ${ITEM_THAT[lost]} at "${node.name}" goes nowhere, and the run still succeeds`,
    fix:
      lost === 'error'
        ? 'connect the error output to a queue that a person reviews, or set On Error to Stop Workflow'
        : 'give every outcome a connected output, and send failures to a queue that a person reviews',
  };
}
