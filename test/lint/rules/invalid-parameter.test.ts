import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { condition, ifNode, sendMail, sortBy } from '../../support/nodes.ts';

const found = (type, parameters, rest = {}) =>
  findingsOf('invalid-parameter', { nodes: { Node: { type, parameters, ...rest } } });

test.each([
  ['gmail', { sendTo: 'desk@example.com' }, 'without its settings Subject, Message'],
  ['dataTable', { dataTableId: { __rl: true, mode: 'list', value: '' } }, 'without its setting Data table'],
  ['merge', { mode: 'mergeByPosition' }, 'mode set to "mergeByPosition"'],
  [
    'formTrigger',
    { formTitle: 'A', formFields: { values: [{ fieldLabel: 'B', fieldType: 'select' }] } },
    'fieldType set to "select"',
  ],
])('finds %s with %j', (type, parameters, message) => {
  expect(found(type, parameters)).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test.each([
  ['gmail', { operation: 'getAll' }, {}],
  ['httpRequest', { url: '={{ $json.url }}', method: '={{ $json.method }}' }, {}],
  ['httpRequest', { url: 'https://example.com', sendBody: false, contentType: 'other' }, {}],
  ['httpRequest', {}, { disabled: true }],
  ['httpRequest', { method: 'QUERY' }, { typeVersion: 99 }],
  ['lmChatAnthropic', { model: 'a-newer-model' }, { typeVersion: 1.2 }],
  ['n8n-nodes-other.other', {}, {}],
])('passes %s with %j %j', (type, parameters, rest) => expect(found(type, parameters, rest)).toEqual([]));

const URL = { url: 'https://example.com' };
const when = (operator, rightValue = 1) => ({
  conditions: { conditions: [{ leftValue: 2, operator, rightValue }] },
});

test.each([
  [
    'httpRequest',
    { ...URL, sendHeaders: true, headerParameters: { parameters: { name: 'A' } } },
    '"parameters": [{ "name": …, "value": … }]',
  ],
  ['httpRequest', { ...URL, jsonBody: '{}' }, 'add "sendBody": true, "specifyBody": "json"'],
  ['httpRequest', { ...URL, timeout: 5 }, '"options": { "timeout": … }'],
  ['httpRequest', { ...URL, sendBody: 'false' }, 'write false without the quotes'],
  ['code', { code: 'return [];' }, '"jsCode"'],
  ['set', { values: { string: [{ name: 'a', value: 'x' }] } }, '"assignments": { "assignments": ['],
  ['set', { assignments: [{ name: 'a', value: 'x' }] }, '"assignments": { "assignments": ['],
  ['switch', { rules: { rules: [{ value2: 'x' }] } }, '"values": [{ "conditions"'],
  ['if', { conditions: { number: [{ value1: 1 }] } }, '"leftValue"'],
  ['if', when({ type: 'number', operation: 'larger' }), 'gt, lt'],
  ['if', when({ type: 'boolean', operation: 'true' }, ''), '"singleValue": true'],
  ['gmail', { operation: 'post', sendTo: 'desk@example.com' }, 'choose from the list'],
])('shows the right form for %s with %j, in one error', (type, parameters, form) => {
  expect(found(type, parameters)).toMatchObject([{ severity: 'error', fix: expect.stringContaining(form) }]);
});

test.each([
  ['httpRequest', { ...URL, sendBody: false, jsonBody: '{}' }],
  ['httpRequest', { ...URL, headerParameters: { parameters: [{}] }, notes: '' }],
  ['gmailTool', { operation: 'getAll', descriptionType: 'manual', toolDescription: 'Reads mail' }],
])('passes what is left over in %s with %j', (type, parameters) =>
  expect(found(type, parameters)).toEqual([]),
);

test('finds a credential of the wrong type, unless the right one is there too', () => {
  const given = (credentials) => found('gmail', { operation: 'getAll' }, { credentials });
  expect(given({ gmailApi: {} })).toMatchObject([{ fix: expect.stringContaining('gmailOAuth2') }]);
  expect(given({ gmailApi: {}, gmailOAuth2: {} })).toEqual([]);
});

test.each([
  [[], ['warning']],
  [[{ id: 'Sum', displayName: 'Sum' }], []],
])('a row for a sheet whose columns are %j', (schema, severities) => {
  const chosen = { __rl: true, mode: 'id', value: 'abc' };
  const columns = { mappingMode: 'defineBelow', value: { Sum: '1' }, schema };
  const findings = found('googleSheets', {
    operation: 'append',
    documentId: chosen,
    sheetName: { ...chosen, value: '0' },
    columns,
  });
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test.each([
  ['outputParserStructured', {}, "n8n's example"],
  ['outputParserStructured', { schemaType: 'manual' }, "n8n's example"],
  ['informationExtractor', { text: 'a', schemaType: 'fromJson' }, "n8n's example"],
  ['memoryPostgresChat', { sessionIdType: 'customKey' }, 'has no Key'],
])('warns of %s that is left at %j', (type, parameters, words) => {
  expect(found(type, parameters)).toMatchObject([
    { severity: 'warning', message: expect.stringContaining(words) },
  ]);
});

test.each([
  [{ jsonSchemaExample: '{ "kind": "a" }' }, 1.3],
  [{ jsonSchema: '{ "type": "object" }' }, 1.1],
])('accepts a parser with %j', (parameters, typeVersion) => {
  expect(found('outputParserStructured', parameters, { typeVersion })).toEqual([]);
});

test('says whose operations it lists, where no resource was chosen', () => {
  expect(found('googleDrive', { operation: 'search' })[0].fix).toContain('for the resource file');
});

const EMPTY = condition('', 'equals');
const FILLED = condition('={{ $json.kind }}', 'equals', 'a');
const requesting = (parameters) => ({
  type: 'httpRequest',
  parameters: { url: 'https://example.com', ...parameters },
});
const named = (name) => ({ parameters: [{ name, value: '2' }] });
const paging = (pagination) => requesting({ options: { pagination: { pagination } } });
const smtp = (toEmail) => ({ type: 'emailSend', parameters: { fromEmail: 'desk@example.com', toEmail } });

test.each([
  ['no condition', { type: 'if', parameters: {} }, 'empty condition'],
  ['an empty condition', ifNode(EMPTY), 'empty condition'],
  ['an empty condition or another', ifNode([FILLED, EMPTY], 'or'), 'empty condition'],
  ['an empty condition and another', ifNode([FILLED, EMPTY]), undefined],
  ['a field on the right only', ifNode(condition('', 'equals', '={{ $json.kind }}')), undefined],
  ['an empty rule', sortBy('', ['']), 'empty condition'],
  ['a placeholder for a Gmail recipient', sendMail('Hi', { sendTo: '=YOUR EMAIL' }), 'no e-mail address'],
  ['a placeholder for an SMTP recipient', smtp('your-email'), 'no e-mail address'],
  ['a name and an address', smtp('"Doe, Jo" <jo@example.com>'), undefined],
  ['a computed recipient', smtp('={{ $json.to }}'), undefined],
  [
    'a space before a query name',
    requesting({ sendQuery: true, queryParameters: named(' page') }),
    'white space',
  ],
  [
    'a space inside a query name',
    requesting({ sendQuery: true, queryParameters: named('first name') }),
    undefined,
  ],
  ['a query that is off', requesting({ sendQuery: false, queryParameters: named(' page') }), undefined],
  [
    'a space inside a header name',
    requesting({ sendHeaders: true, headerParameters: named('api key') }),
    'white space',
  ],
  [
    'a space after a header name',
    requesting({ sendHeaders: true, headerParameters: named('key ') }),
    undefined,
  ],
  ['pages without a parameter', paging({}), 'second page'],
  ['pages without a next URL', paging({ paginationMode: 'responseContainsNextURL' }), 'Next URL'],
  [
    'pages without an end',
    paging({ parameters: named('page'), paginationCompleteWhen: 'other' }),
    'Complete Expression',
  ],
  ['pages with a parameter', paging({ parameters: named('page') }), undefined],
  ['pages that are off', paging({ paginationMode: 'off' }), undefined],
])('a node with %s', (_, { type, parameters }, message) => {
  const findings = found(type, parameters).map((one) => [one.severity, one.message.includes(message)]);
  expect(findings).toEqual(message ? [['warning', true]] : []);
});
