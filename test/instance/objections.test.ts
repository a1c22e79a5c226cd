import { expect, test } from 'vitest';
import { exportText } from '../support/lint.ts';
import { lab, labWith, setUp, table } from './set-up.ts';

const saying = (code: number, words: string) => ({ code, stdout: expect.stringContaining(words) });
const renaming = (column: string) => lab.replaceAll('"queue_id"', JSON.stringify(column));
const withSettings = (settings: object) => labWith((json) => Object.assign(json.settings, settings));

test.each([
  ['starts with a letter', renaming('queue id')],
  ['at most 63', renaming('q'.repeat(64))],
  ['keeps that name for itself', renaming('ID')],
  ['only in case', renaming('Status')],
  ['1 to 128 characters', lab.replaceAll('AI review queue', 'q'.repeat(129))],
  ['longer than 128', labWith((json) => (json.name = 'n'.repeat(129)))],
  ['must be one of all, none', withSettings({ saveDataErrorExecution: 'yes' })],
  ['executionTimeout must be a number', withSettings({ executionTimeout: '60' })],
  ['needs a position', labWith((json) => delete json.nodes[1].position)],
  ['the same id', labWith((json) => (json.nodes[1].id = json.nodes[2].id))],
  ['"Gone", which is no node', labWith((json) => (json.connections.Gone = { main: [] }))],
  [
    'lists of { node, type, index }',
    labWith((json) => delete json.connections['Manual Trigger'].main[0][0].type),
  ],
  [
    'lists a node that is not there',
    labWith((json) => (json.nodeGroups = [{ id: 'g', name: 'G', nodeIds: ['gone'] }])),
  ],
  ['no workflow on this instance has that id', withSettings({ errorWorkflow: 'elsewhere' })],
])('writes nothing, for any file, if n8n would object: %s', async (words, text) => {
  const { n8n, push } = await setUp({
    'first.json': exportText({ nodes: { Start: 'manualTrigger' } }),
    'b.json': text,
  });
  const { code, stdout } = await push(['first.json', 'b.json', '--preset', 'team']);
  expect({ code, stdout }).toMatchObject(saying(1, words));
  expect([stdout.includes('first.json ->'), n8n.writes]).toEqual([false, []]);
});

test('checks a new column against those in n8n, and those of an earlier file', async () => {
  const { n8n, push } = await setUp({ 'b.json': renaming('Queue_Id') });
  expect(await push(['lab.json', 'b.json'])).toMatchObject(saying(1, 'differs from "queue_id"'));
  n8n.tables.push(table('t', 'AI review queue', { QUEUE_ID: 'string' }));
  expect(await push()).toMatchObject(saying(1, 'differs from "QUEUE_ID"'));
  expect(n8n.writes).toEqual([]);
});

test('finds a table again whose name n8n trimmed', async () => {
  const { n8n, push } = await setUp({ 'lab.json': lab.replaceAll('AI review queue', 'AI review queue ') });
  expect([(await push()).code, (await push()).code, n8n.tables.length]).toEqual([0, 0, 2]);
});

test('names a scope that the key lacks before it writes', async () => {
  const { n8n, push } = await setUp();
  n8n.scopes = n8n.scopes.filter((scope) => scope !== 'dataTable:create');
  expect(await push()).toMatchObject(saying(1, 'lacks the scope dataTable:create'));
  expect(n8n.writes).toEqual([]);
});

test('gives the id of an error workflow that the file names', async () => {
  const { n8n, push, save } = await setUp({ 'lab.json': withSettings({ errorWorkflow: 'Tell us' }) });
  n8n.workflows.push(
    { id: 'old', name: 'Tell us (old)', nodes: [] },
    { id: 'e1', name: 'Tell us', nodes: [] },
  );
  const args = ['lab.json', '--preset', 'team'];
  expect(await push(args)).toMatchObject(saying(1, 'write "e1"'));
  save(withSettings({ errorWorkflow: 'e1' }));
  expect(await push(args)).toMatchObject({ code: 0 });
});

test('lints the files as linked, so that strict takes an error workflow that is among them', async () => {
  const errors = { ...JSON.parse(exportText({ nodes: { Start: 'manualTrigger' } })), id: 'e1' };
  const { n8n, push } = await setUp({
    'lab.json': withSettings({ errorWorkflow: 'e1' }),
    'errors.json': JSON.stringify(errors),
  });
  n8n.workflows.push({ id: 'e1', name: 'Tell us', nodes: [] });
  expect(await push()).toMatchObject(saying(1, 'external-action'));
  expect(await push(['lab.json', 'errors.json'])).toMatchObject({ code: 0 });
});

test('refuses a sub-workflow that is missing or archived, but not one that the key cannot open', async () => {
  const call = {
    id: 'call',
    name: 'Call',
    type: 'n8n-nodes-base.executeWorkflow',
    typeVersion: 1.2,
    position: [0, 400],
    parameters: { workflowId: { __rl: true, mode: 'id', value: 'child' } },
  };
  const { n8n, push } = await setUp({ 'lab.json': labWith((json) => json.nodes.push(call)) });
  const args = ['lab.json', '--preset', 'team'];
  expect(await push(args)).toMatchObject(saying(1, '"Call" runs the workflow "child", but no workflow'));
  n8n.workflows.push({ id: 'child', name: 'Child', nodes: [], isArchived: true });
  expect(await push(args)).toMatchObject(saying(1, 'which is archived'));
  n8n.intercept = (request) => (request.endsWith('/child') ? [403, { message: 'Forbidden' }] : undefined);
  expect(await push(args)).toMatchObject({ code: 0 });
});

test('takes a new name, but does not replace a workflow with another until it is told to', async () => {
  const { n8n, push, save } = await setUp();
  await push();
  save(labWith((json) => (json.name = 'Renamed')));
  expect(await push()).toMatchObject(saying(0, 'renaming it "Renamed"'));
  save(lab.replaceAll('AI review queue', 'Other queue'));
  expect(await push(['lab.json', '--overwrite-edits'])).toMatchObject(saying(1, 'was pushed as "Renamed"'));
  expect([n8n.workflows[0].name, n8n.tables.length]).toEqual(['Renamed', 2]);
  expect(await push(['lab.json', '--replace'])).toMatchObject({ code: 0 });
});
