import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

const found = (node) =>
  findingsOf('unknown-node', { nodes: { Start: 'manualTrigger', Node: node }, routes: ['Start > Node'] });

test.each([
  ['nodes-base.set', 'error', 'n8n-nodes-base.set'],
  ['n8n-nodes-langchain.agent', 'error', '@n8n/n8n-nodes-langchain.agent'],
  ['@n8n/n8n-nodes-base.if', 'error', 'n8n-nodes-base.if'],
  ['n8n-nodes-base.agent', 'error', '@n8n/n8n-nodes-langchain.agent'],
  ['n8n-nodes-base.googleSheet', 'error', 'n8n-nodes-base.googleSheets'],
  ['n8n-nodes-base.HttpRequest', 'error', 'n8n-nodes-base.httpRequest'],
  ['n8n-nodes-base.slackMessage', 'warning', 'n8n-nodes-base.slack'],
])('finds the type %s', (type, severity, likely) => {
  expect(found({ type })).toMatchObject([{ severity, fix: expect.stringContaining(`"${likely}"`) }]);
});

test.each([
  [2.5, 'error'],
  [9, 'warning'],
])('finds version %s', (typeVersion, severity) => {
  expect(found({ type: 'set', typeVersion })).toMatchObject([{ severity, marked: `${typeVersion}` }]);
});

test.each([
  'n8n-nodes-shop.order',
  '@shop/n8n-nodes-shop.order',
  'CUSTOM.order',
  'gmailTool',
  'n8n-nodes-base.start',
])('passes %s', (type) => expect(found({ type })).toEqual([]));

test('reports a type once', () => {
  const nodes = { A: 'nodes-base.set', B: 'nodes-base.set' };
  expect(findingsOf('unknown-node', { nodes })).toMatchObject([{ message: expect.stringContaining('"B"') }]);
});
