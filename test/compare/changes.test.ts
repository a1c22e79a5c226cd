import { describe, expect, test } from 'vitest';
import { compare } from '../../src/compare/compare.ts';
import { readExport } from '../../src/export/read.ts';
import { changesOf, nodeChanges } from '../support/compare.ts';
import { exportText } from '../support/lint.ts';
import { code } from '../support/nodes.ts';

const request = (parameters = {}, settings = {}) => ({ type: 'httpRequest', parameters, ...settings });
const fields = (...rows) => ({
  type: 'set',
  parameters: { assignments: { assignments: rows.map(([name, value, id]) => ({ id, name, value })) } },
});
const table = (dataTableId, columns = {}) => ({
  type: 'dataTable',
  parameters: {
    dataTableId: { __rl: true, ...dataTableId },
    columns: { mappingMode: 'defineBelow', ...columns },
  },
});
const testing = (rest = {}) => ({
  type: 'if',
  parameters: { conditions: { conditions: [{ leftValue: '={{ $json.ok }}' }], ...rest } },
});

describe('no change', () => {
  test.each([
    [
      'ids and positions',
      request({}, { id: 'a', position: [0, 0] }),
      request({}, { id: 'b', webhookId: 'c', position: [9, 9] }),
    ],
    ['key order', request({ url: 'u', method: 'PUT' }), request({ method: 'PUT', url: 'u' })],
    [
      'default parameters',
      request(),
      request({ method: 'GET', sendBody: false, options: {}, curlImport: '' }),
    ],
    [
      'default settings',
      request(),
      request({}, { disabled: false, onError: 'stopWorkflow', maxTries: 4, notes: '' }),
    ],
    [
      'what n8n adds to conditions',
      testing(),
      testing({ combinator: 'and', options: { caseSensitive: true, typeValidation: 'strict', version: 1 } }),
    ],
    ['a parameter that the others hide', request(), request({ sendBody: false, jsonBody: '{}' })],
    ['an option that is off', request(), request({ options: { allowUnauthorizedCerts: false } })],
    [
      'the older On Error',
      request({}, { continueOnFail: true }),
      request({}, { onError: 'continueRegularOutput' }),
    ],
    ['the ids of rows', fields(['a', '1', 'x']), fields(['a', '1', 'y'])],
    [
      "a credential's id",
      ...['1', '2'].map((id) => request({}, { credentials: { slackApi: { id, name: 'Slack' } } })),
    ],
    [
      "the editor's cache",
      table({ mode: 'id', value: 't' }),
      table(
        { mode: 'list', value: 't', cachedResultName: 'Queue' },
        { schema: [{ id: 'a' }], matchingColumns: [] },
      ),
    ],
    [
      "a note's size",
      ...[1, 2].map((size) => ({
        type: 'stickyNote',
        parameters: { content: 'Hi', width: size, color: size },
      })),
    ],
  ])('%s', (_, before, after) => {
    expect(nodeChanges(before, after)).toEqual([]);
    expect(nodeChanges(after, before)).toEqual([]);
  });

  test('the order of nodes and connections, and what n8n keeps about a workflow', () => {
    const before = { nodes: { A: 'noOp', B: 'noOp', C: 'noOp' }, routes: ['A > B', 'A > C'] };
    const rest = {
      id: 'x',
      versionId: 'y',
      active: false,
      pinData: {},
      tags: [],
      settings: { executionTimeout: -1 },
    };
    expect(
      changesOf(before, { nodes: { C: 'noOp', B: 'noOp', A: 'noOp' }, routes: ['A > C', 'A > B'], rest }),
    ).toEqual([]);
  });
});

describe('parameters and settings', () => {
  const changed = (field, before, after) => ({ kind: 'changed', node: 'Node', field, before, after });

  test('a parameter that leaves its default shows that default', () => {
    expect(nodeChanges(request(), request({ method: 'POST' }))).toEqual([changed('method', 'GET', 'POST')]);
  });

  test('an option that n8n does not fill in is a change even at the value that the editor offers', () => {
    expect(nodeChanges(request(), request({ options: { timeout: 10000 } }))).toEqual([
      changed('options.timeout', undefined, 10000),
    ]);
  });

  test('conditions that become loose are a change', () => {
    expect(nodeChanges(testing(), testing({ options: { typeValidation: 'loose' } }))).toEqual([
      changed('conditions.options.typeValidation', 'strict', 'loose'),
    ]);
  });

  test.each([
    ['an unknown parameter', { future: 'x' }, {}],
    ['a hidden parameter of a version that the catalog lacks', { jsonBody: '{}' }, { typeVersion: 99 }],
  ])('%s may matter to a newer n8n', (_, parameters, settings) => {
    expect(nodeChanges(request(parameters, settings), request({}, settings))).toHaveLength(1);
  });

  test('a new version can change a default that is not written', () => {
    const [before, after] = [1.1, 1.3].map((typeVersion) => ({ type: 'lmChatOpenAi', typeVersion }));
    expect(nodeChanges(before, after).map(({ field }) => field)).toEqual(['typeVersion', 'model']);
  });

  test('a row put in at the top leaves the others alone', () => {
    expect(nodeChanges(fields(['a', '1'], ['b', '2']), fields(['new', '0'], ['a', '1'], ['b', '3']))).toEqual(
      [changed('assignments[new].value', undefined, '0'), changed('assignments[b].value', '2', '3')],
    );
  });

  test('a column called id is data', () => {
    const [before, after] = ['1', '2'].map((id) => table({ mode: 'id', value: 't' }, { value: { id } }));
    expect(nodeChanges(before, after)).toEqual([changed('columns.value.id', '1', '2')]);
  });

  test('another table is shown by name and id', () => {
    const [before, after] = ['a', 'b'].map((value) =>
      table({ mode: 'list', value, cachedResultName: 'Queue' }),
    );
    expect(nodeChanges(before, after)).toEqual([changed('dataTableId', 'Queue (a)', 'Queue (b)')]);
  });

  test('a node of unknown type is compared as written', () => {
    const [before, after] = [1, 2].map((value) => ({
      type: 'acme.thing',
      parameters: JSON.parse(`{"__proto__":${value}}`),
    }));
    expect(nodeChanges(before, after)).toEqual([changed('__proto__', 1, 2)]);
  });

  test('pinned data and the workflow itself', () => {
    const nodes = { Node: 'noOp' };
    const rest = { active: true, settings: { timezone: 'Etc/UTC' }, pinData: { Node: [{ json: { a: 1 } }] } };
    expect(changesOf({ nodes }, { nodes, rest }).map(({ node, field }) => [node, field])).toEqual([
      [null, 'active'],
      [null, 'settings.timezone'],
      ['Node', 'pinnedData'],
    ]);
  });
});

describe('lines', () => {
  const lines = Array.from({ length: 20 }, (_, at) => `// ${at + 1}`);

  test('only the changed lines and two around them', () => {
    const [change] = nodeChanges(code(lines.join('\n')), code(lines.with(9, '// ten').join('\r\n')));
    expect(change.lines).toEqual([
      { text: '// 8', before: 8, after: 8 },
      { text: '// 9', before: 9, after: 9 },
      { text: '// 10', before: 10 },
      { text: '// ten', after: 10 },
      { text: '// 11', before: 11, after: 11 },
      { text: '// 12', before: 12, after: 12 },
    ]);
  });

  test('two long texts with nothing in common', () => {
    const [before, after] = ['a', 'b'].map((letter) =>
      Array.from({ length: 20_000 }, (_, at) => `// ${letter}${at}`).join('\n'),
    );
    expect(nodeChanges(code(before), code(after))[0].lines).toHaveLength(40_000);
  });
});

describe('wiring', () => {
  test('a branch that leads somewhere else', () => {
    const nodes = { 'Valid?': 'if', Review: 'noOp', Join: 'merge' };
    expect(
      changesOf({ nodes, routes: ['Valid?:1 > Review'] }, { nodes, routes: ['Valid?:1 > 1:Join'] }),
    ).toEqual([
      {
        kind: 'rewired',
        node: 'Valid?',
        connection: 'main',
        output: 1,
        branch: 'false',
        connected: [{ node: 'Join', input: 1 }],
        disconnected: [{ node: 'Review', input: 0 }],
      },
    ]);
  });

  test('a connection to a node that does not exist', () => {
    const nodes = { A: 'noOp' };
    expect(changesOf({ nodes }, { nodes, routes: ['A > Nowhere'] })).toMatchObject([
      { connected: [{ node: 'Nowhere' }] },
    ]);
  });

  test('a new node comes with what it is set to do', () => {
    expect(
      changesOf({ nodes: { A: 'noOp' } }, { nodes: { Call: request({ method: 'GET', url: 'u' }) } }),
    ).toEqual([
      { kind: 'added', node: 'Call', type: 'HTTP Request', fields: [{ field: 'url', after: 'u' }] },
      { kind: 'removed', node: 'A', type: 'No Operation, do nothing' },
    ]);
  });
});

test.each([
  ['credential', (id) => request({}, { credentials: { slackApi: { id, name: 'Slack' } } })],
  ['address', (webhookId) => ({ type: 'formTrigger', webhookId })],
])('another %s under the same name is a change within one instance', (_, nodeWith) => {
  const saved = (id, instanceId) =>
    readExport(
      JSON.stringify({ ...JSON.parse(exportText({ nodes: { Node: nodeWith(id) } })), meta: { instanceId } }),
    );
  const changesTo = (instanceId) => compare(saved('1', 'a'), saved('2', instanceId))[0]!.comparison.changes;
  expect(changesTo('a')).toMatchObject([{ kind: 'changed', before: '1', after: '2' }]);
  expect(changesTo('b')).toEqual([]);
});
