import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/cli.ts';
import { lab, labWith, setUp } from './set-up.ts';

const GREET = {
  name: 'Greet',
  nodes: [
    {
      id: 'a',
      name: 'Start',
      type: 'n8n-nodes-base.manualTrigger',
      typeVersion: 1,
      position: [0, 0],
      parameters: {},
    },
    {
      id: 'b',
      name: 'Greet',
      type: 'n8n-nodes-base.set',
      typeVersion: 3.4,
      position: [208, 0],
      parameters: {
        assignments: { assignments: [{ id: '1', name: 'text', value: 'Hello', type: 'string' }] },
        options: {},
      },
    },
  ],
  connections: { Start: { main: [[{ node: 'Greet', type: 'main', index: 0 }]] } },
  settings: { executionOrder: 'v1' },
};

/** As the first release wrote it, after a push of GREET. */
const VERSION_1 = String.raw`{
  "version": 1,
  "pushed": [
    {"instance":"INSTANCE","file":"greet.json","id":"w1","parts":[["its name or settings","64df8f4c3e18"],["\"Start\"","87c4c5f7fae5"],["\"Greet\"","91ce4c904af9"]],"wishes":[],"pinned":false}
  ]
}`;

test('a record of version 1 still finds its workflow, and tells an edit from none', async () => {
  const { n8n, cwd, push, node } = await setUp({
    'greet.json': JSON.stringify(GREET).replace('Hello', 'Hi'),
  });
  writeFileSync(join(cwd, 'flowlatch.pushed.json'), VERSION_1.replace('INSTANCE', n8n.url));
  n8n.workflows.push({ ...structuredClone(GREET), id: 'w1', description: 'From the editor' });
  node('Start').notes = 'Edited';
  expect(await push(['greet.json'])).toMatchObject({ code: 1, stdout: expect.stringContaining('("Start")') });
  delete node('Start').notes;
  expect(await push(['greet.json'])).toMatchObject({ code: 0 });
  expect(n8n.workflows).toMatchObject([{ id: 'w1', description: 'From the editor' }]);
  expect(JSON.stringify(node('Greet'))).toContain('"Hi"');
});

test.each([
  ['a repository', { '.git/HEAD': '' }],
  ['a package', { 'package.json': '{}' }],
  ['a plain folder', {}],
])('finds the record of %s from inside and outside it', async (_, files) => {
  const { n8n, cwd, push } = await setUp({ ...files, 'team/a.json': lab });
  await push(['team/a.json']);
  expect(await push(['a.json'], {}, join(cwd, 'team'))).toMatchObject({ code: 0 });
  expect(await push([join(cwd, 'team/a.json')], {}, folderWith())).toMatchObject({ code: 0 });
  expect(n8n.workflows).toHaveLength(1);
});

test("begins the record in the export's project", async () => {
  const { n8n, cwd, push } = await setUp({ '.git/HEAD': '', 'team/a.json': lab });
  await push([join(cwd, 'team/a.json')], {}, folderWith());
  await push(['team/a.json']);
  expect(n8n.workflows).toHaveLength(1);
});

test('a renamed export goes on with its workflow, and another one does not', async () => {
  const { n8n, cwd, push } = await setUp({ 'other.json': labWith((json) => (json.name = 'Other')) });
  await push();
  renameSync(join(cwd, 'lab.json'), join(cwd, 'new.json'));
  expect((await push(['other.json', 'new.json'])).stdout).toContain('which was pushed from lab.json');
  const { pushed } = JSON.parse(readFileSync(join(cwd, 'flowlatch.pushed.json'), 'utf8'));
  expect([n8n.workflows.length, pushed.map(({ file }) => file)]).toEqual([2, ['new.json', 'other.json']]);
});

test('refuses a damaged record, which would double every workflow', async () => {
  const { n8n, push } = await setUp({ 'flowlatch.pushed.json': '{ "version": 1 }' });
  expect(await push()).toMatchObject({ code: 2, stderr: expect.stringContaining('Restore it') });
  expect(n8n.writes).toEqual([]);
});
