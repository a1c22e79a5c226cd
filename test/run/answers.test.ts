import { describe, expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { asking, called, requestCases } from './support/answer-cases.ts';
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

describe('a missing answer', () => {
  const ending = async (after, Tell = slack()) => run(flow({ Tell, ...after }, ONE));

  test("comes with an entry that has the fields of n8n's schema, and that can be pasted", async () => {
    const after = { Use: set({ to: '={{ $json.channel }}' }) };
    const { unsupported } = await ending(after);
    expect(unsupported).toMatchObject({ node: 'Tell', entry: { Tell: [{ channel: '', ok: false }] } });
    const pasted = await run(flow({ Tell: slack(), ...after }, ONE), { answers: unsupported.entry });
    expect(last(pasted)).toEqual([[{ to: '' }]]);
  });

  test.each([
    ['nothing follows', 'success', {}],
    ['only earlier nodes are read', 'success', { Pass: node('noOp'), BACK }],
    ['it is read past a node that passes it on', 'unsupported', { Pass: node('noOp'), Again: slack() }],
    ['it is read by name', 'unsupported', { BACK, Use: set({ a: "={{ $('Tell').item.json.ok }}" }) }],
    ['a name is worked out', 'unsupported', { BACK, Use: set({ a: "={{ $('Te' + $json.x).item }}" }) }],
    ['its fields are kept', 'unsupported', { Keep: set({}, { includeOtherFields: true }) }],
    [
      'its items are counted',
      'unsupported',
      { BACK },
      node('slack', { resource: 'user', operation: 'getAll' }),
    ],
    ['a community node is read', 'unsupported', { Again: slack() }, node('n8n-nodes-other.thing')],
    ['Python is read', 'unsupported', { Again: slack() }, node('code', { language: 'pythonNative' })],
  ])('where %s is %s', async (_, status, after, Tell) => {
    expect((await ending(after, Tell)).status).toBe(status);
  });
});

test('a query has its braces filled in, and pages have their parameters', async () => {
  const Query = node('postgres', { operation: 'executeQuery', query: 'select {{ $json.n }}' });
  const [, paged] = requestCases('https://example.com/').find(
    ([name]) => name === 'pages until one is empty',
  );
  expect((await run(flow({ Query }, ONE))).sent[0].parameters.query).toBe('select 1');
  const { sent } = await run(paged.workflow, { answers: { Get: paged.answers } });
  expect(sent.map(({ parameters }) => parameters.queryParameters.parameters[0].value)).toEqual([1, 2, 3]);
});

describe('an agent', () => {
  const Ask = node('agent', {
    promptType: 'define',
    text: '={{ $json.text }}',
    options: { systemMessage: 'Help' },
  });
  const Mail = node('gmailTool', {
    sendTo: "={{ $fromAI('to', 'Who gets it') }}",
    subject: "={{ $('Start').first().json.text }}",
  });
  const replies = [{ tool: 'Mail', input: { to: 'a@example.com' } }, 'Done'];

  test('offers its tools, and a call of one is sent with $fromAI filled in', async () => {
    const { sent, calls } = await run(asking(Ask, [], { Mail }).workflow, {
      replies,
      answers: { Mail: [{ id: 'm' }] },
    });
    expect(sent).toMatchObject([{ node: 'Mail', parameters: { sendTo: 'a@example.com', subject: 'Alpha' } }]);
    expect(calls[1]).toMatchObject({
      tools: [
        {
          name: 'Mail',
          parameters: { required: ['to'], properties: { to: { description: 'Who gets it' } } },
        },
      ],
      toolUses: [{ tool: 'Mail', result: '[{"id":"m"}]' }],
    });
  });

  test("needs a tool's answer only if a function makes the replies", async () => {
    const { workflow } = asking(Ask, [], { Mail });
    expect((await run(workflow, { replies })).status).toBe('success');
    expect((await run(workflow, { replies: ({ index }) => replies[index] })).unsupported.node).toBe('Mail');
  });

  test.each([
    [{ Review: [{ data: { approved: true } }] }, 'success', ['Review', 'Mail']],
    [{ Review: [{ data: { approved: false } }] }, 'success', ['Review']],
    [{}, 'waiting', ['Review']],
  ])('with the review %j ends as %s', async (answers, status, nodes) => {
    const Review = node('slackHitlTool', { message: '=May {{ $tool.name }} run?' });
    const result = await run(
      asking(Ask, [], { Mail, Review }, { ...ONE, routes: ['Mail > Review'] }).workflow,
      { replies, answers },
    );
    expect([result.status, result.sent.map((call) => call.node)]).toEqual([status, nodes]);
    expect(result.sent[0].parameters.message).toBe('May Mail run?');
  });

  test('remembers earlier items of a session', async () => {
    const Memory = node('memoryBufferWindow', {
      sessionIdType: 'customKey',
      sessionKey: '={{ $json.flag }}!',
    });
    const { calls } = await run(asking(Ask, [], { Memory }, {}).workflow, { replies: ['Hi'] });
    expect(calls.map(({ messages }) => messages.map(({ text }) => text))).toEqual([
      ['Help'],
      ['Help'],
      ['Help', 'Alpha', 'Hi'],
    ]);
  });

  test('calls a workflow as a tool', async () => {
    const workflowInputs = {
      value: { n: "={{ $fromAI('n', '', 'number') }}" },
      schema: [{ id: 'n', displayName: 'n' }],
    };
    const Double = node('toolWorkflow', {
      workflowId: { __rl: true, mode: 'id', value: 'w' },
      workflowInputs,
    });
    const workflows = [{ ...called({ Twice: set({ 'n:number': '={{ $json.n * 2 }}' }) }), id: 'w' }];
    const { calls } = await run(asking(Ask, [], { Double }).workflow, {
      replies: [{ tool: 'Double', input: { n: 4 } }, 'Done'],
      workflows,
    });
    expect(calls[1].toolUses[0].result).toBe('[{"n":8}]');
  });
});

test.each([
  ['googleGemini', { content: { parts: [{ text: 'Hi' }] } }],
  ['anthropic', { content: [{ type: 'text', text: 'Hi' }] }],
  ['ollama', { content: 'Hi' }],
])('%s gives a reply its own shape', async (type, json) => {
  const Ask = node(type, {
    modelId: { __rl: true, mode: 'id', value: 'm' },
    messages: { values: [{ content: '={{ $json.text }}' }] },
  });
  const result = await run(flow({ Ask }, ONE), { replies: ['Hi'] });
  expect([last(result), result.calls[0].prompt]).toMatchObject([[[json]], 'Alpha']);
});

describe('a sub-workflow', () => {
  const Call = node('executeWorkflow', { workflowId: { __rl: true, mode: 'id', value: 'w' } });
  const other = { ...called({ Tell: slack() }), id: 'w' };

  test('runs if it is given, and is answered if not', async () => {
    const given = await run(flow({ Call }, ONE), { workflows: [other], answers: { Tell: [{ ok: true }] } });
    expect(given.route[1]).toMatchObject({
      outputs: [[{ ok: true }]],
      subRoutes: [[{ node: 'Start' }, { node: 'Tell' }]],
    });
    expect(last(await run(flow({ Call }), { answers: { '*': [{ a: 1 }] } }))).toEqual([[{ a: 1 }]]);
  });

  test('needs an answer for its last node', async () => {
    expect((await run(flow({ Call }), { workflows: [other] })).unsupported.node).toBe('Tell');
  });

  test('that calls itself without end hits a limit', async () => {
    const { error } = await run(flow({ Call }, ONE), { workflows: [{ ...called({ Call }), id: 'w' }] });
    expect(error).toMatchObject({ kind: 'limit', limit: 'stack' });
  });
});

test('a webhook gets the response, from the trigger that is chosen', async () => {
  const Respond = node('respondToWebhook', {
    respondWith: 'json',
    responseBody: '={"id": {{ $json.body.id }}}',
    options: { responseCode: 201 },
  });
  const workflow = flow(
    { Hook: node('webhook'), Respond },
    { routes: ['Start > Respond', 'Hook > Respond'] },
  );
  const respond = (id) => run(workflow, { start: 'Hook', input: [{ body: { id } }] });
  expect((await respond(7)).response).toEqual({ status: 201, headers: {}, body: { id: 7 } });
  expect((await respond('seven')).error.message).toContain('not valid JSON');
});

test.each([
  [node('wait', { amount: 2, unit: 'days' }), { $timeout: true }, 7, 3],
  [
    node('wait', { resume: 'webhook', limitWaitTime: true, resumeAmount: 1, resumeUnit: 'days' }),
    { $timeout: true },
    6,
    3,
  ],
  [node('slack', { operation: 'sendAndWait' }), { data: { approved: true } }, 5, 1],
  [node('slack', { operation: 'sendAndWait' }), { $timeout: true }, undefined, 3],
])('a wait goes on with an answer or a time-out: %#', async (Wait, answer, day, count) => {
  const workflow = flow({ Wait, Day: set({ 'day:number': '={{ $now.day }}' }) });
  const [items] = last(await run(workflow, { now: '2026-01-05T12:00', answers: { Wait: [answer] } }));
  expect([items[0].day, items.length]).toEqual([day, count]);
  expect((await run(workflow)).status).toBe('waiting');
});
