import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

const inbox = { type: 'gmail', parameters: { operation: 'getAll' } };
const found = (Node, options = {}) => findingsOf('external-read', { nodes: { Node } }, options);

test.each([inbox, { ...inbox, type: 'gmailTool' }, { ...inbox, disabled: true }, 'toolWikipedia'])(
  'finds %j',
  (node) => expect(found(node)).toMatchObject([{ severity: 'warning' }]),
);

test.each(['gmail', 'gmailTrigger', 'httpRequest', { type: 'dataTable', parameters: { operation: 'get' } }])(
  'passes %j',
  (node) => expect(found(node)).toEqual([]),
);

test('is quiet where the config allows the node, and under team', () => {
  expect(found(inbox, { allows: ({ name }) => name === 'Node' })).toEqual([]);
  expect(found(inbox, { preset: 'team' })).toEqual([]);
});
