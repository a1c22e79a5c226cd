import { expect, test } from 'vitest';
import { tableOf, tablesOf } from '../../src/nodes/tables.ts';
import { nodeOf, workflowOf } from '../support/lint.ts';

const table = (dataTableId, rest = {}) => ({ type: 'dataTable', parameters: { dataTableId, ...rest } });
const named = { __rl: true, mode: 'name', value: 'Queue' };
const listed = { __rl: true, mode: 'list', value: 'a1', cachedResultName: 'Queue' };

test.each([
  [named, { name: 'Queue', by: 'name' }],
  [listed, { name: 'Queue', by: 'list', id: 'a1' }],
  [
    { mode: 'id', value: 'a1' },
    { name: 'a1', by: 'id', id: 'a1' },
  ],
  [
    { mode: 'name', value: '={{ $json.table }}' },
    { name: '{{ $json.table }}', by: 'expression' },
  ],
  [{ mode: 'list', value: '' }, undefined],
])('names the table of %j', (chosen, expected) => {
  expect(tableOf(nodeOf(table(chosen)))).toEqual(expected);
});

test('gathers the columns of every node that uses a table', () => {
  const schema = [
    { id: 'id', type: 'number' },
    { id: 'seen', type: 'dateTime' },
    { id: 'tries', type: 'number' },
  ];
  const workflow = workflowOf({
    nodes: {
      Save: table(named, { columns: { value: { tries: '={{ 1 }}', note: '={{ $json.note }}', score: 2 } } }),
      Update: table(listed, { operation: 'update', columns: { value: {}, schema } }),
      Find: table(
        { mode: 'id', value: 'a1' },
        { operation: 'get', filters: { conditions: [{ keyName: 'done', condition: 'isTrue' }] } },
      ),
    },
  });
  const [queue, ...others] = tablesOf(workflow);
  expect(others).toEqual([]);
  expect(queue.nodes).toHaveLength(3);
  expect(queue.columns.map(({ name, type }) => `${name}: ${type}`)).toEqual([
    'seen: date',
    'tries: number',
    'note: string',
    'score: number',
    'done: boolean',
  ]);
});

test('takes the columns of a table that the workflow creates', () => {
  const columns = { column: [{ name: 'title' }, { name: 'pages', type: 'number' }] };
  const parameters = { resource: 'table', operation: 'create', tableName: 'Books', columns };
  expect(tablesOf(workflowOf({ nodes: { Create: { type: 'dataTable', parameters } } }))).toMatchObject([
    { name: 'Books', columns: [{ type: 'string' }, { name: 'pages', type: 'number' }] },
  ]);
});
