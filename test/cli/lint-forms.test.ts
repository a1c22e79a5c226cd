import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { createTar } from 'nanotar';
import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';

const after = (Call) => exportText({ nodes: { Start: 'manualTrigger', Call }, routes: ['Start > Call'] });
const acting = after({ type: 'httpRequest', parameters: { url: 'https://api.example.com/' } });
const line = JSON.stringify(JSON.parse(acting));
const zip = (name: string, content: string | Uint8Array) => zipSync({ [name]: Buffer.from(content) });
const n8np = gzipSync(
  createTar([
    { name: './manifest.json', data: '{}' },
    { name: './workflows/a/workflow.json', data: acting },
  ]),
);

function lintBeside(name: string, content: string | Uint8Array, ...args: string[]) {
  const cwd = folderWith({ 'clean.json': after('noOp'), [name]: content });
  const { code, stdout } = flowlatch(['lint', '--format', 'json', ...(args.length ? args : ['.'])], { cwd });
  const { files, notices } = JSON.parse(stdout);
  return { code, stdout, notices, file: files.find(({ path }) => path !== 'clean.json') };
}

test.each([
  ['double.json', JSON.stringify(acting), ''],
  ['items.json', `[{ "json": ${acting} }]`, ''],
  ['by-name.json', `{ "Orders": ${acting} }`, ''],
  ['some-wrapped.json', `[${after('noOp')}, { "result": { "body": ${acting} } }]`, ''],
  ['beside-a-list.json', `{ "workflows": [${after('noOp')}], "main": ${acting} }`, ''],
  ['all.ndjson', `${line}\n${line}\n`, ''],
  ['pasted.txt', acting, ''],
  ['a.zip', zip('in/A.JSON', acting), '/in/A.JSON'],
  ['b.zip', zip('a.zip', zip('a.txt', acting)), '/a.zip/a.txt'],
  ['c.zip', zip('.n8n/a.json', acting), '/.n8n/a.json'],
  ['a.n8np', n8np, '/workflows/a/workflow.json'],
])('checks %s, in a folder and by name', (name, content, inside) => {
  const expected = { code: 1, file: { path: name + inside } };
  expect(lintBeside(name, content)).toMatchObject(expected);
  expect(lintBeside(name, content, name)).toMatchObject(expected);
});

test('a finding in a double-encoded file has its place in that file', () => {
  const content = JSON.stringify(acting);
  const [{ line, column }] = lintBeside('a.json', content).file.findings;
  expect([line, content.slice(column - 1)]).toEqual([
    1,
    expect.stringMatching(/^\\"n8n-nodes-base.httpRequest/),
  ]);
});

const credentials = JSON.stringify([{ name: 'A', type: 'openAiApi', data: { apiKey: openAiKey('a') } }]);

test.each([
  ['credentials.json', credentials, 'decrypted credentials'],
  ['credentials.txt', credentials, 'decrypted credentials'],
  ['backup.json', `{ "credentials": ${credentials} }`, 'decrypted credentials'],
  ['credentials.json.bak', credentials, 'decrypted credentials'],
  ['.credentials.json', credentials, 'decrypted credentials'],
  ...[JSON.stringify({ apiKey: openAiKey('a') }), { oauthTokenData: { access_token: openAiKey('a') } }].map(
    (data) => [
      'row-of-credentials.json',
      JSON.stringify([{ name: 'A', type: 'gmailOAuth2', data }]),
      'decrypted credentials',
    ],
  ),
  ['row.json', JSON.stringify({ backup: acting }), 'seems to hold a workflow'],
  ['mixed.json', `[${after('noOp')}, ${JSON.stringify(acting)}]`, 'seems to hold a workflow'],
  ['answer.txt', `Here you are:\n${acting}`, 'chat answer'],
  ['cut.zip', zip('a.json', acting).subarray(0, 60), 'cut short'],
  ['cut.n8np', n8np.subarray(0, 60), 'cut short'],
  ['deep.zip', [1, 2, 3, 4].reduce((inner) => zip('a.zip', inner), zip('a.json', acting)), '4 archives deep'],
  ['large.n8np', Buffer.concat(Array(201).fill(gzipSync(Buffer.alloc(2 ** 20)))), 'limit of 200 MB'],
])('does not pass a folder with %s', (name, content, cause) => {
  const { code, file, stdout } = lintBeside(name, content);
  expect([code, file.error]).toEqual([2, expect.stringContaining(cause)]);
  expect(stdout).not.toContain(openAiKey('a'));
});

test.each(['README.md', 'a.json.bak', '.a.json', 'a.7z'])('names %s as not checked', (name) => {
  expect(lintBeside(name, acting).notices).toEqual([expect.stringContaining(`${name} may hold a workflow`)]);
});

test.each([
  ['.n8n', '.n8n/backup/a.json', acting],
  ['.backup', '.backup/credentials.json', credentials],
  ['page.html', 'page.html', `${'<p>Text</p>'.repeat(30_000)}${acting}`],
  ['demo.html', 'demo.html', `<n8n-demo workflow="${encodeURIComponent(line)}">`],
  ['flow.ts', 'flow.ts', `export const flow = ${acting};`],
])('names %s, for what is in it', (named, name, content) => {
  expect(lintBeside(name, content).notices).toEqual([
    expect.stringContaining(`${named} may hold a workflow`),
  ]);
});

test.each([
  ['notes.txt', 'Ask about n8n-nodes-base.slack.'],
  ['log.ndjson', '{"a":1}\n{"a":'],
  ['chart.json', '{"name":"Sales","type":"bar","data":{"labels":[]}}'],
  ['graph.json', '{"graph":{"nodes":[{"type":"box"},7],"connections":{}}}'],
  ['.vscode/settings.json', '{}'],
  ['template.ts', `import { node } from 'flowlatch';\nnode(${line});`],
  ['photos.zip', zip('a.png', 'x')],
])('passes over %s, also for a hook', (name, content) => {
  expect(lintBeside(name, content)).toMatchObject({ code: 0, file: undefined, notices: [] });
  expect(lintBeside(name, content, name, '--skip-other-json').code).toBe(0);
});

test('an archive that is named must hold a workflow', () => {
  expect(lintBeside('a.zip', zip('a.json', '{}'), 'clean.json', 'a.zip').code).toBe(2);
});

test('diff does not take two misread letters for the same', () => {
  const saved = (errorMessage) =>
    Buffer.from(after({ type: 'stopAndError', parameters: { errorMessage } }), 'latin1');
  const cwd = folderWith({ 'a.json': saved('é'), 'b.json': saved('è') });
  expect(flowlatch(['diff', 'a.json', 'b.json'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('UTF-8'),
  });
});

test('a baseline covers the files in an archive', () => {
  const cwd = folderWith({ 'a.zip': zip('in/a.json', acting) });
  flowlatch(['lint', '.', '--write-baseline'], { cwd });
  expect(flowlatch(['lint', '.'], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('hides 1'),
  });
});

test('--fix leaves a double-encoded file as it is', () => {
  const content = JSON.stringify(
    after({ type: 'stopAndError', parameters: { errorMessage: '{{ $json.a }}' } }),
  );
  const cwd = folderWith({ 'a.json': content });
  expect(flowlatch(['lint', '.', '--fix'], { cwd }).code).toBe(1);
  expect(readFileSync(join(cwd, 'a.json'), 'utf8')).toBe(content);
});
