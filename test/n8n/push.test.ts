import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rest } from '../../scripts/n8n/server.ts';
import { flowlatchAsync, folderWith, ROOT } from '../support/cli.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const isModel = ({ type }) => type.endsWith('.lmChatOpenAi');

function project(files: Record<string, string>) {
  const cwd = folderWith(files);
  const push = async (...args: string[]) => {
    const result = await flowlatchAsync(['push', ...args], {
      cwd,
      env: { N8N_URL: n8n.url, N8N_API_KEY: n8n.apiKey },
    });
    return { ...result, ids: [...result.stdout.matchAll(/\/workflow\/(\w+)/g)].map((match) => match[1]!) };
  };
  return Object.assign(push, { save: (files) => writeFileSync(join(cwd, 'lab.json'), files['lab.json']) });
}

function labWith(change) {
  const lab = JSON.parse(read('workflows/lab.json'));
  change(lab);
  return { 'lab.json': JSON.stringify(lab) };
}

async function edit(id: string, change) {
  const { name, nodes, connections, settings } = await n8n.api(`GET`, `/workflows/${id}`);
  change(nodes);
  await n8n.api('PUT', `/workflows/${id}`, { name, nodes, connections, settings });
}

test('every template arrives disabled, and a second push updates the same workflows', async () => {
  await n8n.setTables({});
  const paths = readdirSync(join(ROOT, 'workflows')).map((name) => `workflows/${name}`);
  const push = project(Object.fromEntries(paths.map((path) => [path, read(path)])));
  const [first, second] = [
    await push(...paths, '--preset', 'team'),
    await push(...paths, '--preset', 'team'),
  ];
  expect([first.code, second.code, new Set(first.ids).size]).toEqual([0, 0, paths.length]);
  expect(second.ids).toEqual(first.ids);
  for (const id of first.ids)
    expect(await n8n.api('GET', `/workflows/${id}`)).toMatchObject({ active: false });
});

test('a row reaches the table with the exact name, through a credential bound by name', async () => {
  await n8n.setTables({
    'AI review queue': { columns: { item_id: 'string' }, rows: [{ item_id: 'earlier' }] },
    'AI review queue (old)': {},
  });
  const credentials = { openAiApi: { id: 'from-another-instance', name: n8n.credential.name } };
  const { ids, stdout } = await project(
    labWith((lab) => Object.assign(lab.nodes.find(isModel), { credentials })),
  )('lab.json');
  expect(stdout).not.toContain('choose a credential');
  const { rows } = await n8n.execute(ids[0]!, { replies: ['Prose.'] });
  expect(rows['AI review queue (old)']).toEqual([]);
  expect(rows['AI review queue']).toMatchObject([
    { item_id: 'earlier' },
    { item_id: 'PAPER-SYN-031', status: 'human_review' },
  ]);
});

test('a chosen credential is kept, and another edit is not overwritten unasked', async () => {
  await n8n.setTables({});
  const push = project(labWith(() => {}));
  const [id] = (await push('lab.json')).ids;
  await edit(id!, (nodes) =>
    Object.assign(nodes.find(isModel), { credentials: { openAiApi: n8n.credential } }),
  );
  expect(await push('lab.json')).toMatchObject({ code: 0 });
  await edit(id!, (nodes) =>
    Object.assign(nodes.find(isModel).parameters, { options: { temperature: 0.1 } }),
  );
  expect(await push('lab.json')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('("OpenAI Chat Model")'),
  });
  expect(await push('lab.json', '--overwrite-edits')).toMatchObject({ code: 0 });
  expect(await n8n.execute(id!, { replies: ['Prose.'] })).toMatchObject({ status: 'success', modelCalls: 2 });
});

test('an upload that the record missed is not taken for an edit', async () => {
  await n8n.setTables({});
  const paths = readdirSync(join(ROOT, 'workflows'));
  const cwd = folderWith(Object.fromEntries(paths.map((name) => [name, read(`workflows/${name}`)])));
  const env = { N8N_URL: n8n.url, N8N_API_KEY: n8n.apiKey };
  const push = () => flowlatchAsync(['push', ...paths, '--preset', 'team'], { cwd, env });
  await push();
  const path = join(cwd, 'flowlatch.pushed.json');
  const { version, pushed } = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ version, pushed: pushed.map((entry) => ({ ...entry, parts: [] })) }));
  expect(await push()).toMatchObject({ code: 0, stdout: expect.not.stringContaining('create workflow') });
});

test('an active workflow is left alone, and its published version survives an overwrite', async () => {
  const scheduled = labWith((lab) => {
    Object.assign(
      lab.nodes.find(({ name }) => name === 'Manual Trigger'),
      { type: 'n8n-nodes-base.scheduleTrigger', parameters: { rule: { interval: [{ field: 'months' }] } } },
    );
    lab.nodes.find(isModel).credentials = { openAiApi: n8n.credential.name };
  });
  const push = project(scheduled);
  const [id] = (await push('lab.json')).ids;
  const { activeVersionId } = await n8n.api('POST', `/workflows/${id}/activate`, {});
  expect(await push('lab.json')).toMatchObject({ code: 1, stdout: expect.stringContaining('is active') });
  expect(await push('lab.json', '--overwrite-active')).toMatchObject({ code: 0 });
  const lab = JSON.parse(scheduled['lab.json']);
  push.save({
    'lab.json': JSON.stringify({ ...lab, settings: { ...lab.settings, timezone: 'Asia/Tokyo' } }),
  });
  expect(await push('lab.json', '--overwrite-active')).toMatchObject(saying(1, 'would change at once'));
  expect(await n8n.api('GET', `/workflows/${id}`)).toMatchObject({ activeVersionId });
  await n8n.api('POST', `/workflows/${id}/deactivate`, {});
});

test('finds its tables behind a full page of others', async () => {
  const others = Array.from({ length: 250 }, (_, at) => [`Other ${at}`, {}]);
  await n8n.setTables({ 'AI review queue': {}, ...Object.fromEntries(others), 'AI candidate queue': {} });
  const { code, stdout } = await project(labWith(() => {}))('lab.json');
  // The rig clears one page of tables at a time.
  await n8n.setTables({});
  await n8n.setTables({});
  expect([code, stdout.match(/done: use table/g)?.length]).toEqual([0, 2]);
});

const stored = (id: string) => n8n.api('GET', `/workflows/${id}`);
const withSettings = (settings: object) => labWith((lab) => Object.assign(lab.settings, settings));
const saying = (code: number, words: string) => ({ code, stdout: expect.stringContaining(words) });

test('settings that the file drops are reset, and one that n8n ignores is named', async () => {
  const [errorWorkflow] = (await project(labWith(() => {}))('lab.json')).ids;
  const push = project(
    withSettings({
      availableInMCP: true,
      errorWorkflow,
      timezone: 'Asia/Tokyo',
      callerPolicy: 'any',
      executionTimeout: 5,
      binaryMode: 'combined',
    }),
  );
  const first = await push('lab.json', '--preset=team');
  expect(first).toMatchObject(saying(0, 'n8n did not take binaryMode'));
  expect((await stored(first.ids[0]!)).settings).toMatchObject({ availableInMCP: true, errorWorkflow });
  push.save(labWith(() => {}));
  expect(await push('lab.json')).toMatchObject({ code: 0 });
  expect((await stored(first.ids[0]!)).settings).toEqual({
    executionOrder: 'v1',
    availableInMCP: false,
    errorWorkflow: '',
    callerPolicy: 'workflowsFromSameOwner',
  });
  expect(await push('lab.json')).toMatchObject({ code: 0, stdout: expect.not.stringContaining('changing') });
});

test('a group from the editor is kept while n8n takes it, and then can be discarded', async () => {
  const push = project(labWith(() => {}));
  const [id] = (await push('lab.json')).ids;
  const { name, nodes, connections, settings } = await stored(id!);
  const nodeIds = nodes
    .filter(({ name }) => /^(Candidate Row|Write Candidate)/.test(name))
    .map(({ id }) => id);
  const nodeGroups = [{ id: 'g', name: 'Rows', nodeIds }];
  await n8n.api('PUT', `/workflows/${id}`, { name, nodes, connections, settings, nodeGroups });
  push.save(labWith((lab) => (lab.nodes[1].notes = 'New')));
  expect(await push('lab.json')).toMatchObject({ code: 0 });
  expect([nodeIds.length, (await stored(id!)).nodeGroups]).toEqual([2, nodeGroups]);

  push.save(labWith((lab) => delete lab.connections['Candidate Row']));
  expect(await push('lab.json')).toMatchObject(saying(1, '(its node groups)'));
  expect(await push('lab.json', '--overwrite-edits')).toMatchObject({ code: 0 });
});

test('the description, tags and groups arrive, and go when the file drops them', async () => {
  const push = project(
    labWith((lab) => {
      const nodeIds = [lab.nodes.find(({ name }) => name === 'Candidate Row').id];
      Object.assign(lab, {
        description: 'Ours',
        tags: [{ name: 'the lab' }],
        nodeGroups: [{ id: 'g', name: 'Rows', nodeIds }],
      });
    }),
  );
  const [id] = (await push('lab.json')).ids;
  expect(await stored(id!)).toMatchObject({
    description: 'Ours',
    tags: [{ name: 'the lab' }],
    nodeGroups: [{ name: 'Rows' }],
  });
  push.save(labWith(() => {}));
  expect(await push('lab.json')).toMatchObject({ code: 0 });
  expect(await stored(id!)).toMatchObject({ description: '', tags: [], nodeGroups: [] });
});

test('an error workflow given by name is refused with its id', async () => {
  const [id] = (await project(labWith((lab) => (lab.name = 'Tell us & them')))('lab.json')).ids;
  const push = project(withSettings({ errorWorkflow: 'Tell us & them' }));
  expect(await push('lab.json', '--preset=team')).toMatchObject(saying(1, `write "${id}"`));
  push.save(withSettings({ errorWorkflow: 'FromElsewhere123' }));
  expect(await push('lab.json', '--preset=team')).toMatchObject(
    saying(1, 'no workflow on this instance has that id'),
  );
});

test('a key is enough with the scopes that the docs list, and one that is missing is named', async () => {
  await n8n.setTables({ 'AI review queue': { columns: { item_id: 'string' } } });
  const cwd = folderWith(labWith((lab) => (lab.tags = ['scoped'])));
  const pushWith = async (scopes: string[]) => {
    const body = { label: `${scopes.length} scopes`, scopes, expiresAt: null };
    const { rawApiKey } = await rest<{ rawApiKey: string }>(n8n.access, 'POST', '/api-keys', body);
    return flowlatchAsync(['push', 'lab.json'], { cwd, env: { N8N_URL: n8n.url, N8N_API_KEY: rawApiKey } });
  };
  const scopes = [...read('docs/push.md').matchAll(/`(\w+:[a-z]+)`/g)].map((match) => match[1]!);
  expect(await pushWith(scopes.filter((scope) => scope !== 'dataTableColumn:create'))).toMatchObject(
    saying(1, 'lacks the scope dataTableColumn:create'),
  );
  expect(await pushWith(scopes)).toMatchObject(saying(0, 'done: set the tags'));
});
