// What a warning says will happen does happen in real n8n, and stops once its advice is followed.
import { describe, expect, test, vi } from 'vitest';
import { chain, code, codeForEach, conditions, model, node, set, when } from '../run/support/nodes.ts';
import { called, n8n, requests, tried, url } from './support/linted.ts';

const Known = when(['={{ $json.id }}', 'string.startsWith', 'A']);
const A = set({ a: 'one' });
const B = set({ b: 'two' });

describe('where routes meet', () => {
  const reading = (source) => ({ A, B, Last: set({ value: `={{ ${source} }}` }) });
  const PARALLEL = ['Item > A > Last', 'Item > B > Last'];

  test.each([
    ['$json.a', true, ['one', null]],
    ["$('Item').item.json.id", false, ['A-1', 'A-1']],
  ])('a read of %s', async (source, expected, values) => {
    const { isReported, last } = await tried('unknown-field', reading(source), PARALLEL);
    expect([isReported, last.map(({ value }) => value)]).toEqual([expected, values]);
  });

  const append = node('merge');
  const combine = node('merge', { mode: 'combine', combineBy: 'combineByPosition' });
  const choose = node('merge', { mode: 'chooseBranch' });
  const MERGED = ['Item > A > Join > Last', 'Item > B > 1:Join'];
  const ONE_INPUT = ['Item > Known > B > Join > Last', 'Known:1 > A > Join', 'Item > 1:Join'];

  test.each([
    ['without a Merge', {}, PARALLEL, true],
    ['after a Merge that combines them', { Join: combine }, MERGED, false],
    ['after a Merge that appends them', { Join: append }, MERGED, true],
    ['after a Merge that chooses its route', { Join: choose }, MERGED, false],
    [
      'after a Merge that chooses the other',
      { Join: choose },
      ['Item > B > Join > Last', 'Item > A > 1:Join'],
      true,
    ],
    ['after a Merge that has both at one input', { Join: combine, Known }, ONE_INPUT, true],
  ])('.item of a node on one of them, %s', async (_, more, routes, fails) => {
    const nodes = { ...reading("$('A').item.json.a"), ...more };
    const { isReported, error, last } = await tried('missing-node-reference', nodes, routes);
    expect([isReported, error?.node === 'Last' || last.some(({ value }) => value === null)]).toEqual([
      fails,
      fails,
    ]);
  });

  test('.first() of a trigger that did not start the run', async () => {
    const nodes = {
      Other: 'executeWorkflowTrigger',
      Last: set({ value: "={{ $('Other').first().json.id }}" }),
    };
    const { error } = await tried('missing-node-reference', nodes, ['Item > Last', 'Other > Last']);
    expect(error?.node).toBe('Last');
  });
});

describe.each(['v1', 'v0'])(
  'a Merge of the two outputs of an If, in execution order %s',
  (executionOrder) => {
    test.each([
      [3.2, { mode: 'combine', combineBy: 'combineByPosition' }],
      [3.2, { mode: 'combine', combineBy: 'combineByPosition', options: { includeUnpaired: true } }],
      [3.2, { mode: 'combine', combineBy: 'combineAll' }],
      [3.2, { mode: 'combine', fieldsToMatchString: 'id', joinMode: 'enrichInput1' }],
      [3.2, { mode: 'chooseBranch' }],
      [3.2, { mode: 'append' }],
      [2.1, { mode: 'combine', combinationMode: 'mergeByPosition' }],
      [2.1, { mode: 'combine', combinationMode: 'multiplex' }],
      [2.1, { mode: 'chooseBranch' }],
    ])('version %s with %j', async (typeVersion, parameters) => {
      const nodes = { Known, Join: node('merge', parameters, { typeVersion }), Last: 'noOp' };
      const routes = ['Item > Known > Join > Last', 'Known:1 > 1:Join'];
      const { isReported, last, status } = await tried('dropped-item', nodes, routes, {
        rest: { settings: { executionOrder } },
      });
      expect([status, isReported]).toEqual(['success', last.length === 0]);
    });
  },
);

test.each([
  [{ mode: 'chooseBranch' }, true, 0],
  [{ mode: 'combine', fieldsToMatchString: 'id' }, true, 0],
  [{ mode: 'append' }, false, 1],
])('a Merge of two triggers with %j', async (parameters, expected, count) => {
  const nodes = { Hook: 'webhook', Join: node('merge', parameters), Last: 'noOp' };
  const { isReported, last } = await tried('dropped-item', nodes, ['Item > Join > Last', 'Hook > 1:Join']);
  expect([isReported, last.length]).toEqual([expected, count]);
});

test.each([
  ['runs once', code('return { n: $json.n };'), true, [{ n: 1 }]],
  ['runs for each item', codeForEach('return { n: $json.n };'), false, [{ n: 1 }, { n: 2 }]],
])('code that %s after a list', async (_, Last, expected, items) => {
  const nodes = {
    List: set({ 'n:array': '={{ [1, 2] }}' }),
    Split: node('splitOut', { fieldToSplitOut: 'n' }),
    Last,
  };
  const { isReported, last } = await tried('dropped-item', nodes, ['Item > List > Split > Last']);
  expect([isReported, last]).toEqual([expected, items]);
});

describe('a webhook', () => {
  const POST = { httpMethod: 'POST' };
  const answer = (responseBody) => node('respondToWebhook', { respondWith: 'text', responseBody });

  test.each([
    ['an open branch', [], true, ''],
    ['a response on each branch', ['Done:1 > No'], false, 'no'],
  ])('with %s', async (_, more, expected, text) => {
    const nodes = {
      Ask: node('httpRequest', { url }),
      Done: when(['={{ $json.ok }}', 'boolean.false']),
      Yes: answer('yes'),
      No: answer('no'),
    };
    const hook = { ...POST, responseMode: 'responseNode' };
    const outcome = await called('dropped-item', hook, nodes, ['Hook > Ask > Done > Yes', ...more], [{}]);
    expect(outcome).toMatchObject({ isReported: expected, answers: [[200, text]] });
  });

  test('with an open error output', async () => {
    const Ask = node('httpRequest', { url: `${url}broken` }, { onError: 'continueErrorOutput' });
    const hook = { ...POST, responseMode: 'responseNode' };
    const outcome = await called(
      'dropped-item',
      hook,
      { Ask, Yes: answer('yes') },
      ['Hook > Ask > Yes'],
      [{}],
    );
    expect(outcome).toMatchObject({ isReported: true, answers: [[200, '']] });
  });

  test.each([
    [{}, true, 404],
    [POST, false, 200],
  ])('with %j whose body is read', async (hook, expected, status) => {
    const nodes = { Last: set({ id: '={{ $json.body.id }}' }) };
    const { isReported, answers } = await called('unknown-field', hook, nodes, ['Hook > Last'], [{ id: 1 }]);
    expect([isReported, answers[0][0]]).toEqual([expected, status]);
  });

  test.each([
    ['chat', true],
    ['={{ $json.body.user }}', false],
  ])('whose agent has a memory with the key %s', async (sessionKey, isShared) => {
    const nodes = {
      Model: model(),
      Memory: node('memoryBufferWindow', { sessionIdType: 'customKey', sessionKey }),
      Ask: node('agent', { promptType: 'define', text: '={{ $json.body.text }}' }),
    };
    n8n.model.play(['Noted', 'Hello']);
    const { id, isReported } = await called(
      'exposed-agent',
      { ...POST, responseMode: 'lastNode' },
      nodes,
      ['Hook > Ask', 'Model > Ask', 'Memory > Ask'],
      [
        { user: 'ann', text: 'My locker is 41' },
        { user: 'bob', text: 'Hi' },
      ],
    );
    const shown = await vi.waitFor(async () => {
      const { data } = await n8n.api('GET', `/executions?workflowId=${id}&includeData=true&status=success`);
      expect(data).toHaveLength(2);
      return JSON.stringify(data[0].data.resultData.runData.Model);
    }, 20_000);
    expect([isReported, shown.includes('locker')]).toEqual([isShared, isShared]);
  });
});

test.each([
  ['unknown-field', {}, 'No session ID found'],
  ['invalid-parameter', { sessionIdType: 'customKey' }, 'Key parameter is empty'],
  ['unknown-field', { sessionIdType: 'customKey', sessionKey: '={{ $json.id }}' }, undefined],
])('%s of a memory with %j', async (rule, parameters, message) => {
  const nodes = {
    Model: model(),
    Memory: node('memoryBufferWindow', parameters),
    Ask: node('agent', { promptType: 'define', text: '={{ $json.id }}' }),
  };
  const routes = ['Item > Ask', 'Model > Ask', 'Memory > Ask'];
  const { isReported, status, execution } = await tried(rule, nodes, routes, { replies: ['Hello'] });
  expect([isReported, status]).toEqual([!!message, message ? 'error' : 'success']);
  expect(JSON.stringify(execution)).toContain(message ?? 'Hello');
});

test.each([
  [1.3, {}],
  [1.3, { schemaType: 'manual' }],
  [1.1, {}],
  [1.3, { jsonSchemaExample: '{ "kind": "a" }' }],
])('a parser of version %s with %j', async (typeVersion, parameters) => {
  const nodes = {
    Model: model(),
    Parser: node('outputParserStructured', parameters, { typeVersion }),
    Ask: chain('={{ $json.id }}', {}, { hasOutputParser: true }),
  };
  const routes = ['Item > Ask', 'Model > Ask', 'Parser > Ask'];
  const { isReported, prompts } = await tried('invalid-parameter', nodes, routes, { replies: ['{}'] });
  const isExample = !parameters.jsonSchemaExample;
  expect([isReported, prompts[0].includes('cities')]).toEqual([isExample, isExample]);
});

describe('a request', () => {
  const sending = (parameters) => ({ Last: node('httpRequest', { url, ...parameters }) });

  test.each([
    ['={ "order": {{ $json.order }} }', true, undefined],
    ['={ "order": "{{ $json.order }}" }', true, '{"order":"[object Object]"}'],
    ['={ "order": {{ JSON.stringify($json.order) }} }', false, '{"order":{"total":5}}'],
  ])('with the JSON %s', async (jsonBody, expected, body) => {
    const nodes = sending({ method: 'POST', sendBody: true, specifyBody: 'json', jsonBody });
    const { isReported } = await tried('unknown-field', nodes, ['Item > Last']);
    expect([isReported, requests[0]?.body]).toEqual([expected, body]);
  });

  test.each([' page', 'page ', 'page'])('with the query parameter %j', async (name) => {
    const nodes = sending({ sendQuery: true, queryParameters: { parameters: [{ name, value: '2' }] } });
    const { isReported } = await tried('invalid-parameter', nodes, ['Item > Last']);
    expect(isReported).toBe(requests[0].url !== '/?page=2');
  });

  test.each([' x-page', 'x-page ', 'x page', 'x-page'])('with the header %j', async (name) => {
    const nodes = sending({ sendHeaders: true, headerParameters: { parameters: [{ name, value: '2' }] } });
    const { isReported } = await tried('invalid-parameter', nodes, ['Item > Last']);
    expect(isReported).toBe(requests[0]?.headers['x-page'] !== '2');
  });

  const NEXT_PAGE = { parameters: { parameters: [{ name: 'page', value: '={{ $pageCount }}' }] } };
  test.each([
    {},
    { parameters: { parameters: [{}] } },
    { parameters: { parameters: [{ name: 'page' }] } },
    { paginationMode: 'responseContainsNextURL' },
    { paginationMode: 'responseContainsNextURL', nextURL: `=${url}{{ $pageCount }}` },
    { ...NEXT_PAGE, paginationCompleteWhen: 'other' },
    { ...NEXT_PAGE, paginationCompleteWhen: 'other', completeExpression: '={{ $pageCount > 5 }}' },
    NEXT_PAGE,
  ])('with the pagination %j', async (settings) => {
    const pagination = { pagination: { limitPagesFetched: true, maxRequests: 2, ...settings } };
    const { isReported } = await tried('invalid-parameter', sending({ options: { pagination } }), [
      'Item > Last',
    ]);
    expect(isReported).toBe(new Set(requests.map((request) => request.url)).size < 2);
  });
});

const BLANK = ['', 'string.equals', ''];
const IS_B = ['={{ $json.id }}', 'string.equals', 'B'];

test.each([
  ['an If without conditions', node('if')],
  ['an If of version 1 without conditions', node('if', {}, { typeVersion: 1 })],
  ['a Filter with an empty list', node('filter', { conditions: conditions([]) })],
  ['a Filter with an empty condition', node('filter', { conditions: conditions([BLANK]) })],
  [
    'an empty condition or another',
    node('if', { conditions: conditions([IS_B, BLANK], { combinator: 'or' }) }),
  ],
  ['an empty condition and another', node('if', { conditions: conditions([IS_B, BLANK]) })],
  [
    'a Switch with an empty rule',
    node('switch', { rules: { values: [{ conditions: conditions([BLANK]) }] } }),
  ],
])('%s is reported if it lets through what it should not', async (_, Test) => {
  const { isReported, last } = await tried('invalid-parameter', { Test, Last: 'noOp' }, [
    'Item > Test > Last',
  ]);
  expect(isReported).toBe(last.length > 0);
});

test.each([
  ['stopWorkflow', false],
  ['continueRegularOutput', true],
])('a backup that fails with On Error at %s', async (onError, deletes) => {
  const nodes = {
    Backup: node('httpRequest', { method: 'PUT', url: `${url}broken` }, { onError }),
    Last: node('httpRequest', { method: 'DELETE', url: `=${url}{{ $('Item').item.json.id }}` }),
  };
  const { isReported } = await tried('swallowed-error', nodes, ['Item > Backup > Last']);
  expect([isReported, requests.some(({ method }) => method === 'DELETE')]).toEqual([deletes, deletes]);
});

test('version 1 of Respond to Webhook lets a run without a webhook go on', async () => {
  const nodes = { Answer: node('respondToWebhook', {}, { typeVersion: 1 }), Last: 'noOp' };
  const { isReported, last } = await tried('response-mode', nodes, ['Item > Answer > Last']);
  expect([isReported, last.length]).toEqual([true, 1]);
});
