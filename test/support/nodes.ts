/** Short ways to write the nodes of a sketch. */

export const editFields = (fields, parameters = {}) => ({
  type: 'set',
  parameters: {
    assignments: {
      assignments: Object.entries(fields).map(([name, value]) => ({ name, value, type: typeof value })),
    },
    ...parameters,
  },
});

export const code = (jsCode, parameters = {}) => ({ type: 'code', parameters: { jsCode, ...parameters } });

export const python = (pythonCode: string) => ({
  type: 'code',
  parameters: { language: 'pythonNative', pythonCode },
});

export const chain = (text = '=Classify: {{ $json.body }}', parameters = {}) => ({
  type: 'chainLlm',
  parameters: { promptType: 'define', text, ...parameters },
});

/** A chain with settings of the node, such as Retry On Fail. */
export const chainWith = (settings: object, parameters = {}) => ({
  ...chain(undefined, parameters),
  ...settings,
});

export const agent = (text = '=Help with: {{ $json.body }}') => ({ ...chain(text), type: 'agent' });

const TYPES = { true: 'boolean', false: 'boolean', gt: 'number', gte: 'number', lt: 'number', lte: 'number' };

export const condition = (leftValue: string, operation = 'true', rightValue: string | number = '') => ({
  leftValue,
  rightValue,
  operator: { type: TYPES[operation] ?? typeof rightValue, operation },
});

export const ifNode = (conditions, combinator = 'and') => ({
  type: 'if',
  parameters: { conditions: { combinator, conditions: [conditions].flat() } },
});

export const branch = (...args: Parameters<typeof condition>) => ifNode(condition(...args));

export const batches = (reset, typeVersion = 3) => ({
  type: 'splitInBatches',
  typeVersion,
  parameters: { options: { reset } },
});

export const runsWorkflow = (value, type = 'executeWorkflow') => ({
  type,
  parameters: { workflowId: { __rl: true, mode: 'id', value } },
});

export const insertRow = (value: Record<string, string>, table = 'Orders') => ({
  type: 'dataTable',
  parameters: {
    dataTableId: { __rl: true, mode: 'name', value: table },
    columns: { mappingMode: 'defineBelow', value },
  },
});

export const sendMail = (message: string, parameters = {}) => ({
  type: 'gmail',
  parameters: { sendTo: 'desk@example.com', subject: 'News', message, ...parameters },
});

/** A workflow that starts at a webhook and calls the chain `Ask`, unless a route of the test's own leaves `Start`. */
export const afterModel = (nodes, routes: string[]) => ({
  nodes: {
    Start: { type: 'webhook', parameters: { httpMethod: 'POST' } },
    Model: 'lmChatOpenAi',
    Ask: chain(),
    ...nodes,
  },
  routes: [
    'Model > Ask',
    ...(routes.some((route) => route.startsWith('Start')) ? [] : ['Start > Ask']),
    ...routes,
  ],
});

/** A Switch with one rule for each of the words. */
export const sortBy = (value: string, words: string[], options = {}) => ({
  type: 'switch',
  parameters: {
    rules: {
      values: words.map((word) => ({ conditions: { conditions: [condition(value, 'equals', word)] } })),
    },
    options,
  },
});

export const post = (url: string, value: string, method = 'POST') => ({
  type: 'httpRequest',
  parameters: { method, url, sendBody: true, bodyParameters: { parameters: [{ name: 'text', value }] } },
});

/** A validator in the lesson's manner, which puts its verdict in `valid`. */
export const checkKind = code(`try {
  const record = JSON.parse($json.text);
  if (!['a', 'b'].includes(record.kind)) throw new Error('kind');
  return { ...$json, valid: true, record };
} catch { return { ...$json, valid: false, record: null }; }`);
