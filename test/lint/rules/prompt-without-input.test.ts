import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, agent, chain, editFields } from '../../support/steps.ts';

const Input = editFields({ body: 'text' });

const found = (nodes, routes) =>
  findingsOf('prompt-without-input', afterModel(nodes, routes)).map(({ node }) => node);

test.each([
  ['a fixed prompt', { Input, Ask: chain('Classify it.') }, ['Input > Ask'], 'Ask'],
  [
    'a prompt with only the date',
    { Input, Ask: chain('=Classify it on {{ $now }}.') },
    ['Input > Ask'],
    'Ask',
  ],
])('finds %s', (_, nodes, routes, node) => expect(found(nodes, routes)).toEqual([node]));

test.each([
  ['a prompt with a field', { Input }, ['Input > Ask']],
  ['a prompt with nothing to read', { Start: 'manualTrigger', Ask: chain('Write a poem.') }, []],
  [
    'an agent with tools',
    { Input, Ask: agent('Sum up the news.'), Tool: 'toolWikipedia' },
    ['Input > Ask', 'Tool > Ask'],
  ],
])('accepts %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));
