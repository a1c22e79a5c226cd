import { routeOf } from '../../analysis/flow/route.ts';
import { sinksOf, unapprovedUse } from '../../analysis/flow/sinks.ts';
import { asked, ASKING, ifTrue } from '../example-nodes.ts';
import type { Rule } from '../rule.ts';

const mail = { sendTo: 'desk@example.com', message: "={{ $('Ask').item.json.text }}" };
const Send = { type: 'gmail', parameters: mail };
const Approve = {
  type: 'gmail',
  parameters: { ...mail, operation: 'sendAndWait', approvalOptions: { values: { approvalType: 'double' } } },
};

export default {
  id: 'unapproved-action',
  summary: `Model output reaches an action without a person's tested "yes".`,
  reason: `A reply can have the right shape and still be wrong, and a sent message cannot be taken back.

An approval is a Send and Wait, a form or a Wait for a call, followed by a branch on the answer. An agent's tool needs
a human review step between it and the agent.

Answering whoever started the run is fine. So are drafts, labels and Data Tables, which wait for a person and are easy
to take back. A GET is no action, and nor is a POST whose address or tool description says that it searches, fetches or renders.`,
  severity: { strict: 'off', team: 'error' },
  examples: {
    bad: { nodes: { ...asked, Send }, routes: [...ASKING, 'Ask > Send'] },
    good: {
      nodes: { ...asked, Approve, 'Yes?': ifTrue('={{ $json.data.approved }}'), Send },
      routes: [...ASKING, 'Ask > Approve > Yes? > Send'],
    },
  },
  *check(workflow) {
    for (const sink of sinksOf(workflow)) {
      const use = unapprovedUse(sink);
      if (!use) continue;
      const { node, isTool } = sink;
      const model = use.mark.source;
      yield {
        node,
        path: use.path,
        route: isTool ? node.outgoing.slice(0, 1) : routeOf(model, node, ({ approved }) => !approved),
        message: isTool
          ? `"${model.name}" can act outside n8n through its tool "${node.name}", and no person approves it`
          : `"${node.name}" acts outside n8n on the output of "${model.name}", without a person's yes`,
        fix: isTool
          ? 'add a human review step between the agent and this tool'
          : 'ask a person with Send and Wait for Response, test the answer in an If, and connect only its yes branch to this node',
      };
    }
  },
} satisfies Rule;
