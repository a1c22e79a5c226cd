// Workflows with model nodes, requests, sub-workflows and the legacy order. test/n8n/answers.test.ts holds them to n8n.
import { BACK, CONTINUE, code, ERROR_OUTPUT, flow, model, node, ONE, set, when } from './nodes.ts';

const ASKED = { promptType: 'define', text: '=Item {{ $json.text }}' };
const agent = (typeVersion, parameters = {}, settings = {}) =>
  node('agent', { ...ASKED, ...parameters }, { typeVersion, ...settings });

/** `Ask` with its sub-nodes, and then the nodes of `after`. */
export function asking(Ask, replies, attached = {}, { after = {}, routes = [], ...rest } = ONE) {
  const parts = Ask.type.startsWith('@') ? attached : { Model: model(), ...attached };
  const all = [['Start', 'Ask', ...Object.keys(after)].join(' > '), ...routes];
  const direct = Object.keys(parts).filter(
    (name) => name === 'Model' || !routes.some((route) => route.startsWith(`${name} >`)),
  );
  const isChain = Ask.type === 'chainLlm';
  const wires = direct.filter((name) => !(isChain && name === 'Model')).map((name) => `${name} > Ask`);
  return { workflow: flow({ Ask, ...parts, ...after }, { ...rest, routes: [...all, ...wires] }), replies };
}

const Stock = node('toolCode', {
  description: 'Counts',
  jsCode: 'return `4 of ${query} for ${$json.text}`;',
});
const Broken = node('toolCode', { description: 'Fails', jsCode: 'throw new Error("no");' });
const stock = { tool: 'Stock', input: { input: 'lamp' } };
const EXAMPLE = '{ "team": "a", "tags": [{ "n": 1 }] }';
const parser = (typeVersion, parameters = {}) =>
  node('outputParserStructured', { jsonSchemaExample: EXAMPLE, ...parameters }, { typeVersion });
const parsing = (settings = CONTINUE) => node('chainLlm', { ...ASKED, hasOutputParser: true }, settings);
const GOOD = { output: { team: 'b', tags: [{ n: 2, more: 1 }], extra: true } };
const SCHEMA = JSON.stringify({
  type: 'object',
  properties: {
    n: { type: 'integer', maximum: 5 },
    kind: { enum: ['a', 'b'] },
    note: { type: 'string', default: 'none' },
  },
  required: ['n'],
});
const manual = parser(1.3, { schemaType: 'manual', inputSchema: SCHEMA });
const one = { batching: { batchSize: 1 } };
const categories = { categories: ['bug', 'idea'].map((category) => ({ category, description: category })) };
const MODEL_ID = { __rl: true, mode: 'id', value: 'gpt-4.1-mini' };
const messages = { values: [{ content: '={{ $json.text }}' }] };

export const called = (nodes, trigger = { inputSource: 'passthrough' }) => {
  const Start = node('executeWorkflowTrigger', trigger, { typeVersion: 1.1 });
  const routes = [['Start', ...Object.keys(nodes)].join(' > ')];
  const { pinData: _, ...inner } = flow({ Start, ...nodes }, { routes });
  return inner;
};
const call = (inner, parameters = {}, settings = {}) =>
  node(
    'executeWorkflow',
    { source: 'parameter', workflowJson: JSON.stringify(inner), ...parameters },
    settings,
  );
const DOUBLE = called({
  Odd: when(['={{ $json.flag }}', 'boolean.true']),
  Double: set({ 'n:number': '={{ $json.n * 2 }}' }),
});

const legacy = (test) => ({
  workflow: flow(
    { If: when(test), Yes: set({ a: 'yes' }), No: set({ a: 'no' }), Join: node('merge') },
    { executionOrder: 'v0', routes: ['Start > If > Yes > Join', 'If:1 > No > 1:Join'] },
  ),
});

export const ANSWER_CASES = {
  ...Object.fromEntries(
    [1.9, 2.2, 3.1].flatMap((version) =>
      Object.entries({
        'uses a tool': asking(agent(version), [stock, 'Four'], { Stock }, { ...ONE, after: { BACK } }),
        'outlives a tool that fails': asking(agent(version), [{ ...stock, tool: 'Broken' }, 'Sorry'], {
          Broken,
        }),
        'runs out of rounds': asking(agent(version, { options: { maxIterations: 2 } }), [stock], { Stock }),
        'hands over its result': asking(
          agent(version, { hasOutputParser: true }),
          [{ tool: 'format_final_json_response', input: GOOD }],
          { P: parser(1.3) },
        ),
        'writes its result': asking(
          agent(version, { hasOutputParser: true }),
          [JSON.stringify(GOOD.output)],
          { P: parser(1.3) },
        ),
        'has a model that fails': asking(agent(version, {}, ERROR_OUTPUT), [{ status: 401 }]),
        'names an unknown tool': asking(agent(version), [{ ...stock, tool: 'Other' }, 'Sorry'], { Stock }),
        'passes a wrong input': asking(agent(version), [{ tool: 'Stock', input: { input: 4 } }, 'Sorry'], {
          Stock,
        }),
      }).map(([name, one]) => [`agent ${version} ${name}`, one]),
    ),
  ),
  'a memory without a session': asking(agent(2.2), ['Hi'], { Memory: node('memoryBufferWindow') }),
  'a parser drops unlisted fields': asking(
    parsing(),
    [`Here:\n\`\`\`json\n${JSON.stringify(GOOD)}\n\`\`\``],
    { P: parser(1.3) },
  ),
  'parser 1.2 takes a reply without output': asking(parsing(), ['{"team":"b"}'], { P: parser(1.2) }),
  'parser 1.3 wants every field': asking(parsing(), ['{"output":{"team":"b"}}'], { P: parser(1.3) }),
  'a schema fills in defaults': asking(parsing(), ['{"output":{"n":2,"kind":"a","x":1}}'], { P: manual }),
  'a schema has bounds': asking(parsing(), ['{"output":{"n":6}}'], { P: manual }),
  'a parser mends a reply': asking(
    parsing(),
    ['Prose', JSON.stringify(GOOD)],
    { P: parser(1.3, { autoFix: true }) },
    { ...ONE, routes: ['Model > P'] },
  ),
  'a list parser': asking(parsing(), ['a\n b\n\nc\nd'], { P: node('outputParserItemList') }),
  'an extractor asks again': asking(
    node('informationExtractor', {
      text: 'x',
      attributes: { attributes: [{ name: 'n', type: 'number', description: 'n', required: true }] },
    }),
    ['{"n":"1"}', '```json\n{"n":1,"x":2}\n```'],
  ),
  'a classifier': asking(
    node('textClassifier', {
      inputText: '={{ $json.text }}',
      categories,
      options: { fallback: 'other', ...one },
    }),
    ['{"bug":true,"idea":true,"fallback":false}', '{"bug":false,"idea":false,"fallback":true}'],
    {},
    { after: { BACK } },
  ),
  'a classifier gets prose': asking(node('textClassifier', { inputText: 'x', categories }, CONTINUE), [
    'Prose',
  ]),
  sentiment: asking(
    node('sentimentAnalysis', { inputText: 'x', options: { includeDetailedResults: true } }),
    ['{"sentiment":"Negative","strength":0.5,"confidence":1}'],
  ),
  'OpenAI 1.8 in JSON mode': asking(
    node(
      '@n8n/n8n-nodes-langchain.openAi',
      { modelId: MODEL_ID, messages, jsonOutput: true },
      { typeVersion: 1.8 },
    ),
    [stock, '{"a":1}'],
    { Stock },
  ),
  'OpenAI 2.1': asking(
    node('@n8n/n8n-nodes-langchain.openAi', { modelId: MODEL_ID, responses: messages }, { typeVersion: 2.1 }),
    ['Hello'],
  ),
  'a sub-workflow keeps links': { workflow: flow({ Call: call(DOUBLE), BACK }) },
  'a sub-workflow for each item': { workflow: flow({ Call: call(DOUBLE, { mode: 'each' }), BACK }) },
  'a sub-workflow that fails': {
    workflow: flow({ Call: call(called({ Fail: code('throw new Error("no")') }), {}, CONTINUE) }),
  },
  'a sub-workflow with inputs': {
    workflow: flow({
      Call: call(called({}, { workflowInputs: { values: [{ name: 'n', type: 'number' }, { name: 'x' }] } })),
    }),
  },
  'a response to a webhook': {
    workflow: flow(
      {
        Start: node('webhook', { path: 'hook', responseMode: 'responseNode' }),
        Respond: node('respondToWebhook', {
          respondWith: 'allIncomingItems',
          enableResponseOutput: true,
          options: { responseKey: 'a.b', responseCode: 201 },
        }),
      },
      { routes: ['Start > Respond'] },
    ),
  },
  'a response without a webhook': { workflow: flow({ Respond: node('respondToWebhook') }) },
  'the legacy order joins two branches': legacy(['={{ $json.flag }}', 'boolean.true']),
  'the legacy order starts the false branch': legacy(['={{ $json.n }}', 'number.gt', 0]),
  'the legacy order starts the true branch': legacy(['={{ $json.n }}', 'number.gt', 9]),
};

const response = (options) => ({ response: { response: options } });
const paging = (pagination) => ({ pagination: { pagination } });
const byPage = { parameters: { parameters: [{ name: 'page', value: '={{ $pageCount + 1 }}' }] } };
const missing = { $status: 404, body: { why: 'gone' } };

/** Each has the node's parameters, and the answers that a server gives in turn. */
const REQUESTS: Record<string, [object, unknown[]]> = {
  'a list': [{}, [[{ a: 1 }, { a: 2 }]]],
  'a text': [{}, ['Hello']],
  'JSON as text': [{ options: response({ responseFormat: 'text', outputPropertyName: 'raw' }) }, [{ a: 1 }]],
  'a text as JSON': [{ options: response({ responseFormat: 'json' }) }, ['Hello']],
  'a failure': [{}, [missing]],
  'a failure that is let through': [{ options: response({ neverError: true }) }, [missing]],
  'a broken body': [
    { method: 'POST', sendBody: true, specifyBody: 'json', jsonBody: '={"a": {{ $json.text }}}' },
    [{}],
  ],
  'a broken expression': [
    { sendQuery: true, queryParameters: { parameters: [{ name: 'a', value: '={{ 1 + }}' }] } },
    [{}],
  ],
  'pages until one is empty': [{ options: paging(byPage) }, [[{ a: 1 }], [{ a: 2 }], []]],
  'pages up to a limit': [
    { options: paging({ ...byPage, limitPagesFetched: true, maxRequests: 2 }) },
    [[{ a: 1 }], [{ a: 2 }], [{ a: 3 }]],
  ],
  'pages until a test holds': [
    {
      options: paging({
        ...byPage,
        paginationCompleteWhen: 'other',
        completeExpression: '={{ !$response.body.more }}',
      }),
    },
    [{ more: true }, { more: false }],
  ],
  'pages until a status': [
    {
      options: paging({
        ...byPage,
        paginationCompleteWhen: 'receiveSpecificStatusCodes',
        statusCodesWhenComplete: '404',
      }),
    },
    [{ a: 1 }, missing],
  ],
  'pages that never change': [{ options: paging(byPage) }, [{ a: 1 }]],
};

export const requestCases = (url) =>
  Object.entries(REQUESTS).map(([name, [parameters, answers]]) => [
    name,
    {
      workflow: flow({ Get: node('httpRequest', { url, ...parameters }, { typeVersion: 4.2 }), BACK }, ONE),
      answers,
    },
  ]);
