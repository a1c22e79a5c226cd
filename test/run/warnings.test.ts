import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { HEAD, TICKETS } from '../scenario/tickets.ts';
import { flowlatch, folderWith } from '../support/cli.ts';
import { flow, node, ONE, table, TABLES } from './support/nodes.ts';

const NO_CHANNEL =
  '"Tell Team" is not set up: "Channel" is empty, and n8n starts no run until it is filled in';
const unchosen = (settings = {}) =>
  node(
    'slack',
    { select: 'channel', channelId: { __rl: true, mode: 'list', value: '' }, text: 'Hi' },
    settings,
  );

test('an answered node with an empty required setting runs, with a warning', async () => {
  const workflow = flow({ 'Tell Team': unchosen() }, ONE);
  expect(await run(workflow)).toMatchObject({ status: 'success', warnings: [NO_CHANNEL] });
  expect(flowlatch(['run', '-'], { input: JSON.stringify(workflow) })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`warning: ${NO_CHANNEL}`),
  });
});

test.each([
  ['disabled', flow({ A: unchosen({ disabled: true }) })],
  ['pinned', flow({ A: unchosen() }, { pins: { A: [{}] } })],
  ['not connected', flow({ A: unchosen() }, { routes: [] })],
])('there is none for a node that is %s', async (_, workflow) => {
  expect((await run(workflow)).warnings).toBeUndefined();
});

test('an empty setting inside a list counts, also in a computed node that is given an answer', async () => {
  const workflow = flow({ A: node('sort', { sortFieldsUi: { sortField: [{ fieldName: '' }] } }) });
  expect(await run(workflow)).toMatchObject({ status: 'error', route: [] });
  expect((await run(workflow, { answers: { A: [{}] } })).warnings).toEqual([
    expect.stringContaining('"Field Name"'),
  ]);
});

test('a scenario file lists a warning once', () => {
  const cwd = folderWith({
    'tickets.json': TICKETS.replace('"support"', '""'),
    'a.yaml': `${HEAD}  - name: one\n  - name: two\n`,
  });
  const { code, stdout } = flowlatch(['test'], { cwd });
  expect([code, stdout.split(`warning: ${NO_CHANNEL}`).length - 1]).toEqual([0, 1]);
  expect(flowlatch(['test', '--format', 'junit'], { cwd }).stderr).toContain(NO_CHANNEL);
});

test('a run says which columns it assumed', async () => {
  const workflow = flow(
    {
      Add: table('insert', { values: { text: 'a', n: '={{ 1 }}' }, schema: [] }),
      Find: table('get', { where: [['flag', 'isEmpty']] }),
    },
    ONE,
  );
  expect((await run(workflow)).warnings).toEqual([
    expect.stringContaining('the table "Notes", so the run assumed text (string), n (number), flag:'),
  ]);
  expect((await run(workflow, { tables: TABLES })).warnings).toBeUndefined();
});

test('a run says where the digits of a number in a text column may differ', async () => {
  const writing = (number) =>
    run(flow({ A: table('insert', { values: { text: `={{ ${number} }}` } }) }, ONE));
  expect((await writing('1 / 3')).warnings).toEqual([expect.stringContaining('other digits')]);
  expect((await writing('1709547630.5')).warnings).toBeUndefined();
});
