// Runs only where N8N_DIR holds n8n 1.123. docs/push.md says how to install it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installN8n } from '../../scripts/n8n/install.ts';
import { rest } from '../../scripts/n8n/server.ts';
import { nodeNamed } from '../support/builder.ts';
import { flowlatchAsync, folderWith, ROOT } from '../support/cli.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();
const { version } = JSON.parse(readFileSync(join(installN8n().n8n, '../../package.json'), 'utf8'));
const isOld = version.startsWith('1.123.');

const read = (name: string) => readFileSync(join(ROOT, 'workflows', name), 'utf8');
const stored = (id: string) => n8n.api('GET', `/workflows/${id}`);

async function push(cwd: string, ...args: string[]) {
  const env = { N8N_URL: n8n.url, N8N_API_KEY: n8n.apiKey };
  const result = await flowlatchAsync(['push', '--preset', 'team', ...args], { cwd, env });
  return { ...result, ids: [...result.stdout.matchAll(/\/workflow\/(\w+)/g)].map((match) => match[1]!) };
}

test.runIf(isOld)(
  'every template arrives disabled, and a second push updates the same workflows',
  async () => {
    const names = readdirSync(join(ROOT, 'workflows'));
    const cwd = folderWith(Object.fromEntries(names.map((name) => [name, read(name)])));
    const [first, second] = [await push(cwd, ...names), await push(cwd, ...names)];
    expect([first.code, second.code, first.ids.length, second.ids]).toEqual([0, 0, names.length, first.ids]);
    for (const id of first.ids) expect(await stored(id)).toMatchObject({ active: false });
  },
);

test.runIf(isOld)('a table chosen in the editor is kept, and gets its row', async () => {
  const lab = JSON.parse(read('lab.json'));
  nodeNamed(lab, 'OpenAI Chat Model').credentials = { openAiApi: n8n.credential.name };
  const cwd = folderWith({ 'lab.json': JSON.stringify(lab) });
  const { ids, stdout } = await push(cwd, 'lab.json');
  const { name, nodes, connections, settings, shared } = await stored(ids[0]!);

  const tables = `/projects/${shared[0].projectId}/data-tables`;
  const tableIds = {};
  for (const [, table, node, list] of stdout.matchAll(
    /table "(.+?)" .* chosen in "(.+?)"\. Its columns: (.*)/g,
  )) {
    const columns = [...list!.matchAll(/(\w+) \((\w+)\)/g)].map(([, name, type]) => ({ name, type }));
    const { id } = await rest<{ id: string }>(n8n.access, 'POST', tables, { name: table, columns });
    tableIds[table!] = nodes.find(({ name }) => name === node).parameters.dataTableId.value = id;
  }
  await n8n.api('PUT', `/workflows/${ids[0]}`, { name, nodes, connections, settings });
  expect(await push(cwd, 'lab.json')).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining('is chosen in'),
  });

  n8n.model.play(['Prose.']);
  const run = { workflowData: await stored(ids[0]!), triggerToStartFrom: { name: 'Manual Trigger' } };
  await rest(n8n.access, 'POST', `/workflows/${ids[0]}/run`, run);
  await expect
    .poll(() => rest(n8n.access, 'GET', `${tables}/${tableIds['AI review queue']}/rows`), {
      timeout: 30_000,
      interval: 500,
    })
    .toMatchObject({ data: [{ item_id: 'PAPER-SYN-031', status: 'human_review' }] });
});

test.runIf(isOld)(
  'a dropped setting is reset, tags arrive, and an active workflow is left alone',
  async () => {
    const lab = JSON.parse(read('lab.json'));
    Object.assign(nodeNamed(lab, 'Manual Trigger'), {
      type: 'n8n-nodes-base.scheduleTrigger',
      parameters: { rule: { interval: [{ field: 'months' }] } },
    });
    const settings = { ...lab.settings, availableInMCP: true, timezone: 'Asia/Tokyo' };
    const cwd = folderWith({
      'lab.json': JSON.stringify({ ...lab, settings, tags: ['lab'], description: 'Ours' }),
    });
    const [id] = (await push(cwd, 'lab.json')).ids;
    expect(await stored(id!)).toMatchObject({ settings, tags: [{ name: 'lab' }] });
    writeFileSync(join(cwd, 'lab.json'), JSON.stringify(lab));
    expect(await push(cwd, 'lab.json')).toMatchObject({ code: 0 });
    expect((await stored(id!)).settings).toEqual({
      executionOrder: 'v1',
      availableInMCP: false,
      callerPolicy: 'workflowsFromSameOwner',
    });

    await n8n.api('POST', `/workflows/${id}/activate`, {});
    expect(await push(cwd, 'lab.json', '--overwrite-active')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('would publish the upload'),
    });
    await n8n.api('POST', `/workflows/${id}/deactivate`, {});
  },
);

test.runIf(isOld)('an environment gets its prefix, and an edit made there is pulled', async () => {
  const environments = { dev: { url: n8n.url, keyVariable: 'N8N_API_KEY', prefix: 'dev' } };
  const cwd = folderWith({
    'lab.json': read('lab.json'),
    'flowlatch.config.json': JSON.stringify({ environments }),
  });
  const { ids, stdout } = await push(cwd, 'lab.json', '--env', 'dev');
  expect(stdout).toContain('N8N_RUNNERS_ENABLED');
  const { name, nodes, connections, settings } = await stored(ids[0]!);
  expect(name).toMatch(/^\[dev\] /);

  nodeNamed({ nodes }, 'Candidate Row').notes = 'Edited';
  await n8n.api('PUT', `/workflows/${ids[0]}`, { name, nodes, connections, settings });
  await flowlatchAsync(['pull', 'lab.json', '--env', 'dev'], { cwd, env: { N8N_API_KEY: n8n.apiKey } });
  const expected = JSON.parse(read('lab.json'));
  nodeNamed(expected, 'Candidate Row').notes = 'Edited';
  expect(JSON.parse(readFileSync(join(cwd, 'lab.json'), 'utf8'))).toEqual(expected);
  expect(await push(cwd, 'lab.json', '--env', 'dev')).toMatchObject({ code: 0, ids });
});
