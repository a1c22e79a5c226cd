import { expect, test } from 'vitest';
import { nodeNamed } from '../support/builder.ts';
import { lab, labWith, setUp, table } from './set-up.ts';

const saying = (code: number, words: string) => ({ code, stdout: expect.stringContaining(words) });

test.each(['1.123', '2.11', '2.34'] as const)(
  'pushes to n8n %s, and never to what is running there',
  async (version) => {
    const file = labWith((json) =>
      Object.assign(json, { description: 'Ours', settings: { binaryMode: 'separate' } }),
    );
    const { n8n, push } = await setUp({ 'lab.json': file }, version);
    expect([(await push()).code, (await push()).code]).toEqual([0, 0]);
    expect(n8n.workflows.map(({ nodes }) => nodes.length)).toEqual([15]);
    n8n.workflows[0].active = true;
    expect(await push(['lab.json', '--overwrite-active'])).toMatchObject(
      saying(1, 'would publish the upload'),
    );
    expect(n8n.republished).toEqual([]);
  },
);

test('does not publish a workflow that is activated during the push', async () => {
  const { n8n, push } = await setUp({}, '2.34');
  n8n.intercept = (request) => {
    if (request === 'POST /api/v1/data-tables') n8n.workflows[0].active = true;
  };
  expect(await push()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('activated during the push'),
  });
  expect(n8n.republished).toEqual([]);
});

test('without an API for tables, keeps the one chosen in the editor until the file names another', async () => {
  const { push, node, save } = await setUp({}, '1.123');
  expect(await push()).toMatchObject(
    saying(0, 'chosen in "Write Human Review". Its columns: queue_id (string)'),
  );
  expect(node('Write Human Review')).toMatchObject({
    typeVersion: 1,
    parameters: { dataTableId: { mode: 'list', value: '' } },
  });

  node('Write Human Review').parameters.dataTableId.value = 'chosen';
  save(labWith((json) => (nodeNamed(json, 'Write Human Review').notes = 'New')));
  expect(await push()).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining('"Write Human Review"'),
  });
  expect(node('Write Human Review')).toMatchObject({
    notes: 'New',
    parameters: { dataTableId: { value: 'chosen' } },
  });

  save(lab.replaceAll('AI review queue', 'Other queue'));
  expect(await push()).toMatchObject(saying(0, 'the table "Other queue"'));
  expect(node('Write Human Review').parameters.dataTableId.value).toBe('');
});

test.each([
  ['1.123', 'Validate Attempt 1', true],
  ['1.123', 'Attempt 1 Valid?', true],
  ['1.123', 'Normalise Attempt 1', false],
  ['2.34', 'Validate Attempt 1', false],
] as const)('on n8n %s, a read of "%s" asks for task runners: %s', async (version, read, isAsked) => {
  const file = lab.replaceAll("$('Validate Attempt 1')", `$('${read}')`);
  const { push } = await setUp(
    { 'lab.json': file, 'flowlatch.config.json': '{"rules":{"unknown-field":"off"}}' },
    version,
  );
  const { code, stdout } = await push();
  expect([code, /to do: .*N8N_RUNNERS_ENABLED/.test(stdout)]).toEqual([0, isAsked]);
});

test('says that pinned nodes will run where the API takes no pins', async () => {
  const pinData = { 'Model Attempt 1': [{ json: { text: 'Prose.' } }] };
  const { push } = await setUp({ 'lab.json': labWith((json) => (json.pinData = pinData)) }, '1.123');
  expect(await push()).toMatchObject(saying(0, 'pin it in the editor'));
});

test.each([
  ['1.123', 'does not take the setting binaryMode', (json) => (json.settings.binaryMode = 'combined')],
  [
    '1.123',
    'computes the name of its table',
    (json) => (nodeNamed(json, 'Write Human Review').parameters.dataTableId.value = '={{ $workflow.name }}'),
  ],
  ['2.11', 'cannot add columns', () => {}],
] as const)('refuses before any write what n8n %s cannot do: %s', async (version, words, change) => {
  const { n8n, push } = await setUp({ 'lab.json': labWith(change) }, version);
  n8n.tables.push(table('t', 'AI review queue'));
  expect(await push()).toMatchObject(saying(1, words));
  expect(n8n.writes).toEqual([]);
});

test('asks the API playground where n8n fails to serve its description, and says so if that is off', async () => {
  const { n8n, push } = await setUp();
  const failing =
    (paths: RegExp) =>
    (request: string): [number, object] | undefined =>
      paths.test(request) ? [500, { message: 'Internal server error' }] : undefined;
  n8n.intercept = failing(/openapi|docs/);
  expect(await push()).toMatchObject({ code: 2, stderr: expect.stringContaining('SWAGGERUI_DISABLED') });
  n8n.intercept = failing(/openapi/);
  expect(await push()).toMatchObject({ code: 0 });
});
