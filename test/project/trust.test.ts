import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { flowlatch, flowlatchAsync, folderWith, ROOT } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';

const env = { FLOWLATCH_TRUST: '' };
const after = (Call) => exportText({ nodes: { Start: 'manualTrigger', Call }, routes: ['Start > Call'] });
const acting = after({ type: 'httpRequest', parameters: { url: 'https://api.example.com/' } });
const project = (config: object, prefix = '') => ({
  [`${prefix}a.json`]: acting,
  [`${prefix}flowlatch.config.json`]: JSON.stringify(config),
});

test.each([
  { preset: 'team' },
  { rules: { 'external-action': 'warning' } },
  { allow: { hosts: ['api.example.com'] } },
  { overrides: [{ files: ['a.json'], rules: { 'external-action': 'off' } }] },
  { ignore: [{ rule: 'external-action', files: ['a.json'], reason: 'Mine.' }] },
])('a config that is found hides no error with %j, until it is named or trusted', (config) => {
  const cwd = folderWith(project(config));
  const { code, stdout, stderr } = flowlatch(['lint', '.'], { cwd, env });
  expect([code, stdout, stderr]).toEqual([
    1,
    expect.stringContaining('FLOWLATCH_TRUST=.'),
    expect.stringContaining('--trust'),
  ]);
  expect(stderr).not.toContain('no longer matches');
  expect(flowlatch(['lint', '.', '--trust'], { cwd, env }).code).toBe(0);
  expect(flowlatch(['lint', '.', '--config', 'flowlatch.config.json'], { cwd, env }).code).toBe(0);
});

test('a config that is found can still add an error', () => {
  const cwd = folderWith(project({ rules: { 'external-action': 'error' } }));
  expect(flowlatch(['lint', '.', '--preset', 'team'], { cwd, env }).code).toBe(1);
});

test('a baseline that is found hides no error, until it is named', () => {
  const cwd = folderWith({ 'a.json': acting });
  expect(flowlatch(['lint', '.', '--write-baseline'], { cwd, env }).stderr).toContain('--trust');
  expect(flowlatch(['lint', '.'], { cwd, env }).code).toBe(1);
  expect(flowlatch(['lint', '.', '--baseline', 'flowlatch.baseline.json'], { cwd, env }).code).toBe(0);
});

test('the same holds for diff', () => {
  const cwd = folderWith({ ...project({ rules: { 'external-action': 'off' } }), 'old.json': after('noOp') });
  const diff = (...flags) => flowlatch(['diff', 'old.json', 'a.json', ...flags], { cwd, env }).stdout;
  expect(diff()).toContain('new error[external-action]');
  expect(diff('--trust')).not.toContain('new error[external-action]');
});

test('the same holds on every thread', () => {
  const copies = Array.from({ length: 300 }, (_, at) => [`${at}.json`, acting]);
  const cwd = folderWith({ ...project({ preset: 'team' }), ...Object.fromEntries(copies) });
  expect(flowlatch(['lint', '.'], { cwd, env }).stderr).toContain('would hide 301 errors');
});

test("the project's own copy follows the config of the project and its workspaces, and no other", () => {
  const team = { preset: 'team' };
  const manifest = (name) => ({ [`${name}/package.json`]: JSON.stringify({ name }) });
  const root = folderWith({
    ...project(team),
    ...project(team, 'ours/'),
    ...manifest('ours'),
    ...project(team, 'theirs/'),
    ...manifest('theirs'),
  });
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(ROOT, join(root, 'node_modules/flowlatch'), 'junction');
  symlinkSync(join(root, 'ours'), join(root, 'node_modules/ours'), 'junction');
  const own = (folder: string) =>
    spawnSync(process.execPath, [join(root, 'node_modules/flowlatch/dist/cli.cjs'), 'lint', 'a.json'], {
      cwd: join(root, folder),
      env: { ...process.env, ...env },
    }).status;
  expect(['.', 'ours', 'theirs'].map(own)).toEqual([0, 0, 1]);
  // A link to the running copy does not make that copy the folder's own.
  expect(flowlatch(['lint', 'a.json'], { cwd: root, env }).code).toBe(1);
});

test('push sends nothing that only a found config accepts', async () => {
  const cwd = folderWith(project({ preset: 'team' }));
  const server = createServer((_, response) => response.writeHead(500).end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const instance = {
    N8N_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    N8N_API_KEY: 'x',
  };
  const { code, stdout } = await flowlatchAsync(['push', 'a.json'], { cwd, env: { ...env, ...instance } });
  expect([code, stdout]).toEqual([1, expect.stringContaining('FLOWLATCH_TRUST')]);
});
