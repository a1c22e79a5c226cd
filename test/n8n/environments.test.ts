import { expect, test, vi } from 'vitest';
import { send } from '../../scripts/n8n/server.ts';
import { FAMILY, projectOn, twoEnvironments } from '../instance/project.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

// `pull` writes every workflow of the instance, and other test files leave theirs there.
for (let left; (left = (await n8n.api('GET', '/workflows?limit=250')).data).length > 0;)
  for (const { id } of left) await n8n.api('DELETE', `/workflows/${id}`);

const saying = (code: number, words = '') => ({ code, said: expect.stringContaining(words) });

async function named(name: string) {
  const { data } = await n8n.api('GET', `/workflows?limit=250&name=${encodeURIComponent(name)}`);
  return data.filter((workflow) => workflow.name === name);
}

async function publish(...names: string[]) {
  for (const name of names) await n8n.api('POST', `/workflows/${(await named(name))[0].id}/activate`, {});
}

async function edit(workflowName: string, change) {
  const [{ id, name, nodes, connections, settings }] = await named(workflowName);
  change((name: string) => nodes.find((node) => node.name === name));
  await n8n.api('PUT', `/workflows/${id}`, { name, nodes, connections, settings });
}

/** A production run, since n8n starts no error workflow for a manual one. */
function order(path: string, kind: string) {
  // n8n can take a moment to listen on a webhook that was just published.
  return vi.waitFor(async () => {
    const response = await send(`${n8n.url}/webhook/${path}`, 'POST', {}, { kind });
    expect(response.status).not.toBe(404);
    return { status: response.status, body: await response.json() };
  }, 20_000);
}

test('a parent, a child and an error workflow run in two environments on one instance, and an edit goes from one to both', async () => {
  const { run, read, replace } = projectOn(n8n.url, n8n.apiKey, FAMILY, {
    environments: twoEnvironments(n8n.url),
  });
  await n8n.setTables({});
  expect(await run('build')).toMatchObject(saying(0));
  for (const env of ['dev', 'prod'])
    expect(await run(`push workflows --env ${env}`)).toMatchObject(saying(0));
  expect([...(await named('[dev] Parent')), ...(await named('Parent'))]).toMatchObject([
    { active: false },
    { active: false },
  ]);
  for (const mark of ['[dev] ', '']) await publish(`${mark}Errors`, `${mark}Child`, `${mark}Parent`);

  const [lab, shop] = ['lab', 'shop'].map((place) => ({ note: `Hello from the ${place}, and welcome.` }));
  // Only the child's row has an id.
  expect(await order('dev-orders', 'good')).toMatchObject({ status: 200, body: { ...lab, id: 1 } });
  expect(await order('orders', 'good')).toMatchObject({ status: 200, body: { ...shop, id: 1 } });
  const rows = { '[dev] Notes': [lab], '[dev] Failures': [], 'Live notes': [shop], Failures: [] };
  expect(await n8n.rows()).toEqual(rows);

  expect(await order('dev-orders', 'bad')).toMatchObject({ status: 500 });
  Object.assign(rows, { '[dev] Notes': [lab, lab], '[dev] Failures': [{ source: '[dev] Parent' }] });
  await vi.waitFor(async () => expect(await n8n.rows()).toEqual(rows), 20_000);

  expect(await order('orders', 'bad')).toMatchObject({ status: 500 });
  Object.assign(rows, { 'Live notes': [shop, shop], Failures: [{ source: 'Parent' }] });
  await vi.waitFor(async () => expect(await n8n.rows()).toEqual(rows), 20_000);

  expect(await run('pull --env prod')).toMatchObject(saying(0, '0 changed'));
  await edit('[dev] Parent', (node) => {
    node('Prepare').parameters.assignments.assignments[0].value = 'Good day from the lab, and welcome.';
  });
  expect(await run('pull --env dev')).toMatchObject(saying(0, 'applied'));
  expect(read('templates/a-parent.ts')).toBe(FAMILY['templates/a-parent.ts'].replace('Hello', 'Good day'));

  replace('templates/a-parent.ts', 'and welcome', 'and thanks');
  await run('build');
  for (const env of ['dev', 'prod'])
    expect(await run(`push workflows --env ${env} --overwrite-active`)).toMatchObject(saying(0));
  expect((await order('orders', 'good')).body.note).toBe('Hello from the shop, and welcome.');
  await publish('[dev] Parent', 'Parent');
  await vi.waitFor(async () => {
    expect((await order('orders', 'good')).body.note).toBe('Good day from the shop, and thanks.');
    expect((await order('dev-orders', 'good')).body.note).toBe('Good day from the lab, and thanks.');
  }, 20_000);
  for (const name of ['[dev] Parent', 'Parent'])
    await n8n.api('POST', `/workflows/${(await named(name))[0].id}/deactivate`, {});
});

test.each([['templates/kept.ts'], ['workflows/kept.json']])(
  'an existing workflow is adopted as %s, and push makes no twin',
  async (path) => {
    const name = `Made in the editor for ${path}`;
    const node = (name: string, type: string, x: number, parameters = {}) => ({
      id: `id-${x}`,
      name,
      type: `n8n-nodes-base.${type}`,
      typeVersion: 1,
      position: [x, 0],
      parameters,
    });
    const id = await n8n.load({
      name,
      nodes: [node('Start', 'manualTrigger', 0), node('Few', 'limit', 224, { maxItems: 37 })],
      connections: { Start: { main: [[{ node: 'Few', type: 'main', index: 0 }]] } },
    });
    const project = projectOn(n8n.url, n8n.apiKey, {});
    expect(await project.run(`pull --adopt ${id} ${path}`)).toMatchObject(saying(0));
    project.replace(path, ': 37', ': 38');
    if (path.endsWith('.ts')) await project.run('build');
    expect(await project.run('push workflows')).toMatchObject(saying(0));
    expect(await named(name)).toMatchObject([
      { id, nodes: expect.arrayContaining([node('Few', 'limit', 224, { maxItems: 38 })]) },
    ]);
  },
);
