// The commands that need a process or a server get one awkward export each.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeN8n } from '../instance/fake-n8n.ts';
import { startServer } from '../mcp/client.ts';
import { flowlatch, flowlatchAsync, folderWith } from '../support/cli.ts';
import { LAB } from '../support/lab.ts';
import { openAiKey } from '../support/secrets.ts';
import { namesIn, renamed } from './support/renaming.ts';

const ESCAPE = '\u001B[2J';
const KEY = openAiKey('planted');

const withNames = (...names: string[]) =>
  JSON.stringify({
    ...renamed(LAB, new Map(names.map((name, at) => [namesIn(LAB)[at]!, name]))),
    name: ESCAPE,
  });

const AWKWARD = withNames('constructor', '__proto__', ESCAPE);
const LEAKING = withNames(KEY);

const wiredNames = ({ connections }) => Object.keys(connections).sort();

async function push(text: string) {
  const n8n = await fakeN8n();
  const env = { N8N_URL: n8n.url, N8N_API_KEY: n8n.key };
  return { n8n, ...(await flowlatchAsync(['push', 'a.json'], { cwd: folderWith({ 'a.json': text }), env })) };
}

test('push keeps awkward names, and prints them as text', async () => {
  const { n8n, code, stdout, stderr } = await push(AWKWARD);
  expect(code).toBe(0);
  expect(wiredNames(n8n.workflows[0]!)).toEqual(wiredNames(JSON.parse(AWKWARD)));
  expect(stdout + stderr).not.toContain(ESCAPE);
});

test('push neither sends nor prints a secret', async () => {
  const { n8n, code, stdout, stderr } = await push(LEAKING);
  expect({ code, sent: n8n.workflows }).toEqual({ code: 1, sent: [] });
  expect(stdout + stderr).not.toContain(KEY.slice(-12));
});

test('import and build keep awkward names, and print them as text', () => {
  const cwd = folderWith({ [`a${ESCAPE}.json`]: AWKWARD });
  const runs = [flowlatch(['import', '.', '--out', 'templates'], { cwd }), flowlatch(['build'], { cwd })];
  expect(runs).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(runs.map(({ stdout, stderr }) => stdout + stderr).join('')).not.toContain(ESCAPE);
  const built = JSON.parse(readFileSync(join(cwd, `workflows/a${ESCAPE}.json`), 'utf8'));
  expect(wiredNames(built)).toEqual(wiredNames(JSON.parse(AWKWARD)));
});

test('import refuses a secret without printing it', () => {
  const { code, stdout, stderr } = flowlatch(['import', '-', '--out', 'templates'], {
    cwd: folderWith(),
    input: LEAKING,
  });
  expect(code).toBe(2);
  expect(stdout + stderr).not.toContain(KEY.slice(-12));
});

test.each([
  ['holds', `manual().set('${KEY}', { a: 1 })`],
  ['fails on', `manual('${KEY}').set('${KEY}', { a: 1 })`],
])('build does not print a secret that a template %s', (_, chain) => {
  const source = `import { manual, workflow } from 'flowlatch';\nexport default workflow('A', ${chain});`;
  const { code, stdout, stderr } = flowlatch(['build'], { cwd: folderWith({ 'templates/a.ts': source }) });
  expect(code).not.toBe(0);
  expect(stdout + stderr).toContain('*'.repeat(20));
  expect(stdout + stderr).not.toContain(KEY.slice(-12));
});

test('the agent server edits and saves awkward names', async () => {
  const { cwd, call } = await startServer({ 'a.json': AWKWARD });
  await call('open_workflow', { path: 'a.json' });
  await call('rename_node', { name: 'constructor', newName: 'toString' });
  await call('save');
  const saved = JSON.parse(readFileSync(join(cwd, 'a.json'), 'utf8'));
  expect(wiredNames(saved)).toEqual(wiredNames(JSON.parse(withNames('toString', '__proto__', ESCAPE))));
});

test('the agent server shows no secret, and names a limit', async () => {
  const deep = LAB.replace('{', `{"meta":${'['.repeat(600)}${']'.repeat(600)},`);
  const { call, refused } = await startServer({ 'a.json': LEAKING, 'deep.json': deep });
  expect(await refused('open_workflow', { path: 'deep.json' })).toContain('500 levels');
  const answers = [
    await call('open_workflow', { path: 'a.json' }),
    await refused('get_workflow', { node: 'Gone' }),
    await call('run', { replies: ['Prose.'] }),
    await refused('save'),
  ];
  expect(answers.join('')).not.toContain(KEY.slice(-12));
});

test.each([
  ['--input', [{ item_id: 'A', source_text: KEY }]],
  ['--replies', [KEY]],
  ['--tables', { 'AI review queue': { rows: [{ item_id: KEY }] } }],
  ['--tables', { [KEY]: 'not a table' }],
])('run masks a secret in the file of %s (%#)', (option, json) => {
  const cwd = folderWith({
    'a.json': LAB,
    'prose.json': '["Prose."]',
    'given.json': JSON.stringify(json),
  });
  const { stdout, stderr } = flowlatch(['run', 'a.json', '--replies', 'prose.json', option, 'given.json'], {
    cwd,
  });
  expect(stdout + stderr).toContain('*'.repeat(20));
  expect(stdout + stderr).not.toContain(KEY.slice(-12));
});

test.each([
  ['["a",\n]', 'given.json:2:1: it is not valid JSON: a comma'],
  ['"a"'.padStart(603, '[').padEnd(1203, ']'), '500 levels'],
  ['{"a":1}\n{"a":2}', 'make them one list'],
  ['', 'it is empty'],
])('run says what is wrong with its input (%#)', (given, cause) => {
  const cwd = folderWith({ 'a.json': LAB, 'given.json': given });
  expect(flowlatch(['run', 'a.json', '--input', 'given.json'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});
