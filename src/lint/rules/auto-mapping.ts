import { knownFields } from '../../analysis/shapes.ts';
import { mainInputs } from '../../export/graph.ts';
import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { automaticMapping, passThrough, writesRows } from '../../nodes/mapping.ts';
import { orAccept } from '../accept.ts';
import type { Problem, Rule } from '../rule.ts';
import { isSpare } from '../spare.ts';
import { writtenMapping } from '../written-mapping.ts';

const write = (mappingMode: string, value: Record<string, string>) => ({
  nodes: {
    Start: 'manualTrigger',
    Save: {
      type: 'dataTable',
      parameters: {
        dataTableId: { __rl: true, mode: 'name', value: 'Queue' },
        columns: { mappingMode, value },
      },
    },
  },
  routes: ['Start > Save'],
});

export default {
  id: 'auto-mapping',
  summary:
    'A write that maps columns automatically, or an Edit Fields that passes every field straight into a write.',
  reason: `With automatic mapping, whatever fields arrive decide what is written. A renamed field leaves its column
empty, and a field that a model invented is stored or stops the run.

Some nodes map automatically by default, so that nothing in the export says so: Postgres 2 and 2.1, MySQL 2,
BigQuery 2 and Airtable 1 among them. Google Sheets 1 and 2 and Excel 1 have no other mode, and nor
have Coda's Create Row and HubSpot's Submit Form.

Under \`team\`, a spare node is a note.`,
  severity: { strict: 'error', team: 'warning' },
  examples: {
    bad: write('autoMapInputData', {}),
    good: write('defineBelow', { item_id: '={{ $json.item_id }}' }),
  },
  *check({ steps }, { preset }) {
    // Under `team`, a write that is reported itself is the one finding for that cause.
    const writes = writesFedBy(
      steps.filter((node) => writesRows(node) && !(preset === 'team' && automaticMapping(node))),
    );
    const severityAt = (node: WorkflowNode): Problem['severity'] =>
      preset === 'team' && isSpare(node) ? 'info' : undefined;
    const ifMeant = preset === 'team' ? `; ${orAccept('auto-mapping')}` : '';
    for (const node of steps) {
      const keys = automaticMapping(node);
      if (keys) {
        yield {
          node,
          path: parameterPath(node, ...keys),
          message: `"${node.name}" maps columns automatically, so it writes whatever fields arrive`,
          fix:
            keys[0] === 'operation'
              ? 'add the node anew and map each column manually; if it has no such mode, put an Edit Fields with only the wanted fields before it, and ignore this finding in the config'
              : `open the node, choose to map each column manually, and give each column its value${ifMeant}`,
          severity: severityAt(node),
          repair: writtenMapping(node, knownFields(node)),
        };
      }

      const setting = passThrough(node);
      const write = writes.get(node);
      if (setting && write) {
        yield {
          node,
          path: parameterPath(node, setting.key),
          message: `"${node.name}" passes every field of its input straight into the write "${write.name}"`,
          fix: `${setting.remedy}, and list the fields that the row needs${ifMeant}`,
          severity: severityAt(node),
        };
      }
    }
  },
} satisfies Rule;

/** For each node whose items reach a write unchanged, that write. */
function writesFedBy(writes: readonly WorkflowNode[]): Map<WorkflowNode, WorkflowNode> {
  const fed = new Map(writes.flatMap((write) => mainInputs(write).map(({ from }) => [from, write] as const)));
  for (const [node, write] of fed) {
    if (behaviourOf(node).output.kind !== 'same') continue;
    for (const { from } of mainInputs(node)) if (!fed.has(from)) fed.set(from, write);
  }
  return fed;
}
