// Tables, sheets and databases.
import { isObject, valueAt } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { object, openObject, UNKNOWN, type Value } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { core, PASSES_ON } from '../decoding/decoder.ts';
import { taintsFrom } from '../decoding/sources.ts';
import type { Assignment, Description } from '../description.ts';

/** A write puts out the row that it wrote, with whatever the store adds. */
function writtenRow(
  node: WorkflowNode,
  { effect }: Description,
  inside: readonly string[] = [],
  extra: Value = openObject(taintsFrom(node, 'fetched')),
): Partial<Description> | undefined {
  const { columns } = node.parameters;
  if (!isObject(columns) || (effect.kind !== 'store' && effect.kind !== 'act') || effect.action === 'delete')
    return undefined;
  const added: Assignment = { path: [], from: { value: extra } };
  const cells: Assignment[] =
    columns.mappingMode === 'autoMapInputData'
      ? [{ path: inside, from: { field: [], as: 'itself' } }]
      : Object.entries(isObject(columns.value) ? columns.value : {}).map(([name, setting]) => ({
          path: [...inside, name],
          from: { setting },
        }));
  return { output: { kind: 'edit', keeps: 'none', assignments: [added, ...cells] }, files: [] };
}

/** For a store without unique keys. Any operation but its insert looks at the rows that are there. */
function withoutKeys(node: WorkflowNode, insert: string, upsert: string): Partial<Description> {
  if (parameter(node, 'operation') !== insert) return { findsKnown: true };
  const columns = parameter(node, 'columns');
  const mapping = valueAt(columns, ['value']);
  const isManual = isObject(mapping) && valueAt(columns, ['mappingMode']) !== 'autoMapInputData';
  return { insert: { upsert, cells: isManual ? mapping : {}, keys: ['columns', 'value'] } };
}

export default [
  ...core('dataTable', (node, usual) => {
    const operation = parameter(node, 'operation');
    if (operation === 'rowExists' || operation === 'rowNotExists') return { ...PASSES_ON, findsKnown: true };
    const rows = {
      output: { kind: 'own', value: openObject(taintsFrom(node, 'fetched')) },
      count: operation === 'get' && parameter(node, 'limit') !== 1 ? 'several' : 'same',
      files: [],
      givesNothing: operation === 'get' ? 'nothing found' : undefined,
    } as const;
    return { ...rows, ...writtenRow(node, usual), ...withoutKeys(node, 'insert', 'Upsert') };
  }),
  ...core('googleSheets', (node, usual) => ({
    count: valueAt(node.parameters, ['options', 'returnFirstMatch']) ? 'same' : usual.count,
    ...writtenRow(node, usual, [], node.version >= 4 ? object([['row_number', UNKNOWN]]) : undefined),
    ...withoutKeys(node, 'append', 'Append or Update Row'),
  })),
  ...core('airtable', (node, usual) => writtenRow(node, usual, ['fields'])),
  ...core('postgres', () => ({ fillsBraces: ['queryReplacement'] })),
  ...core('salesforce', () => ({ uses: { query: 'sql' } })),
  ...core('ldap', () => ({ fillsBraces: ['searchFor', 'customFilter', 'attribute', 'searchText'] })),
];
