import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, agent, chain } from '../../support/steps.ts';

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
