// Short ways to write the nodes that the runner models, for `fromSketch`.
import { fromSketch } from '../../../src/nodes/sketch.ts';

export const node = (type, parameters = {}, settings = {}) => ({ type, parameters, ...settings });

/** A name such as `count:number` gives the field's type. Without one it is a string. */
export function set(fields, parameters = {}, settings = {}) {
  const assignments = Object.entries(fields).map(([key, value]) => {
    const [name, type = 'string'] = key.split(':');
    return { id: name, name, type, value };
  });
  return node(
    'set',
    { assignments: { assignments }, options: {}, ...parameters },
    { typeVersion: 3.4, ...settings },
  );
}

export const code = (jsCode, settings = {}) => node('code', { jsCode }, settings);
export const codeForEach = (jsCode, settings = {}) =>
  node('code', { mode: 'runOnceForEachItem', jsCode }, settings);

/** Each test is `[left, 'type.operation', right]`. */
export function conditions(tests, { combinator = 'and', ...options } = {}) {
  return {
    combinator,
    options: { caseSensitive: true, leftValue: '', typeValidation: 'strict', version: 2, ...options },
    conditions: tests.map(([leftValue, test, rightValue]) => {
      const [type, operation] = test.split('.');
      const operator = { type, operation, ...(rightValue === undefined && { singleValue: true }) };
      if (type === 'array') operator.rightType = operation.startsWith('length') ? 'number' : 'any';
      return { leftValue, rightValue: rightValue ?? '', operator };
    }),
  };
}

export const when = (test, settings = {}) => node('if', { conditions: conditions([test]) }, settings);

export const chain = (text = '=Item {{ $json.n }}', settings = {}, parameters = {}) =>
  node('chainLlm', { promptType: 'define', text, ...parameters }, settings);

export const model = (options = {}, typeVersion = 1.2) =>
  node(
    'lmChatOpenAi',
    { model: { __rl: true, mode: 'list', value: 'gpt-4.1-mini' }, options },
    { typeVersion },
  );

export const TABLES = { Notes: { columns: { text: 'string', n: 'number', flag: 'boolean', at: 'date' } } };

const SCHEMA = Object.entries(TABLES.Notes.columns).map(([id, type]) => ({
  id,
  displayName: id,
  type: type === 'date' ? 'dateTime' : type,
}));

/** `where` lists conditions as `[column, condition, value]`. */
export function table(operation, { values, where, schema = SCHEMA, ...parameters } = {}, settings = {}) {
  const filters = where?.map(([keyName, condition, keyValue]) => ({ keyName, condition, keyValue }));
  const dataTableId = { __rl: true, mode: 'name', value: 'Notes' };
  const columns = values && { mappingMode: 'defineBelow', value: values, schema };
  return node(
    'dataTable',
    { operation, dataTableId, columns, filters: { conditions: filters }, ...parameters },
    settings,
  );
}

export const insert = (values, settings = {}) => table('insert', { values }, settings);

export const ITEMS = [
  { n: 1, text: 'Alpha', flag: true, list: [1, 2], inner: { a: 1 } },
  { n: 2, text: 'beta', flag: false, list: [], inner: { a: 2, b: [{ c: 1 }, { c: 2 }] } },
  { n: 3, text: '12', flag: true, list: ['x'], inner: null },
];

export const ONE = { items: ITEMS.slice(0, 1) };

/** A node that works only while items keep their links. */
export const BACK = set({ first: "={{ $('Start').item.json.text }}" });

export const CONTINUE = { onError: 'continueRegularOutput' };
export const ERROR_OUTPUT = { onError: 'continueErrorOutput' };
export const RETRY = { retryOnFail: true, waitBetweenTries: 1 };

/** A workflow whose trigger, `Start`, is pinned to `items`. Without `routes`, its nodes follow one another. */
export function flow(nodes, { routes, items = ITEMS, pins = {}, executionOrder = 'v1' } = {}) {
  const line = Object.keys(nodes).filter((name) => nodes[name].type !== 'lmChatOpenAi');
  const chains = line.filter((name) => nodes[name].type === 'chainLlm');
  const models = chains.map((name) => `Model > ${name}`);
  const pinned = Object.entries({ Start: items, ...pins }).map(([name, list]) => [
    name,
    list.map((json) => ({ json })),
  ]);
  return fromSketch({
    nodes: { Start: 'manualTrigger', ...(chains.length > 0 && { Model: model() }), ...nodes },
    routes: [...(routes ?? [['Start', ...line].join(' > ')]), ...models],
    rest: { pinData: Object.fromEntries(pinned), settings: { executionOrder } },
  });
}

/** What must be the same in n8n and offline. Errors are worded differently, and rows have their own ids and times. */
export function essence({ status, modelCalls, rows, route }) {
  const plain = (key, value) => {
    if (/^(?:id|createdAt|updatedAt)(?:_\d)*$/.test(key)) return undefined;
    return key.startsWith('error') && typeof value === 'string' ? 'a message' : value;
  };
  const steps = route.slice(1).map(({ node, outputs }) => {
    const filled = outputs.flatMap((items, output) => (items.length > 0 ? [[output, items]] : []));
    return [node, Object.fromEntries(filled)];
  });
  return JSON.parse(JSON.stringify({ status, modelCalls, rows, steps }, plain));
}
