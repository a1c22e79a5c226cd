import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';

const plain = (name: string) => exportText({ nodes: { Start: 'manualTrigger' }, rest: { name } });

test('writes a template that builds, and replaces one only with --force', () => {
  const cwd = folderWith({ 'a.json': plain('A'), 'templates/a.ts': 'mine' });
  expect(flowlatch(['import', 'a.json'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect(readFileSync(join(cwd, 'templates/a.ts'), 'utf8')).toBe('mine');
  expect(flowlatch(['import', 'a.json', '--force'], { cwd }).code).toBe(0);
  expect(flowlatch(['import', 'a.json'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('up to date'),
  });
  expect(flowlatch(['build'], { cwd }).code).toBe(0);
  expect(JSON.parse(readFileSync(join(cwd, 'workflows/a.json'), 'utf8')).name).toBe('A');
});

test('refuses a secret, a damaged file and a clash of names, and imports the rest', () => {
  const cwd = folderWith({
    'in/all.json': `[${plain('First / one')}, ${plain('Second')}]`,
    'in/cut.json': plain('Cut').slice(0, 60),
    'in/key.json': exportText({
      nodes: { Setup: { type: 'code', parameters: { jsCode: `const key = '${openAiKey()}';` } } },
    }),
    'other/x.json': plain('X'),
    'in/package.json': '{}',
    'in/x.json': plain('Y'),
  });
  const { code, stdout, stderr } = flowlatch(['import', 'in', 'other', '--out', 'out', '--force'], { cwd });
  expect(code).toBe(2);
  expect(readdirSync(join(cwd, 'out'))).toEqual(['all-1-first-one.ts', 'all-2-second.ts', 'x.ts']);
  expect(stderr.trim().split('\n')).toEqual(
    [/cut short/, /"Setup" holds an OpenAI key/, /also becomes/].map((line) => expect.stringMatching(line)),
  );
  expect(stdout + stderr).not.toContain(openAiKey().slice(10));
});

test('says so when there is nothing to import', () => {
  const cwd = folderWith();
  expect(flowlatch(['import', '.'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('found no workflow'),
  });
  expect(flowlatch(['import', 'gone.json'], { cwd }).stderr).toContain('no such file');
});

test("keeps a folder's own folders, as build does, and gives each template a name that build finds", () => {
  const names = ['a.json', 'team b/a.json', 'team b/a.test.json'];
  const cwd = folderWith({
    ...Object.fromEntries(names.map((name) => [`in/${name}`, plain(name)])),
    '.hidden.json': plain('Hidden'),
  });
  expect(flowlatch(['import', 'in', './in/a.json', '.hidden.json'], { cwd }).code).toBe(0);
  flowlatch(['build'], { cwd });
  const nameIn = (file: string) => JSON.parse(readFileSync(join(cwd, 'workflows', file), 'utf8')).name;
  expect(['a.json', 'team b/a.json', 'team b/a-test.json', 'hidden.json'].map(nameIn)).toEqual([
    ...names,
    'Hidden',
  ]);
});

test('says so when data is too deep to write as source', () => {
  const staticData = JSON.parse(`${'{"a":'.repeat(495)}1${'}'.repeat(495)}`);
  const cwd = folderWith({
    'a.json': exportText({ nodes: { Start: 'manualTrigger' }, rest: { staticData } }),
  });
  expect(flowlatch(['import', 'a.json'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nested too deeply to write as source'),
  });
});

test('refuses letters that it would lose', () => {
  const cwd = folderWith({
    'a.json': Buffer.from(exportText({ nodes: { Prüfung: 'manualTrigger' } }), 'latin1'),
  });
  expect(flowlatch(['import', 'a.json', '--out', 'templates'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a.json: its letters would be misread'),
  });
  expect(readdirSync(cwd)).toEqual(['a.json']);
});
