import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { agent, sendMail } from '../../support/nodes.ts';

const mail = (sendTo) => ({ ...sendMail('Hello', { sendTo }), type: 'gmailTool' });
const fetching = (url) => ({ type: 'httpRequestTool', parameters: { url } });
const usual = {
  Start: 'webhook',
  Ask: agent(),
  Read: 'googleSheetsTool',
  Send: mail("={{ $fromAI('to') }}"),
};
const found = (nodes, sending = 'Send > Ask') =>
  findingsOf('exposed-agent', {
    nodes: { ...usual, ...nodes },
    routes: ['Start > Ask', 'Read > Ask', sending],
  });

test.each([
  ['an open webhook', {}],
  ['a host that the model picks', { Send: fetching("={{ $fromAI('url') }}") }],
  [
    'mail that a tool brings',
    { Start: 'scheduleTrigger', Read: { type: 'gmailTool', parameters: { operation: 'getAll' } } },
  ],
])('finds %s', (_, nodes) => expect(found(nodes)).toMatchObject([{ node: 'Send', severity: 'error' }]));

test.each([
  ['no stranger', { Start: { type: 'webhook', parameters: { authentication: 'headerAuth' } } }],
  ['a prompt without their text', { Ask: agent('Sum up the sheet.') }],
  ['nothing private', { Read: 'toolWikipedia' }],
  ['a fixed recipient', { Send: mail('desk@example.com') }],
  ['a fixed host', { Send: fetching("=https://example.com/{{ $fromAI('page') }}") }],
])('passes with %s', (_, nodes) => expect(found(nodes)).toEqual([]));

test('passes a tool behind a review', () => {
  expect(found({ Review: 'slackHitlTool' }, 'Send > Review > Ask')).toEqual([]);
});

test.each([
  [
    'a placeholder for the host',
    { Send: { type: 'toolHttpRequest', parameters: { url: '{address}' } } },
    ['error'],
  ],
  [
    'a placeholder in the path',
    { Send: { type: 'toolHttpRequest', parameters: { url: 'https://example.com/{id}' } } },
    [],
  ],
  ['data that may be public', { Read: 'toolWorkflow' }, ['warning']],
])('%s', (_, nodes, severities) => {
  expect(found(nodes).map(({ severity }) => severity)).toEqual(severities);
});

const keyed = (sessionKey) => ({
  type: 'memoryBufferWindow',
  parameters: { sessionIdType: 'customKey', sessionKey },
});
const ownBot = { type: 'telegramTrigger', parameters: { additionalFields: { chatIds: '7' } } };

test.each([
  ['a fixed key', 'telegramTrigger', keyed('chat'), ['warning']],
  ["the workflow's id", 'telegramTrigger', keyed('={{ $workflow.id }}'), ['warning']],
  [
    "the first version's default",
    'telegramTrigger',
    { type: 'memoryBufferWindow', typeVersion: 1 },
    ['warning'],
  ],
  ["the chat's id", 'telegramTrigger', keyed('=chat-{{ $json.message.chat.id }}'), []],
  ["the execution's id", 'telegramTrigger', keyed('={{ $execution.id }}'), []],
  ['a fixed key, and a bot for one chat', ownBot, keyed('chat'), []],
  ['a fixed key, and a schedule', 'scheduleTrigger', keyed('chat'), []],
])('a memory with %s', (_, Start, Memory, severities) => {
  const findings = findingsOf('exposed-agent', {
    nodes: { Start, Ask: agent(), Memory },
    routes: ['Start > Ask', 'Memory > Ask'],
  });
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test.each([
  ['a public feed', 'rssFeedReadTrigger', 0],
  ['a mailbox', 'gmailTrigger', 1],
])('one memory for all that comes from %s', (_, Start, count) => {
  const nodes = { Start, Ask: agent(), Memory: keyed('all') };
  expect(findingsOf('exposed-agent', { nodes, routes: ['Start > Ask', 'Memory > Ask'] })).toHaveLength(count);
});
