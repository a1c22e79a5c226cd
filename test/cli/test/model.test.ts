import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { AGENT, AGENT_SCENARIO, HEAD, TICKETS } from '../../scenario/tickets.ts';
import { flowlatchAsync, folderWith } from '../../support/cli.ts';

const KEY = ['made', 'up', 'key', 'for', 'a', 'test'].join('-');

const SCENARIOS = `review: [Leave]\n${HEAD}  - name: routing
    examples: rows.csv
    input: { body: { id: T-1, text: <text> } }
    expect: { outputs: { Parse: [{ team: <team>, urgent: <urgent> }] } }
`;

const says = (content: object) => ({
  body: {
    choices: [{ message: { content: JSON.stringify(content) } }],
    usage: { prompt_tokens: 10, completion_tokens: 3 },
  },
});

/** A project, and a server on loopback that answers as `answer` says, or never if it gives nothing. */
async function project(answer, scenarios = SCENARIOS) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, authorization: request.headers.authorization, body });
    const given = answer(body.messages.at(-1).content, requests.length);
    if (given) response.writeHead(given.status ?? 200, given.headers).end(JSON.stringify(given.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const cwd = folderWith({
    'tickets.json': TICKETS,
    'agent.json': AGENT,
    'a.yaml': scenarios,
    'rows.csv': 'text,team,urgent\ndown,product,true\ninvoice,billing,false\n',
  });
  const env = { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1/` };
  return {
    cwd,
    requests,
    tested: (...args: string[]) => flowlatchAsync(['test', '--model', 'small', ...args], { cwd, env }),
  };
}

test('a real model is scored for each field, and compared with a saved result', async () => {
  let reply = { team: 'product', urgent: true };
  const { cwd, requests, tested } = await project(() => says(reply));
  const first = await tested('--save', 'before.json');
  expect(requests[0]).toEqual({
    url: '/v1/chat/completions',
    authorization: `Bearer ${KEY}`,
    body: { model: 'small', temperature: 0.2, messages: [{ role: 'user', content: 'Plan gold: down' }] },
  });
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('0 of 2 scenarios') });
  expect(first.stdout).toContain('small: 2 calls, 20 tokens in and 6 out');

  reply = { team: 'product', urgent: false };
  writeFileSync(
    join(cwd, 'rows.csv'),
    'text,team,urgent\ninvoice,billing,false\nnew,product,false\ndown,product,true\n',
  );
  const { stdout } = await tested('--since', 'before.json');
  expect(stdout).toMatch(/team right +67% {2}2 of 3, was 50%\n.*\n +sent to review +100% {2}3 of 3, was 0%/);
  expect(stdout).toContain(`1 better and 1 worse, in 2 scenarios that both have
  now right  routing (rows.csv:2): urgent
  now wrong  routing (rows.csv:4): urgent`);
});

test.for([
  [
    { status: 401, body: { error: { message: `Incorrect key ${KEY}` } } },
    'refused the key (401): check OPENAI_API_KEY',
    1,
  ],
  [{ status: 429, headers: { 'retry-after': '0' }, body: {} }, 'rate limit or quota (429)', 4],
  [
    { status: 429, body: { error: { code: 'insufficient_quota', message: 'No credit' } } },
    'It says: No credit',
    1,
  ],
  [
    { status: 500, body: { error: `Bad header ${KEY}` } },
    'failed with status 500. It says: Bad header ***',
    1,
  ],
  [{ status: 404, body: {} }, 'has no model "small"', 1],
  [{ status: 307, headers: { location: '/other' }, body: {} }, 'redirects (307)', 1],
  [{ body: 'Welcome' }, 'gave no chat completion', 1],
  [undefined, 'timed out after 2 s', 1],
])('%j stops the run with its cause, and saves nothing', async ([answer, message, calls]) => {
  const { cwd, requests, tested } = await project(() => answer);
  const { code, stdout, stderr } = await tested('--timeout', '2', '--save', 'a.json');
  expect(stdout).toContain(message);
  expect(stdout + stderr).not.toContain(KEY);
  expect([code, requests.length, existsSync(join(cwd, 'a.json'))]).toEqual([2, calls, false]);
});

test('a rate limit that passes costs no example, and the limit on calls keeps what ran', async () => {
  const busy = { status: 429, headers: { 'retry-after': '0' }, body: {} };
  const { tested } = await project((_, count) =>
    count === 1 ? busy : says({ team: 'product', urgent: true }),
  );
  const { code, stdout } = await tested('--max-calls', '1', '--format', 'json');
  expect(code).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({
    summary: { passed: 1, failed: 0 },
    stopped: expect.stringContaining('--max-calls. 1 scenario did not run'),
  });
});

test("a real model is offered the agent's tools, and gets their scripted answers", async () => {
  const call = { function: { name: 'Find_Order', arguments: '{"order": "A-1"}' } };
  const messages = [{ content: null, tool_calls: [call] }, { content: 'Shipped' }];
  const { requests, tested } = await project(
    (_, count) => ({ body: { choices: [{ message: messages[count - 1] }] } }),
    AGENT_SCENARIO,
  );
  expect(await tested()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('gave no count of tokens'),
  });
  expect(requests[0].body.tools).toMatchObject([
    { function: { name: 'Find_Order', parameters: { properties: { order: {} } } } },
  ]);
  expect(requests[1].body.messages.at(-1)).toMatchObject({
    role: 'tool',
    content: expect.stringContaining('shipped'),
  });
});

test('a scripted failure stays scripted', async () => {
  const { requests, tested } = await project(
    () => says({}),
    `${HEAD}  - { name: a, replies: [{ status: 401 }], expect: { status: error } }`,
  );
  expect([(await tested()).code, requests.length]).toEqual([0, 0]);
});

test('--save replaces only a result', async () => {
  const { cwd, requests, tested } = await project(() => says({}));
  expect((await tested('--save', 'tickets.json')).code).toBe(2);
  expect([readFileSync(join(cwd, 'tickets.json'), 'utf8'), requests.length]).toEqual([TICKETS, 0]);
});
