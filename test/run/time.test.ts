import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Settings } from 'luxon';
import { afterEach, expect, test, vi } from 'vitest';
import { run } from '../../src/run/index.ts';
import { flowlatch, ROOT } from '../support/cli.ts';
import { essence, flow, node, ONE, set, TABLES } from './support/nodes.ts';
import { VALUE_CASES } from './support/value-cases.ts';

afterEach(() => vi.unstubAllEnvs());

const withSettings = (workflow, settings) => ({
  ...workflow,
  settings: { ...workflow.settings, ...settings },
});
const startingWith = (at) =>
  run(withSettings(flow({}), { timezone: 'Europe/Berlin' }), {
    tables: { Notes: { ...TABLES.Notes, rows: [{ at }] } },
  });

const WITH_DATES = Object.entries(VALUE_CASES).filter(([name]) => name.startsWith('dates'));

test("a run leaves the host's dates as they were", async () => {
  vi.stubEnv('TZ', 'Pacific/Auckland');
  for (const [, workflow] of WITH_DATES) await run(workflow, { tables: TABLES });
  expect([Date.parse('1970-01-01 12:00'), Settings.defaultZone.type, Settings.defaultLocale]).toEqual([
    0,
    'system',
    null,
  ]);
});

const IN_WORKER = `const { parentPort, workerData: { library, workflows, tables } } = require('node:worker_threads');
  Promise.all(workflows.map((workflow) => require(library).run(workflow, { tables }))).then((all) => parentPort.postMessage(all));`;

test("dates do not depend on the host's zone, even in a worker thread, which cannot change it", async () => {
  const workflows = WITH_DATES.map(([, workflow]) => workflow);
  const resultsIn = async (zone) => {
    vi.stubEnv('TZ', zone);
    const workerData = { library: join(ROOT, 'dist/index.cjs'), workflows, tables: TABLES };
    const [results] = await once(new Worker(IN_WORKER, { eval: true, workerData }), 'message');
    return results.map(essence);
  };
  expect(await resultsIn('Pacific/Auckland')).toEqual(await resultsIn('UTC'));
});

test("dates do not depend on the host's language", () => {
  const read = node('dateTime', {
    operation: 'extractDate',
    date: '4 March 2024',
    part: 'month',
    options: { fromFormat: 'd LLLL yyyy' },
  });
  const workflow = flow(
    { A: read, B: set({ month: "={{ new Date(0).toLocaleString('default', { month: 'long' }) }}" }) },
    ONE,
  );
  const { stdout } = flowlatch(['run', '-', '--format', 'json'], {
    input: JSON.stringify(workflow),
    env: { LC_ALL: 'de_DE.UTF-8' },
  });
  expect(JSON.parse(stdout).route.slice(1)).toMatchObject([
    { outputs: [[{ datePart: 3 }]] },
    { outputs: [[{ month: 'January' }]] },
  ]);
});

test.each([
  '04.03.2024',
  '4/3/2024',
  '04-03-24',
  '04.03.2024 10:00 GMT',
  '4 March',
  '2024/03/04',
  'March 4, 2024',
  12,
])('the starting date %s is refused', (at) =>
  expect(startingWith(at)).rejects.toThrow(/starting row 1: the date .* more than one way/),
);

test.each([
  ['2024-03-04', '2024-03-03T23:00:00.000Z'],
  ['2024-03-04 10:00', '2024-03-04T09:00:00.000Z'],
  ['2024-03-04T10:00:00+02:00', '2024-03-04T08:00:00.000Z'],
  ['Mon, 04 Mar 2024 10:00:00 GMT', '2024-03-04T10:00:00.000Z'],
])('the starting date %s is %s', async (at, stored) => {
  expect((await startingWith(at)).rows.Notes).toMatchObject([{ at: stored }]);
});

const WAITING = flow(
  {
    A: set({ 'at:number': '={{ Date.now() }}' }),
    B: node('wait', { amount: 30, unit: 'seconds' }),
    C: set({ 'seconds:number': '={{ Math.floor(($now - $json.at) / 1000) }}' }),
  },
  ONE,
);

test('random numbers differ from item to item, and not from run to run', async () => {
  const drawn = async () =>
    (await run(flow({ A: set({ n: '={{ Math.random() }}' }) }))).route.at(-1).outputs[0].map(({ n }) => n);
  const first = await drawn();
  expect(new Set(first).size).toBe(3);
  expect(await drawn()).toEqual(first);
});

test('a wait moves the clock', async () => {
  expect((await run(WAITING)).route.at(-1).outputs).toEqual([[{ seconds: 30 }]]);
});

test.each([
  [{ executionTimeout: 10 }, 'unsupported'],
  [{ executionTimeout: 60 }, 'success'],
  [{ executionTimeout: -1 }, 'success'],
  [{ engineType: 'v2' }, 'unsupported'],
])('with the settings %o, a run that waits is %s', async (settings, status) => {
  expect((await run(withSettings(WAITING, settings))).status).toBe(status);
});

test('a file under Binary Mode: Combined is unsupported', async () => {
  const input = [{ $binary: { data: { data: 'SGk=', mimeType: 'text/plain' } } }];
  const { unsupported } = await run(withSettings(flow({}), { binaryMode: 'combined' }), { input });
  expect(unsupported).toEqual({ node: 'Start', feature: 'a file under Binary Mode: Combined' });
});

test('now is read as people write it, and refused on a day that does not exist', async () => {
  const at = async (now) =>
    (await run(flow({ A: set({ at: '={{ new Date().toJSON() }}' }) }, ONE), { now })).route.at(-1)
      .outputs[0][0].at;
  for (const now of ['2026-03-04 09:30', '2026-03-04T10:30:00+0100'])
    expect(await at(now)).toBe('2026-03-04T09:30:00.000Z');
  await expect(at('2026-02-30')).rejects.toThrow('now must be an ISO date');
});
