import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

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
