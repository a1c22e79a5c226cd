import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { opaque } from '../support/secrets.ts';
import { fakeProject, FAMILY, twoEnvironments } from './project.ts';
import { lab } from './set-up.ts';

const saying = (code: number, words = '') => ({ code, said: expect.stringContaining(words) });
const key = `sk-proj-${opaque(48, 'pull')}`;

function made(id: string, name: string, more = {}) {
  const node = (name: string, type: string, typeVersion: number, parameters: object, x: number) => ({
    id: `${id}${name}`,
    name,
    type: `n8n-nodes-base.${type}`,
    typeVersion,
    position: [x, 0],
    parameters,
  });
  return {
    id,
    name,
    active: false,
    versionId: 'v1',
    updatedAt: '2026-01-01',
    nodes: [
      node('Start', 'manualTrigger', 1, {}, 0),
      node('Get', 'httpRequest', 4.2, { url: 'https://example.com/a', options: {} }, 208),
    ],
    connections: { Start: { main: [[{ node: 'Get', type: 'main', index: 0 }]] } },
    settings: { executionOrder: 'v1' },
    ...more,
  };
}

const FILE = 'workflows/orders.a1.json';

test('writes each workflow once, and again only for a real change', async () => {
  const { n8n, cwd, run, read, node } = await fakeProject({});
  n8n.workflows.push(
    made('a1', 'Orders'),
    made('a2', 'Orders'),
    made('a3', '../..'),
    made('a4', 'Old', { isArchived: true }),
  );
  expect(await run('pull --dry-run')).toMatchObject(saying(0, '3 new'));
  expect(readdirSync(cwd)).toEqual(['flowlatch.config.json']);
  expect(await run('pull')).toMatchObject(saying(0, '3 new'));
  expect(readdirSync(join(cwd, 'workflows'))).toEqual([
    'orders.a1.json',
    'orders.a2.json',
    'workflow.a3.json',
  ]);
  const first = read(FILE);

  Object.assign(n8n.workflows[0], {
    versionId: 'v2',
    updatedAt: '2026-02-02',
    active: true,
    staticData: { seen: 1 },
    pinData: { Get: [{ json: { a: 1 } }] },
  });
  node('Orders', 'Get').parameters.method = 'GET';
  n8n.workflows[0].nodes.reverse();
  expect(await run('pull')).toMatchObject(saying(0, '3 unchanged'));
  node('Orders', 'Get').parameters.url = 'https://example.com/b';
  n8n.workflows[0].name = 'Sales';
  n8n.workflows.splice(1, 1);
  expect(await run('pull')).toMatchObject(saying(0, 'orders.a2.json is deleted'));
  expect(read(FILE)).toBe(first.replace('.com/a', '.com/b').replace('"Orders"', '"Sales"'));
  await run('pull --with-pins');
  expect(JSON.parse(read(FILE)).pinData).toEqual({ Get: [{ json: { a: 1 } }] });
});

test('takes only the workflows with a tag', async () => {
  const { n8n, cwd, run } = await fakeProject({});
  n8n.workflows.push(made('a1', 'Orders', { tags: [{ id: 't', name: 'shop' }] }), made('a2', 'Other'));
  await run('pull --tag shop');
  expect(readdirSync(join(cwd, 'workflows'))).toEqual(['orders.a1.json']);
});

test('takes only the workflows of a project, given by its name or its id', async () => {
  const { n8n, cwd, run } = await fakeProject({});
  const [shop, other] = ['shopProject00001', 'otherProject0002'];
  const inProject = (projectId: string) => ({ shared: [{ role: 'workflow:owner', projectId }] });
  n8n.projects.push({ id: shop, name: 'Shop' }, { id: other, name: 'Twin' }, { id: 'third', name: 'Twin' });
  n8n.workflows.push(made('a1', 'Orders', inProject(shop)), made('a2', 'Other', inProject(other)));
  expect(await run('pull --project Shop')).toMatchObject(saying(0, '1 new'));
  expect(readdirSync(join(cwd, 'workflows'))).toEqual(['orders.a1.json']);
  expect(await run('pull --project Twin')).toMatchObject(saying(2, 'several projects called "Twin"'));
  expect(await run('pull --project Shops')).toMatchObject(saying(2, 'no project called "Shops"'));

  n8n.intercept = (request) => (request.endsWith('/projects') ? [403, { message: 'Forbidden' }] : undefined);
  expect(await run('pull --project Shop')).toMatchObject(saying(2, 'cannot list projects'));
  const { code, said } = await run(`pull --project ${other}`);
  expect([code, said.includes('deleted')]).toEqual([0, false]);
  expect(readdirSync(join(cwd, 'workflows'))).toEqual(['orders.a1.json', 'other.a2.json']);
});

test('leaves a secret in n8n, and a push keeps it there', async () => {
  const { n8n, run, read, replace, node } = await fakeProject({});
  n8n.workflows.push(made('a1', 'Orders'));
  const headers = () => node('Orders', 'Get').parameters.headerParameters.parameters;
  Object.assign(node('Orders', 'Get').parameters, {
    sendHeaders: true,
    headerParameters: { parameters: [{ name: 'Authorization', value: `Bearer ${key}` }] },
  });
  const { said } = await run('pull');
  expect(said).toContain('left in n8n');
  expect(said + read(FILE) + read('flowlatch.pushed.json')).not.toContain(key.slice(-20));
  expect(await run('pull')).toMatchObject(saying(0, '1 unchanged'));

  replace(FILE, '.com/a', '.com/b');
  expect(await run(`push ${FILE}`)).toMatchObject(saying(0));
  expect([n8n.workflows.length, headers()[0].value]).toEqual([1, `Bearer ${key}`]);
  replace(FILE, 'Bearer ', 'Token ');
  expect(await run(`push ${FILE}`)).toMatchObject(saying(1, 'no such text to take the secret from'));
});

test('merges changes to different fields, and loses neither side of a conflict', async () => {
  const { n8n, run, read, replace, node } = await fakeProject({});
  n8n.workflows.push(made('a1', 'Orders'));
  await run('pull');
  replace(FILE, '.com/a', '.com/ours');
  node('Orders', 'Get').retryOnFail = true;
  expect(await run('pull')).toMatchObject(saying(0, '1 changed'));
  expect(read(FILE)).toMatch(/ours.*"retryOnFail": true/s);

  node('Orders', 'Get').parameters.url = 'https://example.com/theirs';
  for (const _ of [1, 2]) expect(await run('pull')).toMatchObject(saying(1, 'both sides'));
  expect(read(FILE)).toContain('ours');
  expect(await run(`push ${FILE}`)).toMatchObject(saying(1, 'was edited in n8n'));
  expect(await run('pull --overwrite')).toMatchObject(saying(0));
  expect(read(FILE)).toContain('theirs');
});

test('binds the ids in pulled files when they go to another environment', async () => {
  const { n8n, run, workflow } = await fakeProject({}, (url) => ({
    environments: {
      live: { url, keyVariable: 'PROD_KEY' },
      dev: { url, keyVariable: 'DEV_KEY', prefix: 'dev' },
    },
  }));
  n8n.workflows.push(made('a1', 'Orders', { settings: { errorWorkflow: 'a2' } }), made('a2', 'Errors'));
  await run('pull --env live');
  expect(await run('push workflows --env dev')).toMatchObject(saying(0));
  expect(workflow('[dev] Orders').settings.errorWorkflow).toBe(workflow('[dev] Errors').id);
  for (const env of ['live', 'dev'])
    expect(await run(`pull --env ${env}`)).toMatchObject(saying(0, '2 workflows: 0 new, 0 changed'));
});

test('adopts a workflow for an export, so that push updates it', async () => {
  const { n8n, run } = await fakeProject({ 'workflows/lab.json': lab });
  n8n.workflows.push({ ...JSON.parse(lab), id: 'a1' });
  n8n.workflows[0].nodes[0].notes = 'From the editor';
  expect(await run('pull')).toMatchObject(saying(0, '--adopt a1 workflows/lab.json'));
  expect(await run(`pull --adopt ${n8n.url}/workflow/a1 workflows/lab.json`)).toMatchObject(
    saying(0, 'From the editor'),
  );
  expect(await run('pull --adopt a1 workflows/other.json')).toMatchObject(
    saying(2, 'is workflows/lab.json already'),
  );
  expect(await run('push workflows')).toMatchObject(saying(0));
  expect(n8n.workflows).toHaveLength(1);
});

test('an adopted template refers to the others by name, and follows a later choice of another', async () => {
  const { n8n, run, read, workflow, node } = await fakeProject(FAMILY, (url) => ({
    environments: twoEnvironments(url),
  }));
  for (const command of ['build', 'push workflows --env prod']) await run(command);
  n8n.workflows.push({ ...structuredClone(workflow('Parent')), id: 'a1', name: 'Copy' });
  for (const command of ['pull --env prod --adopt a1 templates/copy.ts', 'build'])
    expect(await run(command)).toMatchObject(saying(0));
  expect(read('templates/copy.ts')).toMatch(/reference\('Child'\).*errorWorkflow: 'Errors'/s);

  const { id } = workflow('Parent');
  node('Copy', 'Store').parameters.workflowId = { __rl: true, mode: 'id', value: id };
  workflow('Copy').settings.errorWorkflow = workflow('Child').id;
  expect(await run('pull templates/copy.ts --env prod')).toMatchObject(saying(0, 'applied'));
  expect(read('templates/copy.ts')).toMatch(/reference\('Parent'\).*errorWorkflow: 'Child'/s);
});

test('adopts a workflow as a new template', async () => {
  const { n8n, cwd, run } = await fakeProject({});
  n8n.workflows.push(made('a1', 'Orders'));
  expect(await run('pull --adopt a1 templates/orders.ts')).toMatchObject(saying(0, 'Adopted'));
  expect(existsSync(join(cwd, 'templates/orders.ts'))).toBe(true);
  for (const command of ['build', 'push workflows', 'pull'])
    expect(await run(command)).toMatchObject(saying(0));
  expect(n8n.workflows).toHaveLength(1);
});
