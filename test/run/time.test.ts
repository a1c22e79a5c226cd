import { Settings } from 'luxon';
import { afterEach, expect, test, vi } from 'vitest';
import { run } from '../../src/run/index.ts';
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

test.each(Object.entries(VALUE_CASES).filter(([name]) => name.startsWith('dates')))(
  "%s do not depend on the host's zone, which is left as it was",
  async (_, workflow) => {
    vi.stubEnv('TZ', 'UTC');
    const expected = essence(await run(workflow, { tables: TABLES }));
    vi.stubEnv('TZ', 'Pacific/Auckland');
    expect(essence(await run(workflow, { tables: TABLES }))).toEqual(expected);
    expect([new Date(0).getHours(), Settings.defaultZone.type]).toEqual([12, 'system']);
  },
);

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
