import { expect, test } from 'vitest';
import { nodeNamed } from '../support/builder.ts';
import { lab, labWith, setUp } from './set-up.ts';

const saying = (code: number, words: string) => ({ code, stdout: expect.stringContaining(words) });
const withSettings = (settings: object) => labWith((json) => Object.assign(json.settings, settings));

test('resets the settings that the file drops', async () => {
  const settings = { availableInMCP: true, callerPolicy: 'any', timezone: 'Asia/Tokyo', executionTimeout: 5 };
  const { n8n, push, save } = await setUp({ 'lab.json': withSettings(settings) });
  await push();
  save(lab);
  expect(await push()).toMatchObject(saying(0, 'changing availableInMCP'));
  expect(n8n.workflows[0].settings).toEqual({
    executionOrder: 'v1',
    availableInMCP: false,
    callerPolicy: 'workflowsFromSameOwner',
  });
  expect(await push()).toMatchObject({ code: 0, stdout: expect.not.stringContaining('changing') });
});

test('sends a setting that is written at its usual default, since an instance can have another', async () => {
  const { n8n, push } = await setUp({ 'lab.json': withSettings({ callerPolicy: 'workflowsFromSameOwner' }) });
  await push();
  expect(n8n.workflows[0].settings.callerPolicy).toBe('workflowsFromSameOwner');
});

test('refuses to leave a dropped setting that the API cannot unset', async () => {
  const { n8n, push, save } = await setUp({ 'lab.json': withSettings({ saveDataSuccessExecution: 'all' }) });
  await push();
  save(lab);
  expect(await push()).toMatchObject(saying(1, 'does not set saveDataSuccessExecution'));
  delete n8n.workflows[0].settings.saveDataSuccessExecution;
  expect(await push()).toMatchObject({ code: 0 });
});

test('changes no setting of an active workflow', async () => {
  const { n8n, push, save } = await setUp();
  await push();
  n8n.workflows[0].active = true;
  save(withSettings({ timezone: 'Asia/Tokyo' }));
  expect(await push(['lab.json', '--overwrite-active'])).toMatchObject(
    saying(1, 'timezone would change at once'),
  );
  save(withSettings({ availableInMCP: false }));
  expect(await push(['lab.json', '--overwrite-active'])).toMatchObject({ code: 0 });
  expect(n8n.workflows[0].settings).toEqual({ executionOrder: 'v1' });
});

test('names a setting that n8n dropped in silence', async () => {
  const { push } = await setUp({ 'lab.json': withSettings({ binaryMode: 'combined' }) });
  expect(await push()).toMatchObject(saying(0, 'n8n did not take binaryMode: "combined"'));
});

test('keeps a group from the editor while it fits, and is not blocked by it afterwards', async () => {
  const withoutIds = (json) => json.nodes.forEach((node) => delete node.id);
  const { n8n, push, node, save } = await setUp({ 'lab.json': labWith(withoutIds) });
  await push();
  const groups = (n8n.workflows[0].nodeGroups = [
    { id: 'g', name: 'Rows', nodeIds: [node('Candidate Row').id] },
  ]);
  expect(await push()).toMatchObject({ code: 0 });
  expect(n8n.workflows[0].nodeGroups).toEqual(groups);

  save(labWith(withoutIds).replaceAll('Candidate Row', 'Good Row'));
  expect(await push()).toMatchObject(saying(1, '(its node groups)'));
  expect(await push(['lab.json', '--overwrite-edits'])).toMatchObject({ code: 0 });
  expect(n8n.workflows[0].nodeGroups).toEqual([]);
});

test('sends the description, tags and groups, and takes away only its own', async () => {
  const file = labWith((json) => {
    const nodeGroups = [{ id: 'g', name: 'Rows', nodeIds: [nodeNamed(json, 'Candidate Row').id] }];
    Object.assign(json, { description: 'Ours', tags: [{ id: 'foreign', name: 'lab' }, 'draft'], nodeGroups });
  });
  const { n8n, push, save } = await setUp({ 'lab.json': file });
  n8n.tags.push({ id: 'theirs', name: 'theirs' }, { id: 'known', name: 'lab' });
  await push();
  const [stored] = n8n.workflows;
  expect(stored).toMatchObject({
    description: 'Ours',
    tags: [{ name: 'draft' }, { id: 'known' }],
    nodeGroups: [{ name: 'Rows' }],
  });

  stored.tags.push(n8n.tags[0]);
  save(lab);
  expect(await push()).toMatchObject({ code: 0 });
  expect(stored).toMatchObject({ description: '', tags: [{ name: 'theirs' }], nodeGroups: [] });
});

test('pushes with a key that may not set tags, and says so', async () => {
  const { n8n, push } = await setUp({ 'lab.json': labWith((json) => (json.tags = ['lab'])) });
  n8n.intercept = (request) => (request.endsWith('/tags') ? [403, { message: 'Forbidden' }] : undefined);
  expect(await push()).toMatchObject(saying(0, 'to do: set the tags to "lab"'));
});

test.each([
  ['description', 'Theirs', 'Ours', 'its description'],
  [
    'pinData',
    { 'Model Attempt 1': [{ json: { text: 'Theirs' } }] },
    { 'Model Attempt 2': [{ json: { text: 'Ours' } }] },
    'the data pinned on "Model Attempt 1"',
  ],
])('keeps the %s from the editor, also when the file gets its own', async (key, theirs, ours, words) => {
  const { n8n, push, save } = await setUp();
  await push();
  n8n.workflows[0][key] = theirs;
  expect([(await push()).code, (await push()).code]).toEqual([0, 0]);
  save(labWith((json) => (json[key] = ours)));
  expect(await push()).toMatchObject(saying(1, words));
  expect(n8n.workflows[0][key]).toEqual(theirs);
});

test('keeps the id that n8n gave a webhook', async () => {
  const { push, node } = await setUp();
  await push();
  node('Manual Trigger').webhookId = 'given';
  await push();
  expect(node('Manual Trigger').webhookId).toBe('given');
});
