import { visitOf } from '../../analysis/flow/flow.ts';
import { triggersOf } from '../../analysis/upstream.ts';
import { shortestRoute } from '../../export/graph.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { echoesOf } from '../../nodes/echoes.ts';
import { liveOutputs } from '../../nodes/ports.ts';
import { orAccept } from '../accept.ts';
import type { Rule } from '../rule.ts';

const channelId = { __rl: true, mode: 'id', value: 'C0123456789' };

const answering = (options: Record<string, string[]>) => ({
  nodes: {
    Message: { type: 'slackTrigger', parameters: { trigger: ['message'], channelId, options } },
    Answer: { type: 'slack', parameters: { select: 'channel', channelId, text: 'Noted' } },
  },
  routes: ['Message > Answer'],
});

export default {
  id: 'self-trigger',
  summary: "An action that fires the workflow's own trigger, with no filter between.",
  reason: `A bot that posts in the channel that it watches answers itself, and each answer is a new run. No limit on one
run stops that.

The rule knows what the triggers of Slack, WhatsApp, Google Sheets, Drive and Calendar, Notion, Airtable and Postgres
watch, and a request to the workflow's own webhook. Both nodes have to name the same place. Any branch, question, look-up
of known items or code with a test between the two counts as a filter: the rule does not judge whether it is the right
one. Changing a watched row is a note, since writing the same values again ends it.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: answering({}), good: answering({ userIds: ['U0123456789'] }) },
  *check(workflow) {
    for (const trigger of triggersOf(workflow)) {
      const echoes = echoesOf(trigger);
      if (trigger.disabled || echoes.size === 0) continue;
      const routeTo = (isGoal: (node: WorkflowNode) => boolean) =>
        shortestRoute(trigger, isGoal, (node) => (mayFilter(node) ? [] : liveOutputs(node)));
      const route =
        routeTo((node) => echoes.has(node) && !echoes.get(node)!.mayEnd) ??
        routeTo((node) => echoes.has(node));
      if (!route) continue;
      const node = route.at(-1)!.to;
      const { does, remedy, mayEnd } = echoes.get(node)!;
      yield {
        node,
        path: [...node.path, 'name'],
        route,
        message: `"${node.name}" ${does}, so it ${mayEnd ? 'can set' : 'sets'} "${trigger.name}" off again, and nothing between them stops that run`,
        fix: `${remedy}, or put a Filter after "${trigger.name}" that drops what the workflow itself caused; ${orAccept('self-trigger')}`,
        severity: mayEnd ? 'info' : undefined,
      };
    }
  },
} satisfies Rule;

function mayFilter(node: WorkflowNode): boolean {
  const { branches, judges, question, findsKnown, subWorkflow, code } = behaviourOf(node);
  if (branches || judges || question || findsKnown || subWorkflow) return true;
  if (!code) return false;
  const visit = visitOf(node);
  return visit.code.some(({ trace }) => trace.isOpaque || trace.tested.length > 0);
}
