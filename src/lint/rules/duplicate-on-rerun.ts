import { visitOf } from '../../analysis/flow/flow.ts';
import { evaluationsOf } from '../../analysis/flow/visit.ts';
import { fact } from '../../common/fact.ts';
import type { Json, JsonObject } from '../../common/json.ts';
import { nodesAfter, reach } from '../../export/graph.ts';
import { parameterPath, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { effectOf } from '../../nodes/effect.ts';
import { isSubNode } from '../../nodes/ports.ts';
import { isExpression } from '../../script/segments.ts';
import type { Rule } from '../rule.ts';

const write = (parameters: { operation: string; filters?: Json }) => ({
  nodes: {
    Start: 'manualTrigger',
    Save: {
      type: 'dataTable',
      parameters: {
        ...parameters,
        dataTableId: { __rl: true, mode: 'name', value: 'Queue' },
        columns: { mappingMode: 'defineBelow', value: { item_id: '={{ $json.item_id }}' } },
      },
    },
  },
  routes: ['Start > Save'],
});

export default {
  id: 'duplicate-on-rerun',
  summary: 'An insert of a row that has a stable id.',
  reason: `An insert adds a row every time, so a run that is repeated or retried leaves the same item in the table
twice. A row that carries its item's id can be upserted on that id.

The rule looks at Data Tables and Google Sheets, which have no unique keys. It is quiet where the row has a
timestamp, and so is an entry in a log. It is also quiet after a node that looks rows up or removes duplicates, and
after one that may make a new id on each run: from the clock, by chance, or by acting outside n8n.`,
  severity: { strict: 'info', team: 'info' },
  examples: {
    bad: write({ operation: 'insert' }),
    good: write({
      operation: 'upsert',
      filters: { conditions: [{ keyName: 'item_id', keyValue: '={{ $json.item_id }}' }] },
    }),
  },
  *check({ steps }) {
    for (const node of steps) {
      const { insert } = behaviourOf(node);
      if (!insert || isSubNode(node)) continue;
      const column = stableIdOf(node, insert.cells);
      if (!column || uncertainAfter(node.workflow).has(node)) continue;
      yield {
        node,
        path: parameterPath(node, ...insert.keys, column),
        message: `"${node.name}" adds a row on every run, so running an item again stores its ${column} twice`,
        fix: `if one row for each ${column} is enough, change the operation to ${insert.upsert} and match on that column`,
      };
    }
  },
} satisfies Rule;

const ID_COLUMN = /(?:^|[ _-])(?:id|ID|Id)$|[a-z]I[dD]$/;
/** Many rows share the id of their owner. */
const OWNER =
  /user|chat|session|channel|customer|client|account|sender|owner|author|thread|team|folder|parent|group|project/i;

function stableIdOf(node: WorkflowNode, cells: JsonObject): string | undefined {
  const isLog = Object.keys(cells).some((name) => /timestamp/i.test(name)) || usesClockOrChance(node);
  if (isLog) return undefined;
  return Object.keys(cells).find((name) => {
    const value = cells[name];
    return ID_COLUMN.test(name) && !OWNER.test(name) && isExpression(value) && value.includes('{{');
  });
}

function usesClockOrChance(node: WorkflowNode): boolean {
  return evaluationsOf(visitOf(node)).some(({ trace }) => trace.varies || trace.isOpaque);
}

/** The nodes after which an id may be new on each run, or known not to be in the table. */
const uncertainAfter = fact(({ steps }: Workflow) =>
  reach(
    steps
      .filter(
        (node) => behaviourOf(node).findsKnown || effectOf(node).kind === 'act' || usesClockOrChance(node),
      )
      .flatMap(nodesAfter),
    nodesAfter,
  ),
);
