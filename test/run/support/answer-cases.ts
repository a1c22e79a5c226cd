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
const Store = node('vectorStoreInMemory', { mode: 'retrieve-as-tool', toolDescription: 'Manuals' });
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

const fields = (properties, more = {}) => ({ type: 'object', properties, ...more });
const text = (format) => ({ type: 'string', format });
const [WITH_A, WITH_B] = [
  fields({ a: { type: 'number' } }, { required: ['a'] }),
  fields({ b: { type: 'string', default: 'b' } }),
];

/** Each schema, with values that it is tried on. */
const SCHEMAS = {
  allOf: [{ allOf: [WITH_A, WITH_B] }, { a: 1, x: 2 }, { b: 'x' }],
  'allOf in an object': [{ ...WITH_B, allOf: [{ ...WITH_A, type: undefined }] }, { a: 1, x: 2 }, { a: 'x' }],
  oneOf: [{ oneOf: [WITH_A, WITH_B] }, { a: 1 }, { x: 1 }, 4],
  anyOf: [{ anyOf: [WITH_A, { type: 'null' }] }, { a: 1, x: 2 }, null, 4],
  not: [{ not: { type: 'string' } }, 'a', 1],
  $ref: [fields({ a: { $ref: '#/$defs/a' } }, { required: ['a'], $defs: { a: WITH_A } }), { a: 'x' }, {}],
  'no listed field': [fields({}), { a: 1 }],
  'no list of fields': [{ type: 'object', required: ['b'] }, { a: 1 }],
  'a field that says it is required': [fields({ a: { type: 'number', required: true } }), {}, { a: 1 }],
  'several types': [{ type: ['string', 'null'], minLength: 2 }, null, 'a', 'ab'],
  'a tuple': [{ type: 'array', items: [{ type: 'string' }, { type: 'number' }] }, ['a', 1], ['a'], [1, 1]],
  'open bounds': [{ type: 'number', exclusiveMinimum: 0, maximum: 1, exclusiveMaximum: true }, 0, 0.5, 1],
  multipleOf: [{ type: 'number', multipleOf: 0.1 }, 0.3, 0.35],
  email: [text('email'), 'a@example.com', 'a@b'],
  date: [text('date'), '2024-02-29', '2023-02-29'],
  'date-time': [text('date-time'), '2024-03-04T09:30:00+01:00', '2024-03-04T09:30:00'],
  uri: [text('uri'), 'https://example.com', 'example.com'],
  'an unknown format': [text('hostname'), 'not a host'],
};

const schemaCases = Object.entries(SCHEMAS).map(([name, [schema, ...values]]) => [
  `a schema with ${name}`,
  asking(
    node('chainLlm', { ...ASKED, hasOutputParser: true, ...one }, CONTINUE),
    values.map((output) => JSON.stringify({ output })),
    { P: parser(1.3, { schemaType: 'manual', inputSchema: JSON.stringify(schema) }) },
    { items: values.map((_, text) => ({ text })) },
  ),
]);

export const ANSWER_CASES = {
  ...Object.fromEntries(schemaCases),
  'the OpenAI Functions Agent': asking(agent(1.6, { agent: 'openAiFunctionsAgent' }), [stock, 'Four'], {
    Stock,
  }),
  ...Object.fromEntries(
    [1.6, 1.9, 2.2, 3.1].flatMap((version) =>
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
        'searches a vector store without a query': asking(
          agent(version),
          [{ tool: 'Store', input: { query: 'lamp' } }, 'Sorry'],
          { Store, Embed: node('embeddingsOpenAi') },
          { ...ONE, routes: ['Embed > Store', 'Store > Ask'] },
        ),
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

const READ =
  "={{ ['message', 'name', 'code', 'status', 'statusCode', 'error'].map((key) => $json.error[key]).concat($json.error.response?.status, $json.details).toJsonString() }}";
const refused = { $status: 422, body: { message: 'No such plan' } };

/** Each has the node's version and parameters, and the response. */
const FAILURES = {
  'a JSON body': [4.2, {}, missing],
  'a text': [4.2, {}, { $status: 503, body: 'down' }],
  'a rate limit': [4.2, {}, { $status: 429, body: 'slow' }],
  'the JSON format': [4.2, { options: response({ responseFormat: 'json' }) }, refused],
  pages: [4.2, { options: paging(byPage) }, missing],
  'version 2': [2, {}, missing],
  details: [4.5, {}, refused],
  'details in the JSON format': [4.5, { options: response({ responseFormat: 'json' }) }, refused],
};

/** The last two nodes show what an expression and Code get to see of the error. */
export const failureCases = (url) =>
  Object.entries(FAILURES).map(([name, [typeVersion, parameters, answer]]) => {
    const nodes = {
      Get: node('httpRequest', { url, ...parameters }, { typeVersion, ...ERROR_OUTPUT }),
      Read: set({ seen: READ }),
      Code: code(
        'const { stack, response, ...seen } = $("Get").first(1).json.error; return { seen, has: [!!stack, !!response] };',
      ),
    };
    const workflow = flow(nodes, { ...ONE, routes: ['Start > Get', 'Get:1 > Read > Code'] });
    return [name, { workflow, answers: [answer] }];
  });
