import { appendFileSync, existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../../src/instance/api.ts';
import { nodeNamed } from '../support/builder.ts';
import { folderWith, flowlatch } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { opaque } from '../support/secrets.ts';
import { fakeN8n } from './fake-n8n.ts';
import { lab, setUp, table } from './set-up.ts';

function withCredential(name: string) {
  const json = JSON.parse(lab);
  json.nodes.find(({ type }: { type: string }) => type.endsWith('OpenAi')).credentials = {
    openAiApi: { id: '1', name },
  };
  return JSON.stringify(json);
}

test('creates the tables and a disabled workflow, and updates that one the next time', async () => {
  const { n8n, push } = await setUp();
  const first = await push();
  expect(first).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('choose a credential for "OpenAI Chat Model"'),
  });
  expect(await push()).toMatchObject({ code: 0 });
  expect(n8n.tables.map(({ name, columns }) => [name, columns.length])).toEqual([
    ['AI candidate queue', 10],
    ['AI review queue', 10],
  ]);
  expect(n8n.workflows).toHaveLength(1);
  expect(n8n.workflows[0]).not.toHaveProperty('active');
});

test('keeps apart two files whose workflows share a name', async () => {
  const { n8n, push } = await setUp({ 'company.json': lab });
  await push(['lab.json', 'company.json']);
  await push(['company.json', 'lab.json']);
  expect([n8n.workflows.length, n8n.tables.length]).toEqual([2, 2]);
});

test('finds the table with the exact name on a later page, in its own project, and adds the columns that it lacks', async () => {
  const { n8n, push, node } = await setUp();
  n8n.tables.push(
    table('old', 'AI review queue (old)'),
    table('lower', 'ai review queue'),
    table('foreign', 'AI review queue', {}, 'theirs'),
    table('exact', 'AI review queue', { item_id: 'string', reviewer: 'string' }),
  );
  expect(await push()).toMatchObject({ code: 0 });
  expect(node('Write Human Review').parameters.dataTableId).toMatchObject({ mode: 'list', value: 'exact' });
  expect(n8n.tables.map(({ columns }) => columns.length)).toEqual([0, 0, 0, 11, 10]);
});

test('refuses a column of another type before it changes anything', async () => {
  const { n8n, push } = await setUp();
  n8n.tables.push(table('t', 'AI review queue', { attempt_count: 'string' }));
  expect(await push()).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"attempt_count" of "AI review queue" is a string'),
  });
  expect(n8n.writes).toEqual([]);
});

test('a dry run shows the plan and changes nothing', async () => {
  const { n8n, cwd, push } = await setUp();
  expect((await push(['lab.json', '--dry-run'])).stdout).toContain(
    'would: create table "AI review queue": queue_id (string)',
  );
  expect([n8n.writes, existsSync(join(cwd, 'flowlatch.pushed.json'))]).toEqual([[], false]);
});

test('sends nothing if lint rejects any of the files', async () => {
  const { n8n, push } = await setUp({ 'acts.json': exportText({ nodes: { Run: 'executeCommand' } }) });
  expect(await push(['lab.json', 'acts.json'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('external-action'),
  });
  expect(n8n.writes).toEqual([]);
});

test('keeps a credential chosen in the editor, until the file names another', async () => {
  const { cwd, push, node } = await setUp({ 'lab.json': withCredential('Team key') });
  await push();
  expect(node('OpenAI Chat Model').credentials).toEqual({ openAiApi: { id: null, name: 'Team key' } });
  const chosen = (node('OpenAI Chat Model').credentials = { openAiApi: { id: 'c9', name: 'Mine' } });
  expect(await push()).toMatchObject({ code: 0 });
  expect(node('OpenAI Chat Model').credentials).toEqual(chosen);
  writeFileSync(join(cwd, 'lab.json'), withCredential('New key'));
  await push();
  expect(node('OpenAI Chat Model').credentials).toEqual({ openAiApi: { id: null, name: 'New key' } });
});

test('does not overwrite an edit or an active workflow until it is told to', async () => {
  const { n8n, push, node } = await setUp();
  await push();
  node('Model Attempt 1').parameters.text = 'Edited';
  n8n.workflows[0]!.active = true;
  expect(await push(['lab.json', '--overwrite-active'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('("Model Attempt 1")'),
  });
  expect(await push(['lab.json', '--overwrite-edits'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('is active'),
  });
  expect(node('Model Attempt 1').parameters.text).toBe('Edited');
  expect(await push(['lab.json', '--overwrite-edits', '--overwrite-active'])).toMatchObject({ code: 0 });
  expect(node('Model Attempt 1').parameters.text).toContain('SOURCE_TEXT');
  expect(n8n.writes.at(-1)).toMatch(/^PUT .*publishIfActive=false$/);
});

test('makes the workflow anew if it was deleted in n8n', async () => {
  const { n8n, push } = await setUp();
  await push();
  n8n.workflows.length = 0;
  expect((await push()).stdout).toContain('the earlier one is gone');
  expect(n8n.workflows[0]!.nodes).toHaveLength(15);
});

test('after a failure halfway, says what was done, and the next push finishes without doubling it', async () => {
  const { n8n, push } = await setUp();
  n8n.intercept = (request) =>
    request.startsWith('POST') && n8n.tables.length === 1
      ? [500, { message: `disk full ${n8n.key}` }]
      : undefined;
  const failed = await push();
  expect(failed).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('done: create table "AI candidate queue"'),
  });
  expect(failed.stderr).toContain('n8n answered 500, disk full ****');
  n8n.intercept = () => undefined;
  expect(await push()).toMatchObject({ code: 0 });
  expect([n8n.workflows.length, n8n.tables.length]).toEqual([1, 2]);
});

test.each([
  [opaque(40, 'wrong'), 'does not accept N8N_API_KEY'],
  [`${opaque(20, 'a')}\n${opaque(20, 'b')}`, 'copy it again'],
])('explains a wrong key without printing it', async (key, words) => {
  const { push } = await setUp();
  const { code, stdout, stderr } = await push(['lab.json'], { N8N_API_KEY: key });
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stdout + stderr).not.toContain(key.slice(0, 10));
});

test('explains an unreachable host', async () => {
  const { n8n, push } = await setUp();
  await n8n.stop();
  expect(await push()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no answer from .*ECONNREFUSED/),
  });
});

test('does not carry the key along a redirect', async () => {
  const [{ n8n, push }, elsewhere] = [await setUp(), await fakeN8n()];
  n8n.intercept = () => [307, {}, { location: `${elsewhere.url}/api/v1/data-tables` }];
  elsewhere.intercept = () => expect.unreachable();
  expect(await push()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`redirects to ${elsewhere.url}`),
  });
});

test.each([
  ['GET', 200, '<html>Log in</html>', 'Check N8N_URL'],
  ['GET', 200, { data: [{ name: 'AI review queue' }] }, 'Check N8N_URL'],
  ['GET', 403, '<html>Blocked</html>', 'firewall'],
  ['POST', 200, { ok: true }, 'An empty workflow may have arrived'],
  ['POST', 504, '<html>Timeout</html>', 'try again. An empty workflow may have arrived'],
])('explains a %s that is answered with %i %j, and records nothing', async (method, status, body, words) => {
  const { n8n, cwd, push } = await setUp();
  n8n.intercept = (request) => (request.startsWith(method) ? [status, body] : undefined);
  expect(await push()).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  expect(existsSync(join(cwd, 'flowlatch.pushed.json'))).toBe(false);
});

test('an upload that arrived without its answer is no edit, and the files after it are named', async () => {
  const { n8n, push } = await setUp({ 'b.json': lab, 'c.json': lab });
  const files = ['lab.json', 'b.json', 'c.json'];
  n8n.intercept = (request, carryOut) => {
    if (!request.startsWith('PUT') || n8n.workflows.length < 2) return undefined;
    carryOut();
    return [504, '<html>Timeout</html>'];
  };
  const failed = await push(files);
  n8n.intercept = () => undefined;
  expect(await push(files)).toMatchObject({ code: 0 });
  expect(failed).toMatchObject({ code: 2, stderr: expect.stringContaining('Not finished: b.json, c.json.') });
  expect(n8n.workflows.map(({ nodes }) => nodes.length)).toEqual([15, 15, 15]);
});

test('an edit that the file has taken over is not in the way, and any other still is', async () => {
  const { cwd, push, node } = await setUp();
  await push();
  const json = JSON.parse(lab);
  nodeNamed(json, 'Model Attempt 1').notes = node('Model Attempt 1').notes = 'Taken over';
  writeFileSync(join(cwd, 'lab.json'), JSON.stringify(json));
  node('Model Attempt 2').notes = 'Only in n8n';
  expect(await push()).toMatchObject({ code: 1, stdout: expect.stringContaining('("Model Attempt 2")') });
  delete node('Model Attempt 2').notes;
  expect(await push()).toMatchObject({ code: 0 });
});

test('names what it leaves out', async () => {
  const json = { ...JSON.parse(lab), staticData: { seen: 1 }, settings: { colour: 'red' } };
  const { push } = await setUp({ 'lab.json': JSON.stringify(json) });
  expect((await push()).stdout).toContain('leaving out staticData, colour\n');
});

// `connect` sends nothing.
test.each([
  'https://n8n.example.com/',
  'https://N8N.example.com/api/v1',
  'https://n8n.example.com/home/workflows?a=1',
])('knows %s as one instance', (url) =>
  expect(connect({ url, key: 'k' }).url).toBe('https://n8n.example.com'),
);

test('refuses to send the key in the clear to another machine', () => {
  expect(() => connect({ url: 'http://n8n.example.com', key: 'k' })).toThrow('--allow-http');
});

const PROJECT = {
  'templates/team/a.ts': `import { writeFileSync } from 'node:fs';
    import { manual, workflow } from 'flowlatch';
    import { name } from '../shared';
    writeFileSync('ran', '');
    export default workflow(name, manual());`,
  'templates/shared/index.ts': "export { name } from './name.js';",
  'templates/shared/name.ts': `import { readFileSync } from 'node:fs';
    export const name = readFileSync(new URL('./name.txt', import.meta.url), 'utf8').split('\\n')[0];`,
  'templates/shared/name.txt': 'A',
};

const EXPORT = 'workflows/team/a.json';

test('takes a current export in a fresh checkout, and refuses a stale one, whatever the dates', async () => {
  const first = folderWith(PROJECT);
  flowlatch(['build'], { cwd: first });
  const { n8n, cwd, push } = await setUp({ ...PROJECT, [EXPORT]: readFileSync(join(first, EXPORT), 'utf8') });
  appendFileSync(join(cwd, 'templates/team/a.ts'), '\n// A remark.');
  expect(await push([EXPORT, '--dry-run'])).toMatchObject({ code: 0 });

  writeFileSync(join(cwd, 'templates/shared/name.txt'), 'B');
  utimesSync(join(cwd, 'templates/shared/name.txt'), 0, 0);
  expect(await push(['lab.json', EXPORT])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('is not what templates/team/a.ts builds'),
  });
  rmSync(join(cwd, 'templates/shared/name.txt'));
  expect(await push([EXPORT])).toMatchObject({ code: 1, stdout: expect.stringContaining('which fails') });
  expect(n8n.workflows).toEqual([]);
});

test('refuses a stale export in a folder of another name, and takes a namesake', async () => {
  const { cwd, push } = await setUp({ ...PROJECT, 'other/a.json': lab });
  const built = ['out/team/a.json', '--dry-run'];
  flowlatch(['build', '--out', 'out'], { cwd });
  expect(await push(built)).toMatchObject({ code: 0 });
  const template = PROJECT['templates/team/a.ts'].replace(
    'manual())',
    "manual(), { settings: { timezone: 'UTC' } })",
  );
  writeFileSync(join(cwd, 'templates/team/a.ts'), template);
  expect(await push(built)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('is not what templates/team/a.ts builds'),
  });
  expect(await push(['other/a.json', '--dry-run'])).toMatchObject({ code: 0 });
});

test('runs no template with --allow-stale, nor one of another project', async () => {
  const { cwd, push } = await setUp({ ...PROJECT, [EXPORT]: lab });
  const elsewhere = folderWith();
  expect(await push([EXPORT, '--allow-stale'])).toMatchObject({ code: 0 });
  expect(await push([join(cwd, EXPORT)], {}, elsewhere)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('only by their dates'),
  });
  expect([cwd, elsewhere].filter((folder) => existsSync(join(folder, 'ran')))).toEqual([]);
});

test('runs no template of a downloaded folder, and goes by its date', async () => {
  const { cwd, push } = await setUp({ ...PROJECT, [EXPORT]: lab, 'out/a.json': lab });
  const untrusted = { FLOWLATCH_TRUST: '' };
  const template = join(cwd, 'templates/team/a.ts');
  utimesSync(template, 0, 0);
  expect(await push([EXPORT, 'out/a.json', '--dry-run'], untrusted)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('only by their dates'),
  });
  utimesSync(join(cwd, 'templates/shared/name.txt'), new Date(), Date.now() / 1000 + 60);
  expect(await push([EXPORT], untrusted)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('name.txt was saved after'),
  });
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
  expect((await push([EXPORT, '--trust'], untrusted)).stdout).toContain('is not what');
});

test('takes an export by its date once build has found it up to date', async () => {
  const { cwd, push } = await setUp(PROJECT);
  flowlatch(['build'], { cwd });
  utimesSync(join(cwd, EXPORT), 1, 1);
  flowlatch(['build'], { cwd });
  expect(await push([EXPORT], { FLOWLATCH_TRUST: '' })).toMatchObject({ code: 0 });
});

test('refuses letters that it would lose', async () => {
  const { n8n, cwd, push } = await setUp();
  writeFileSync(join(cwd, 'lab.json'), lab.replaceAll('Candidate Row', 'Prüfung'), 'latin1');
  expect(await push()).toMatchObject({ code: 2, stderr: expect.stringContaining('would be misread') });
  expect(n8n.workflows).toEqual([]);
});
