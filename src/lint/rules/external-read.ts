import { effectOf } from '../../nodes/effect.ts';
import type { Rule } from '../rule.ts';

export default {
  id: 'external-read',
  summary: 'A known read of an outside system.',
  reason: `A read changes nothing, but it brings real records into a run, into its saved execution and perhaps into a
prompt. A workflow that is still being proved should run on made-up input or on a Data Table.

An agent's tool counts, and so does a disabled or unconnected node. A trigger is left to \`live-workflow\`, and an
HTTP request to \`external-action\`. The config can allow a node type, an operation or a host.`,
  severity: { strict: 'warning', team: 'off' },
  examples: {
    bad: {
      nodes: { Start: 'manualTrigger', Inbox: { type: 'gmail', parameters: { operation: 'getAll' } } },
      routes: ['Start > Inbox'],
    },
    good: {
      nodes: { Start: 'manualTrigger', 'Synthetic Input': 'set' },
      routes: ['Start > Synthetic Input'],
    },
  },
  coversInline: true,
  *check({ steps }, context) {
    for (const node of steps) {
      const { kind, does, keys, span } = effectOf(node);
      if (kind !== 'read' || context.allows(node)) continue;
      const path = node.path.concat(keys);
      yield {
        node,
        path,
        span,
        message: `"${node.name}"${node.disabled ? ', though disabled,' : ''} can read from outside n8n: it ${does}`,
        fix: 'test with made-up input in an Edit Fields node, or allow this read in the config',
      };
    }
  },
} satisfies Rule;
