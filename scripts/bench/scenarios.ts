import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { stringify } from 'yaml';
import type { JsonObject } from '../../src/common/json.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';
import type { Growth } from './commands.ts';
import type { Inputs } from './inputs.ts';
import { flowlatch, ms, outputOf, printTable, timeSideBySide, type Job } from './measure.ts';
import { timeN8n } from './n8n.ts';

const SCENARIOS = 1000;
const REPLIES = [{ tool: 'Find_Order', input: { order: 'A-1' } }, 'Your order is on its way.'];
const ANSWER = { plan: 'gold', state: 'shipped' };

const ticket = (at: number): JsonObject => ({ id: `T-${at}`, text: `Where is order A-${at}?` });

/** A request, an agent that calls a request as a tool, and a request with its reply. */
function support(url: string): JsonObject {
  const prompt = "=Plan {{ $json.plan }}: {{ $('Ticket').item.json.text }}";
  const body = "={{ JSON.stringify({ id: $('Ticket').item.json.id, reply: $json.output }) }}";
  return fromSketch({
    nodes: {
      Ticket: 'manualTrigger',
      Customer: { type: 'httpRequest', parameters: { url: `=${url}/customers/{{ $json.id }}` } },
      Model: { type: 'lmChatOpenAi', typeVersion: 1.2 },
      'Find Order': {
        type: 'httpRequestTool',
        parameters: { toolDescription: 'Finds an order.', url: `=${url}/orders/{{ $fromAI('order') }}` },
      },
      Agent: { type: 'agent', parameters: { promptType: 'define', text: prompt } },
      Reply: {
        type: 'httpRequest',
        parameters: {
          method: 'POST',
          url: `${url}/replies`,
          sendBody: true,
          specifyBody: 'json',
          jsonBody: body,
        },
      },
    },
    routes: ['Model > Agent', 'Find Order > Agent', 'Ticket > Customer > Agent > Reply'],
    rest: { settings: { executionOrder: 'v1' }, pinData: { Ticket: [{ json: ticket(0) }] } },
  });
}

function testJob(inputs: Inputs, name: string, scenarios: object[]): Job {
  const workflow = inputs.file('support.json', JSON.stringify(support('http://127.0.0.1')));
  const text = stringify({ workflow, scenarios }, { aliasDuplicateObjects: false });
  const job = flowlatch('test', inputs.file(`${name}.yaml`, text));
  const said = outputOf(job);
  if (!said.endsWith(`\n${scenarios.length} passed\n`))
    throw new Error(`the scenarios do not pass:\n${said.slice(0, 2000)}`);
  return job;
}

function ofScenarios(inputs: Inputs, length: number): Job {
  const scenarios = Array.from({ length }, (_, at) => ({
    name: `ticket ${at}`,
    input: ticket(at),
    replies: REPLIES,
    answers: { '*': [ANSWER] },
    expect: { modelCalls: 2, sent: [{ node: 'Reply', parameters: { jsonBody: { id: `T-${at}` } } }] },
  }));
  return testJob(inputs, `${length} scenarios`, scenarios);
}

function ofItems(inputs: Inputs, length: number): Job {
  const input = Array.from({ length }, (_, at) => ticket(at));
  const sent = input.map(({ id }) => ({ node: 'Reply', parameters: { jsonBody: { id } } }));
  return testJob(inputs, `${length} items`, [
    { name: 'all', input, replies: REPLIES.slice(1), answers: { '*': [ANSWER] }, expect: { sent } },
  ]);
}

export function scenarioGrowth(inputs: Inputs): Growth[] {
  return [
    ['test, scenarios', 300, (size) => ofScenarios(inputs, size)],
    ['test, items', 300, (size) => ofItems(inputs, size)],
  ];
}

/** Our time is that of the whole process, with its reading and judging, over the number of scenarios. */
export async function benchScenario(inputs: Inputs): Promise<void> {
  const [whole, alone] = timeSideBySide(3, ofScenarios(inputs, SCENARIOS), ofScenarios(inputs, 1));
  const ours = whole / SCENARIOS;
  const server = createServer((_, response) => {
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(ANSWER));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const workflow = support(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const { fromOutside, ownClock, last } = await timeN8n(workflow, REPLIES).finally(() =>
    server.close().closeAllConnections(),
  );
  if (last.status !== 'success' || last.modelCalls !== 2)
    throw new Error(`n8n did other work: ${last.status}, ${last.error?.message}`);
  const row = (what: string, time: number): string[] => [
    what,
    ms(time),
    ms(ours),
    `1/${Math.round(time / ours)}`,
  ];
  printTable(
    `A scenario with an agent and requests, over ${SCENARIOS} scenarios. A file with one takes ${ms(alone)}`,
    [
      ['n8n, timed', 'n8n', 'flowlatch', 'Ratio'],
      row('From Execute until the result is read', fromOutside),
      row("By the execution's own start and stop", ownClock),
    ],
  );
}
