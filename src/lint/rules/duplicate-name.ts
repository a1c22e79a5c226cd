import { isUnconnected } from '../../export/graph.ts';
import { isStickyNote } from '../../export/workflow.ts';
import type { Rule } from '../rule.ts';

export default {
  id: 'duplicate-name',
  summary: 'Two nodes with one name.',
  reason: `Connections and references know a node only by its name. Of two nodes with one name, only one ever runs.
n8n's API refuses such a workflow, and the editor renames one of the two, which leaves it unconnected.

The editor never lets this happen, so it comes from editing or generating the JSON. Names that differ in case are
different names. Under \`team\`, a name that only sticky notes or unconnected nodes share is a note.`,
  severity: { strict: 'error', team: 'error' },
  examples: {
    bad: { nodes: { Tidy: 'set', 'Tidy again': { type: 'set', name: 'Tidy' } } },
    good: { nodes: { Tidy: 'set', 'Tidy again': 'set' } },
  },
  *check({ nodes, byName, connections }, { preset }) {
    if (byName.size === nodes.length) return;
    const seen = new Set<string>();
    for (const node of nodes) {
      if (node.name && seen.has(node.name)) {
        const isIdle =
          isUnconnected(byName.get(node.name)!) && (isStickyNote(node) || connections.length > 0);
        yield {
          node,
          path: [...node.path, 'name'],
          message: `an earlier node is also named "${node.name}", so n8n cannot tell the two apart`,
          fix: 'give this node a name of its own, and use that name in its connections',
          severity: preset === 'team' && isIdle ? 'info' : undefined,
        };
      }
      seen.add(node.name);
    }
  },
} satisfies Rule;
