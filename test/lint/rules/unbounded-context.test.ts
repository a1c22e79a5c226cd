import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, agent, chain, post } from '../../support/nodes.ts';
import { reportedInLab, set } from './lab-edits.ts';

const found = (nodes, routes) =>
  findingsOf('unbounded-context', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  ['a whole item', { Ask: chain('={{ $json.toJsonString() }}') }, [], 'Ask'],
  ['every item', { Ask: chain('={{ JSON.stringify($input.all()) }}') }, [], 'Ask'],
  ['a memory', { Ask: agent(), Memory: 'memoryBufferWindow' }, ['Memory > Ask'], 'Ask'],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['one field', {}, []],
  ['a count of items', { Ask: chain('={{ $input.all().length }}') }, []],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));

const FIRST = ['Model Attempt 1'];
const reading = (source: string) => [
  set('Model Attempt 1', { parameters: { text: `=Classify {{ ${source} }}` } }),
];

test.each([
  ['a whole earlier item', reading("JSON.stringify($('Synthetic Input').item.json)"), FIRST],
  ['an item in the old spelling', reading('$node["Synthetic Input"].json'), FIRST],
  ['a spread item', reading('JSON.stringify({ ...$json })'), FIRST],
  ['a field of every item', reading("$input.all().map((item) => item.json.source_text).join(' ')"), FIRST],
])('finds, in the lesson, %s', (_, edits, nodes) =>
  expect(reportedInLab('unbounded-context', edits)).toEqual(nodes),
);

test.each([
  ['one field as JSON', reading('JSON.stringify($json.source_text)')],
  ['a field in brackets', reading('$json["source_text"]')],
  ['an item that only guards a read', reading('$json && $json.source_text')],
])('accepts, in the lesson, %s', (_, edits) => expect(reportedInLab('unbounded-context', edits)).toEqual([]));

test('accepts an item that is the whole body of a request', () => {
  const { type, parameters } = post('https://api.openai.com/v1/chat/completions', '');
  const Call = { type, parameters: { ...parameters, specifyBody: 'json', jsonBody: '={{ $json }}' } };
  expect(found({ Call }, ['Ask > Call'])).toEqual([]);
});
