import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { ANSWER_CASES, failureCases, requestCases } from '../run/support/answer-cases.ts';
import { BACK, essence, flow, node, set } from '../run/support/nodes.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

/** Agent 3 shows in an execution once more for each round of tools. */
function outcome(result) {
  const { steps, status, modelCalls } = essence(result);
  return { status, modelCalls, steps: steps.filter(([name], at) => name !== steps[at + 1]?.[0]) };
}

async function expectReplay(workflow, real) {
  const { status, steps } = outcome(await run(workflow, { replay: real.execution }));
  expect(outcome(real)).toMatchObject({ status, steps });
}

test.each(Object.entries(ANSWER_CASES))('%s', async (_, { workflow, replies }) => {
  const real = await n8n.run(workflow, { replies, tables: {} });
  expect(outcome(await run(workflow, { replies })), real.error?.message).toEqual(outcome(real));
  await expectReplay(workflow, real);
});

let script = [];
let served = 0;
const server = createServer((_, response) => {
  const answer = script[served++] ?? script.at(-1);
  const { $status = 200, body = answer } = answer;
  const isText = typeof body === 'string';
  response.writeHead($status, { 'content-type': isText ? 'text/plain' : 'application/json' });
  response.end(isText ? body : JSON.stringify(body));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => server.close().closeAllConnections());

test.each(requestCases(`http://127.0.0.1:${server.address().port}/`))(
  'a request with %s',
  async (_, { workflow, answers }) => {
    [script, served] = [answers, 0];
    const real = await n8n.run(workflow, { tables: {} });
    const offline = await run(workflow, { answers: { Get: answers } });
    expect([outcome(offline), offline.sent.length], real.error?.message).toEqual([outcome(real), served]);
    await expectReplay(workflow, real);
  },
);

test.each(failureCases(`http://127.0.0.1:${server.address().port}/`))(
  'the error of a request with %s',
  async (_, { workflow, answers }) => {
    [script, served] = [answers, 0];
    const real = await n8n.run(workflow, { tables: {} });
    const offline = await run(workflow, { answers: { Get: answers } });
    expect([real.status, offline.route.slice(-2)], real.error?.message).toMatchObject([
      'success',
      real.route.slice(-2),
    ]);
  },
);

test('a form resumes a run with its answer in place of all items', async () => {
  const workflow = flow({
    Link: set({ url: '={{ $execution.resumeFormUrl }}' }),
    Ask: node(
      'wait',
      { resume: 'form', formTitle: 'Ask', formFields: { values: [{ fieldLabel: 'Note' }] } },
      { webhookId: 'ask' },
    ),
    Use: set({ note: '={{ $json.Note }}', fields: '={{ Object.keys($json).join() }}' }),
    BACK,
  });
  const paused = await n8n.run(workflow, { tables: {} });
  const body = new FormData();
  body.set('field-0', 'Hello');
  await fetch(paused.route[1].outputs[0][0].url, { method: 'POST', body });
  const real = await n8n.outcomeOf(paused.execution.id, { through: ['waiting'], seconds: 20 });
  const ending = (result) => outcome(result).steps.slice(-2);
  expect((await run(workflow)).status).toBe(paused.status);
  expect(ending(await run(workflow, { answers: { Ask: [{ Note: 'Hello' }] } }))).toEqual(ending(real));
  expect(ending(await run(workflow, { replay: real.execution }))).toEqual(ending(real));
});
