import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { afterModel, agent, chain, editFields, sendMail } from '../../support/nodes.ts';
import { put, reportedInLab, set, wire } from './lab-edits.ts';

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

const FIRST = ['Model Attempt 1'];
const prompting = (text: string, parameters = {}) =>
  set('Model Attempt 1', { parameters: { text, ...parameters } });
const provider = (content: string) =>
  put({
    'Model Attempt 1': {
      type: '@n8n/n8n-nodes-langchain.openAi',
      typeVersion: 1.8,
      parameters: { messages: { values: [{ content }] } },
    },
  });
const after = (Step) => [
  put({ Step }),
  wire('Manual Trigger', 'Step'),
  wire('Step', 'Model Attempt 1'),
  wire('Synthetic Input'),
  prompting('Write a poem.'),
];

test.each([
  ['a prompt with the placeholders left in', [prompting('=Classify SOURCE_TEXT.')], FIRST],
  ['reads outside expression mode', [prompting('Classify {{ $json.source_text }}')], FIRST],
  ["a provider's own node", [provider('Classify the record.')], FIRST],
  [
    'a fixed retry prompt',
    [set('Model Attempt 2', { parameters: { text: 'Try again.' } })],
    ['Model Attempt 2'],
  ],
  ['the prompt of a chat that is not there', [prompting('', { promptType: 'auto' })], FIRST],
])('finds, in the lesson, %s', (_, edits, nodes) =>
  expect(reportedInLab('prompt-without-input', edits)).toEqual(nodes),
);

test.each([
  [
    'the input in a chat message',
    [prompting('Classify it.', { messages: { messageValues: [{ message: '={{ $json.source_text }}' }] } })],
  ],
  [
    'the prompt of a chat',
    [put({ 'Synthetic Input': 'chatTrigger' }), prompting('', { promptType: 'auto' })],
  ],
  ["a provider's own node that reads a field", [provider('=Classify {{ $json.source_text }}')]],
  ['a pause after the start', after('wait')],
  ['only the receipt of an action', after(sendMail('Starting'))],
])('accepts, in the lesson, %s', (_, edits) =>
  expect(reportedInLab('prompt-without-input', edits)).toEqual([]),
);
