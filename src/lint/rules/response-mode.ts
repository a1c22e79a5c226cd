import { mismatchAt } from '../../nodes/responses.ts';
import type { Rule } from '../rule.ts';
import { noteIfSpare } from '../spare.ts';

const answering = (responseMode: string) => ({
  nodes: {
    Order: { type: 'webhook', parameters: { path: 'orders', responseMode } },
    Answer: 'respondToWebhook',
  },
  routes: ['Order > Answer'],
});

export default {
  id: 'response-mode',
  summary: 'A trigger and its responding or chat approval nodes that do not fit together.',
  reason: `A trigger's settings say who answers its caller, and n8n compares them with the canvas only when a call comes.

- A Webhook answers HTTP 500 if it waits for a Respond to Webhook node and none follows, or if one follows and it does not
  wait. Version 1 only ignores that node, which is a warning.
- A Form Trigger from version 2.2 on takes no Respond to Webhook at all, and a Form Ending has to be the last page.
- A Chat node needs a hosted Chat Trigger whose Response Mode is Using Response Nodes. As an approval tool it otherwise
  asks nobody, and the run succeeds.
- Respond to Webhook, Form and Chat nodes fail after a trigger of another kind. Version 1 of the first only answers
  nobody, which is a warning.`,
  severity: { strict: 'error', team: 'error' },
  examples: { bad: answering('onReceived'), good: answering('responseNode') },
  *check({ steps, byName, looseConnections, malformedConnections }, { isOn }) {
    // A broken connection may be all that separates a trigger from its response.
    const isBroken = malformedConnections.length > 0 || looseConnections.some(({ from }) => byName.has(from));
    if (isBroken && isOn('broken-connection')) return;
    const reported = new Set<string>();
    for (const node of steps) {
      const mismatch = node.disabled ? undefined : mismatchAt(node);
      if (!mismatch) continue;
      const { keys, problem, remedy, isMild } = mismatch;
      // Several responses after one wrong trigger have one cause.
      if (node.incoming.length > 0 && reported.has(problem)) continue;
      reported.add(problem);
      yield noteIfSpare({
        node,
        path: [...node.path, ...keys],
        message: `"${node.name}" ${problem}`,
        fix: remedy,
        severity: isMild ? 'warning' : undefined,
      });
    }
  },
} satisfies Rule;
