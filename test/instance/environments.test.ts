import { expect, test } from 'vitest';
import { opaque } from '../support/secrets.ts';
import { fakeProject, FAMILY, twoEnvironments } from './project.ts';
import { lab, labWith } from './set-up.ts';

const saying = (code: number, words = '') => ({ code, said: expect.stringContaining(words) });
const both = (url: string) => ({ environments: twoEnvironments(url) });

test('two environments share an instance, each with its own workflows, tables, paths and values', async () => {
  const { n8n, run, read, write, workflow, node } = await fakeProject(FAMILY, both);
  expect(await run('build')).toMatchObject(saying(0));
  const built = read('workflows/a-parent.json');
  expect(await run('push workflows/a-parent.json --env dev')).toMatchObject(
    saying(1, 'push workflows/child.json with it'),
  );
  for (const env of ['dev', 'prod', 'dev'])
    expect(await run(`push workflows --env ${env}`)).toMatchObject(saying(0));

  expect(n8n.workflows.map(({ name }) => name)).toEqual([
    '[dev] Errors',
    '[dev] Child',
    '[dev] Parent',
    'Errors',
    'Child',
    'Parent',
  ]);
  expect(n8n.tables.map(({ name }) => name)).toEqual([
    '[dev] Failures',
    '[dev] Notes',
    'Failures',
    'Live notes',
  ]);
  for (const [mark, path, place] of [
    ['[dev] ', 'dev-orders', 'the lab'],
    ['', 'orders', 'the shop'],
  ]) {
    const parent = `${mark}Parent`;
    expect(workflow(parent).settings.errorWorkflow).toBe(workflow(`${mark}Errors`).id);
    expect(node(parent, 'Store').parameters.workflowId.value).toBe(workflow(`${mark}Child`).id);
    expect(node(parent, 'Order').parameters.path).toBe(path);
    expect(JSON.stringify(node(parent, 'Prepare'))).toContain(`from ${place},`);
  }
  expect(read('workflows/a-parent.json')).toBe(built);

  expect(await run('pull --env dev')).toMatchObject(saying(0, '3 workflows: 0 new, 0 changed'));
  expect(await run('pull --env prod')).toMatchObject(saying(0, '3 workflows: 0 new, 0 changed'));
  for (const [name, file] of [
    ['[dev] Parent', 'a-parent'],
    ['Child', 'child'],
  ]) {
    write('download.json', JSON.stringify({ ...workflow(name), versionId: 'v' }));
    expect(await run(`diff workflows/${file}.json download.json`)).toMatchObject(saying(0));
  }
});

test('an edit beside a value keeps its placeholder, and an edit of the value is left for the config', async () => {
  const { run, read, node } = await fakeProject(FAMILY, both);
  await run('build');
  await run('push workflows --env dev');
  const row = () => node('[dev] Parent', 'Prepare').parameters.assignments.assignments[0];
  row().value = 'Good day from the lab, and welcome back.';
  const pulled = await run('pull --env dev');
  expect(pulled).toMatchObject(saying(0, 'applied'));
  expect(pulled.said).not.toContain('was not given');
  expect(read('templates/a-parent.ts')).toContain("`Good day from ${env('place')}, and welcome back.`");
  row().value = 'Good day from a cellar, and welcome back.';
  expect(await run('pull --env dev')).toMatchObject(saying(1, 'value "place": change that in the config'));
  expect(await run('push workflows --env dev')).toMatchObject(saying(1, 'was edited in n8n'));
});

test('strict takes a harmless child and error workflow, and follows a reference to one that acts', async () => {
  const files = {
    ...FAMILY,
    'templates/a-parent.ts': FAMILY['templates/a-parent.ts'].replace(
      /start\('Order'.*/,
      "start('Order', 'manualTrigger@1')",
    ),
  };
  const { run, replace } = await fakeProject(files, () => ({ preset: 'strict' }));
  expect(await run('build')).toMatchObject(saying(0));
  expect(await run('lint workflows/a-parent.json')).toMatchObject(saying(0));
  replace(
    'templates/errors.ts',
    "'errorTrigger@1')",
    "'errorTrigger@1').node('Tell', 'gmail@2.1', { sendTo: 'a@example.com' })",
  );
  await run('build --no-lint');
  expect(await run('lint workflows/a-parent.json')).toMatchObject(saying(1, 'its error workflow runs'));
});

test('binds workflows that refer to each other, and a tool', async () => {
  const template = (
    name: string,
    other: string,
  ) => `import { chatModel, manual, reference, subNode, workflow } from 'flowlatch';
    const tools = [subNode('Tool', 'toolWorkflow@2.2', { workflowId: reference('${other}') })];
    export default workflow('${name}', manual().node('Agent', 'agent@2.2', { promptType: 'define', text: 'Go' }, { model: chatModel('OpenAi', 'm'), tools }));`;
  const { n8n, run, workflow, node } = await fakeProject(
    { 'templates/a.ts': template('A', 'B'), 'templates/b.ts': template('B', 'A') },
    () => ({ rules: { 'model-loop': 'off' } }),
  );
  await run('build');
  expect(await run('push workflows')).toMatchObject(saying(0));
  expect([
    n8n.workflows.length,
    ...['A', 'B'].map((name) => node(name, 'Tool').parameters.workflowId.value),
  ]).toEqual([2, workflow('B').id, workflow('A').id]);
});

test('an environment goes on with what was pushed before it had a name, and has its own credentials', async () => {
  const file = labWith(
    (json) =>
      (json.nodes.find(({ type }) => type.endsWith('OpenAi')).credentials = {
        openAiApi: { id: null, name: 'Ours' },
      }),
  );
  const { n8n, run, write } = await fakeProject({ 'lab.json': file });
  await run('push lab.json');
  const prod = { url: `${n8n.url}/`, keyVariable: 'PROD_KEY', credentials: { Ours: 'Paid' } };
  write('flowlatch.config.json', JSON.stringify({ environments: { prod } }));
  expect(await run('push lab.json')).toMatchObject(saying(2, 'add --env prod'));
  expect(await run('push lab.json --env prod')).toMatchObject(saying(0));
  expect([n8n.workflows.length, JSON.stringify(n8n.workflows).includes('"name":"Paid"')]).toEqual([1, true]);
});

const using = labWith((json) => (json.nodes[0].notes = 'At __env.place__'));
const key = `sk-proj-${opaque(48, 'value')}`;

test.each([
  ['a "prefix" of its own', { prefix: undefined }, lab, {}],
  ['both name the table "Live notes"', { tables: { Other: 'Live notes' } }, lab, {}],
  ['add it to the "values" of dev', { values: {} }, using, {}],
  ['could be read as code', { values: { place: "'); drop" } }, using, {}],
  ['would get a secret', { values: { place: key } }, using, {}],
  ['never the key itself', { keyVariable: key }, lab, {}],
  ["may be another environment's", {}, labWith((json) => (json.settings.errorWorkflow = 'w9')), {}],
  ['set DEV_KEY', {}, lab, { DEV_KEY: '' }],
  ['add --trust', {}, lab, { FLOWLATCH_TRUST: '' }],
])('writes nothing, and says: %s', async (words, change, file, env) => {
  const { n8n, run } = await fakeProject({ 'lab.json': file }, (url) => {
    const { dev, prod } = twoEnvironments(url);
    return { environments: { dev: { ...dev, ...change }, prod } };
  });
  const { code, said } = await run('push lab.json --env dev', env);
  expect(said).toContain(words);
  expect([code === 0, said.includes(key), n8n.writes]).toEqual([false, false, []]);
});

test('a host from a value is allowed only if it is in every environment', async () => {
  const template = `import { env, manual, workflow } from 'flowlatch';
    export default workflow('A', manual().node('Post', 'httpRequest@4.2', { method: 'POST', url: \`https://\${env('host')}/a\` }));`;
  const withHosts = (hosts: string[]) => (url: string) => ({
    preset: 'strict',
    allow: { hosts },
    environments: Object.fromEntries(
      ['a', 'b'].map((name) => [
        name,
        { url, keyVariable: 'K', prefix: name, values: { host: `${name}.example.com` } },
      ]),
    ),
  });
  const build = async (hosts: string[]) =>
    (await fakeProject({ 'templates/a.ts': template }, withHosts(hosts))).run('build');
  expect(await build(['*.example.com'])).toMatchObject(saying(0));
  expect(await build(['a.example.com'])).toMatchObject(saying(1, 'external-action'));
});

test("a parent's verdict counts what is found in the child that it refers to", async () => {
  const { run, replace } = await fakeProject(FAMILY);
  replace('templates/child.ts', 'route.insert', "route.code('Broken', 'return (').insert");
  await run('build --no-lint');
  const { said } = await run('lint workflows/a-parent.json --format json');
  expect(said).toMatch(/"workflow": ?"Child"/);
});

test('an offline run calls the child that a reference means', async () => {
  const parent = FAMILY['templates/a-parent.ts'].replace(
    /start\('Order'.*/,
    "start('Order', 'manualTrigger@1')",
  );
  const { run } = await fakeProject({
    ...FAMILY,
    'templates/a-parent.ts': parent.replace('item.body.kind', "'good'"),
  });
  await run('build');
  expect(await run('run workflows/a-parent.json --workflows workflows/child.json')).toMatchObject(
    saying(0, 'Notes'),
  );
});
