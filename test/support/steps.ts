/** Short ways to write the nodes that most tests of data flow need. */

export const editFields = (fields: Record<string, string>, parameters = {}) => ({
  type: 'set',
  parameters: {
    assignments: {
      assignments: Object.entries(fields).map(([name, value]) => ({ name, value, type: 'string' })),
    },
    ...parameters,
  },
});

export const code = (jsCode: string) => ({ type: 'code', parameters: { jsCode } });

export const chain = (text = '=Classify: {{ $json.body }}', parameters = {}) => ({
  type: 'chainLlm',
  parameters: { promptType: 'define', text, ...parameters },
});

export const agent = (text = '=Help with: {{ $json.body }}') => ({ ...chain(text), type: 'agent' });

export const condition = (leftValue: string, operation = 'true', rightValue = '') => ({
  leftValue,
  rightValue,
  operator: { type: operation === 'true' || operation === 'false' ? 'boolean' : 'string', operation },
});

export const branch = (...args: Parameters<typeof condition>) => ({
  type: 'if',
  parameters: { conditions: { combinator: 'and', conditions: [condition(...args)] } },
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
  nodes: { Start: 'webhook', Model: 'lmChatOpenAi', Ask: chain(), ...nodes },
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
