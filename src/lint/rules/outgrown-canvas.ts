import { valueAt } from '../../common/json.ts';
import { codeOf, type Site } from '../../nodes/sites.ts';
import type { Rule } from '../rule.ts';

const MOST_NODES = 30;
const MOST_LINES = 600;

const steps = (length: number) => ({
  nodes: Object.fromEntries(
    Array.from({ length }, (_, at) => [
      `Step ${at + 1}`,
      {
        type: 'code',
        parameters: { jsCode: `${'$input.all().reverse();\n'.repeat(19)}return $input.all();` },
      },
    ]),
  ),
});

export default {
  id: 'outgrown-canvas',
  summary: `A workflow of over ${MOST_NODES} nodes and ${MOST_LINES} lines of code.`,
  reason: `A canvas helps while a reviewer can take it in at a glance. Once most of the logic sits in Code nodes, it
is a program without tests, modules or a readable history, and is better kept as one.

Both limits have to be passed. Sticky notes and blank lines do not count.`,
  severity: { strict: 'info', team: 'info' },
  examples: { bad: steps(MOST_NODES + 1), good: steps(2) },
  *check({ steps: nodes }) {
    if (nodes.length <= MOST_NODES) return;
    const lines = nodes.flatMap(codeOf).reduce((total, site) => total + linesOf(site), 0);
    if (lines <= MOST_LINES) return;
    yield {
      path: ['nodes'],
      message: `the workflow has ${nodes.length} nodes and ${lines} lines of code, which is hard to review on a canvas`,
      fix: 'split it into sub-workflows, or move the logic into a program with tests',
    };
  },
} satisfies Rule;

function linesOf({ node, keys }: Site): number {
  const source = valueAt(node.parameters, keys) as string;
  return source.split('\n').filter((line) => line.trim()).length;
}
