import { expect, test } from 'vitest';
import { fix } from '../../src/lint/fix.ts';
import { lint } from '../../src/lint/lint.ts';
import { run } from '../../src/run/index.ts';
import { exportText } from '../support/lint.ts';
import { code, editFields } from '../support/nodes.ts';

const automatic = (schema?) => ({ mappingMode: 'autoMapInputData', schema });
const table = (schema?) => ({
  type: 'dataTable',
  parameters: { dataTableId: { __rl: true, mode: 'name', value: 'Orders' }, columns: automatic(schema) },
});
const sheet = (schema?, operation = 'append') => ({
  type: 'googleSheets',
  parameters: { operation, columns: automatic(schema) },
});

const writing = (fields, Save, Start = 'manualTrigger', parameters = {}) =>
  exportText({
    nodes: { Start, Fields: editFields(fields, parameters), Save },
    routes: ['Start > Fields > Save'],
  });

const after = (Fields, rest = {}) => {
  const nodes = { Start: 'manualTrigger', Fields, Save: table() };
  return JSON.stringify({ ...JSON.parse(exportText({ nodes, routes: ['Start > Fields > Save'] })), ...rest });
};

const repaired = (text: string) => Buffer.from(fix(Buffer.from(text)).bytes).toString();
const columnsOf = (text: string) => JSON.parse(repaired(text)).nodes[2].parameters.columns;

test('maps each field of a Data Table write, and the same row is written', async () => {
  const row = { title: 'Pen', 'unit price': 2, paid: true };
  const text = writing(row, table());
  expect(columnsOf(text)).toMatchObject({
    mappingMode: 'defineBelow',
    value: {
      title: '={{ $json.title }}',
      'unit price': '={{ $json["unit price"] }}',
      paid: '={{ $json.paid }}',
    },
    schema: [
      { id: 'title', type: 'string' },
      { id: 'unit price', type: 'number' },
      { id: 'paid', type: 'boolean' },
    ],
  });
  expect((await run(repaired(text))).rows).toEqual({ Orders: [row] });
  expect(lint(repaired(text)).findings.map(({ rule }) => rule)).not.toContain('auto-mapping');
  expect(repaired(repaired(text))).toBe(repaired(text));
});

test("leaves out a Data Table's own columns", () => {
  expect(columnsOf(writing({ id: 1, createdAt: 'now', a: 'x' }, table())).value).toEqual({
    a: '={{ $json.a }}',
  });
});

test('shows the listed columns that get a value, and hides the others', () => {
  const schema = [
    { id: 'a', removed: true },
    { id: 'unused', type: 'number' },
  ];
  expect(columnsOf(writing({ a: 'x' }, table(schema))).schema).toEqual([
    { id: 'a', removed: false },
    { id: 'unused', type: 'number', removed: true },
  ]);
});

test.each([
  ['fields that are not all known', writing({ a: 'x' }, table(), 'webhook', { includeOtherFields: true })],
  ['a field that no listed column takes', writing({ a: 'x', b: 'y' }, table([{ id: 'a' }]))],
  ['a value that n8n would convert', writing({ a: '1' }, table([{ id: 'a', type: 'number' }]))],
  ['a name that no expression can read', writing({ constructor: 'x' }, table())],
  ['a name that would end the expression', writing({ 'a}}': 'x' }, table())],
  ['a name that n8n has come to forbid', writing({ dlopen: 'x' }, table())],
  [
    'a field that code may leave undefined',
    after({ type: 'code', parameters: { jsCode: 'return [{ json: { phone: $json.phone } }];' } }),
  ],
  [
    'a node with pinned data',
    after(editFields({ a: 'x' }), { pinData: { Fields: [{ json: { a: 'x', b: 'y' } }] } }),
  ],
  ['a node that always gives an item', after({ ...editFields({ a: 'x' }), alwaysOutputData: true })],
  [
    'a value that may not have its type',
    after(editFields({ a: 1 }, { options: { ignoreConversionErrors: true } })),
  ],
  ['a sheet, whose list of columns may be stale', writing({ a: 'x' }, sheet([{ id: 'a' }]))],
  ['a sheet that is updated', writing({ a: 'x' }, sheet([{ id: 'a' }], 'update'))],
  [
    'another database',
    writing({ a: 'x' }, { type: 'postgres', parameters: { columns: automatic([{ id: 'a' }]) } }),
  ],
])('offers no repair for %s', (_, text) => {
  const finding = lint(text).findings.find(({ rule, node }) => rule === 'auto-mapping' && node === 'Save');
  expect(finding).toHaveProperty('fixable', undefined);
  expect(repaired(text)).toBe(text);
});

const upserting = (...before) => {
  const { type, parameters } = table();
  const filters = { conditions: [{ keyName: 'email', keyValue: 'a@example.com' }] };
  const nodes = {
    Start: 'manualTrigger',
    ...Object.fromEntries(before.map((node, at) => [`Step${at}`, node])),
    Save: { type, parameters: { ...parameters, operation: 'upsert', filters } },
  };
  return exportText({ nodes, routes: [Object.keys(nodes).join(' > ')] });
};
const phoneFrom = (source: string) => code(`return [{ json: { phone: ${source} } }];`);

test.each([
  ['an optional call', [phoneFrom('$json.phone?.trim()')], false],
  ['a part of a text', [phoneFrom("'a'.split(',')[1]"), 'noOp'], false],
  [
    'code whose fields are passed on',
    [phoneFrom('JSON.stringify($json.phone)'), editFields({ name: 'A' }, { includeOtherFields: true })],
    false,
  ],
  [
    'Edit Fields',
    [phoneFrom('$json.phone?.trim()'), editFields({ phone: '={{ $json.phone }}' }), 'noOp'],
    true,
  ],
])('a stored value fares the same after --fix, with a field from %s', async (_, before, isRepaired) => {
  const text = upserting(...before);
  const columns = { email: 'string', phone: 'string', name: 'string' };
  const tables = { Orders: { columns, rows: [{ email: 'a@example.com', phone: '555-0100', name: 'A' }] } };
  const [{ rows }, later] = [await run(text, { tables }), await run(repaired(text), { tables })];
  expect([later.status, later.rows, repaired(text) !== text]).toEqual(['success', rows, isRepaired]);
});

test('an insert after code is still repaired', () => {
  expect(columnsOf(after(phoneFrom('$json.phone?.trim()'))).value).toEqual({ phone: '={{ $json.phone }}' });
});
