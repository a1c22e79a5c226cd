import { expect, test } from 'vitest';
import { manual, table, workflow } from '../../../src/builder/index.ts';
import { toWorkflow } from '../../../src/export/workflow.ts';
import { tablesOf } from '../../../src/nodes/tables.ts';

const queue = table('Queue', { key: 'string', tries: 'number', seen: 'date' });
const input = manual().set('In', { key: 'a', tries: 1, seen: '2024-01-01' });
const parametersOf = (chain) => workflow('W', chain).nodes.at(-1).parameters;

test('an insert maps every column by hand, and names its table', () => {
  const built = workflow(
    'W',
    input.insert('Write', queue, (item) => item),
  );
  expect(built.nodes.at(-1).parameters).toMatchObject({
    dataTableId: { mode: 'name', value: 'Queue' },
    columns: {
      mappingMode: 'defineBelow',
      value: { key: '={{ $json.key }}', tries: '={{ $json.tries }}', seen: '={{ $json.seen }}' },
    },
  });
  expect(tablesOf(toWorkflow(built))[0].columns.map(({ type }) => type)).toEqual([
    'string',
    'number',
    'date',
  ]);
});

test('an upsert must match on all its conditions', () => {
  const where = (item) => ({ key: item.key, tries: { not: 3 } });
  expect(parametersOf(input.upsert('Write', queue, { where, row: (item) => item }))).toMatchObject({
    operation: 'upsert',
    matchType: 'allConditions',
    filters: {
      conditions: [
        { keyName: 'key', keyValue: '={{ $json.key }}' },
        { keyName: 'tries', condition: 'neq', keyValue: 3 },
      ],
    },
  });
});

test('an update leaves the other columns alone', () => {
  const { columns } = parametersOf(
    input.update('Write', queue, { where: { key: 'a' }, row: () => ({ tries: 2 }) }),
  );
  expect(columns.value).toEqual({ tries: 2 });
  expect(columns.schema.map(({ removed }) => removed)).toEqual([true, false, true]);
});

test('a look-up gives every matching row', () => {
  expect(parametersOf(input.rows('Find', queue, { operation: 'get', where: { key: 'a' } })).returnAll).toBe(
    true,
  );
});

test.each([undefined, {}])('rows are never chosen by %j', (where) => {
  expect(() => parametersOf(input.rows('Drop', queue, { operation: 'deleteRows', where }))).toThrow(
    'names no column',
  );
});

test.each([{ 'two words': 'string' }, { ID: 'string' }, { a: 'text' }])(
  'refuses the columns %j, as n8n would',
  (columns) => {
    expect(() => parametersOf(input.insert('Write', table('T', columns), () => ({})))).toThrow(
      /^node "Write": the column ".*" of "T"/,
    );
  },
);

test('`not` takes several values, except where n8n would ignore it', () => {
  const where = { key: { not: ['a', 'b'] } };
  expect(parametersOf(input.rows('Find', queue, { operation: 'get', where })).filters.conditions).toEqual([
    { keyName: 'key', condition: 'neq', keyValue: 'a' },
    { keyName: 'key', condition: 'neq', keyValue: 'b' },
  ]);
  expect(() => parametersOf(input.rows('Find', queue, { operation: 'rowExists', where }))).toThrow(
    'as "equals"',
  );
});
