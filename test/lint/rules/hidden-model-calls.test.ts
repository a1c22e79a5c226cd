import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { chain, chainWith } from '../../support/nodes.ts';

const subNodes = {
  M: 'lmChatOpenAi',
  N: 'lmChatAnthropic',
  Tool: 'toolCalculator',
  Parser: 'outputParserAutofixing',
};
const found = (Ask, routes) =>
  findingsOf('hidden-model-calls', { nodes: { ...subNodes, Ask }, routes: ['M > Ask', ...routes] });

test.each([
  [chainWith({ retryOnFail: true, maxTries: 4 }), [], 'up to 4 tries'],
  [chainWith({}, { needsFallback: true }), ['N > 1:Ask'], 'fallback model'],
  [chainWith({}, { hasOutputParser: true }), ['N > Parser > Ask'], 'repair'],
  ['informationExtractor', [], 'repair'],
  [{ type: 'agent', retryOnFail: true }, ['Tool > Ask'], '3 tries, and tools are used in up to 10 rounds'],
])('reports %j once', (node, routes, message) => {
  expect(found(node, routes)).toMatchObject([{ node: 'Ask', message: expect.stringContaining(message) }]);
});

test.each([
  chain(),
  'agent',
  'textClassifier',
  chainWith({ retryOnFail: true, disabled: true }),
  chainWith({ maxTries: 5 }),
])('passes %j', (node) => expect(found(node, [])).toEqual([]));

test('passes a retry of a node that calls no model', () => {
  expect(
    findingsOf('hidden-model-calls', { nodes: { Fetch: { type: 'httpRequest', retryOnFail: true } } }),
  ).toEqual([]);
});
