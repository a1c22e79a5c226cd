import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { BACK, chain, ERROR_OUTPUT, flow, node, ONE, set } from './support/nodes.ts';

const slack = (settings) =>
  node('slack', { select: 'channel', channelId: 'C1', text: '=Hi {{ $json.text }}' }, settings);
const last = ({ route }) => route.at(-1).outputs;

test('each item is a call, whose parameters are recorded and whose items keep their links', async () => {
  const result = await run(flow({ Tell: slack(), Back: BACK }), { answers: { Tell: [[{}, {}], [], {}] } });
  expect(result.sent.map(({ parameters }) => parameters.text)).toEqual(['Hi Alpha', 'Hi beta', 'Hi 12']);
  expect(last(result)).toEqual([[{ first: 'Alpha' }, { first: 'Alpha' }, { first: '12' }]]);
});

test('a failure follows On Error', async () => {
  const answers = { '*': [{ $error: 'down' }, { ok: true }] };
  expect((await run(flow({ Tell: slack() }), { answers })).error).toMatchObject({
    node: 'Tell',
    message: 'down',
  });
  expect(last(await run(flow({ Tell: slack(ERROR_OUTPUT) }), { answers }))).toMatchObject([
    [{ ok: true }, { ok: true }],
    [{ n: 1, error: 'down' }],
  ]);
});

test('runs that wait for async functions keep their own sandbox and zone', async () => {
  const later = (value) => new Promise((resolve) => setTimeout(resolve, 1, value));
  const runIn = (timezone) => {
    const workflow = flow(
      { Ask: chain(), Tell: slack(), Hour: set({ at: '={{ $now.hour }} {{ $json.said }}' }) },
      ONE,
    );
    return run(
      { ...workflow, settings: { timezone } },
      {
        now: '2026-01-05T12:00',
        replies: () => later('yes'),
        answers: ({ parameters }) => later({ said: parameters.text }),
      },
    );
  };
  const results = await Promise.all(['UTC', 'Asia/Tokyo'].map(runIn));
  expect(results.map(last)).toEqual([[[{ at: '12 Hi yes' }]], [[{ at: '21 Hi yes' }]]]);
});

test.each([
  [{ answers: { Tel: [{}] } }, 'the answers name "Tel"'],
  [{ answers: { Tell: {} } }, 'must be a list'],
  [{ answers: { Tell: ['text'] } }, 'must be an object for one item'],
  [{ start: 'Tell' }, 'triggers are "Start"'],
  [{ now: '04.03.2026' }, 'ISO date'],
  [{ env: { A: {} } }, 'object of texts'],
])('%j is refused', async (options, message) => {
  await expect(run(flow({ Tell: slack() }), options)).rejects.toThrow(message);
});
