import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { agent, branch, chain, code } from '../../support/nodes.ts';

const typed = (type, parameters = {}) => ({ type, parameters });
const Inbox = typed('gmailTool', { operation: 'getAll' });
const found = (Start, nodes, routes) =>
  findingsOf('open-trigger', { nodes: { Start, ...nodes }, routes }).map(({ severity }) => severity);
const toModel = (Start) => found(Start, { Ask: chain() }, ['Start > Ask']);
const toInbox = (Start) => found(Start, { Ask: agent(), Inbox }, ['Start > Ask', 'Inbox > Ask']);

test.each([
  ['a webhook', 'webhook', ['warning'], ['error']],
  ['a bot', 'telegramTrigger', ['warning'], ['error']],
  ['a public chat', typed('chatTrigger', { public: true }), ['warning'], ['error']],
  [
    'a webhook that runs only with a header',
    typed('webhook', { options: { onlyRunIf: '={{ $json.headers.key === $vars.key }}' } }),
    [],
    [],
  ],
  ['a form', 'formTrigger', ['info'], ['info']],
  ['a chat in the editor', 'chatTrigger', [], []],
  ['a webhook with a login', typed('webhook', { authentication: 'basicAuth' }), [], []],
  ['a webhook for some addresses', typed('webhook', { options: { ipWhitelist: '127.0.0.1' } }), [], []],
  ['a bot for one chat', typed('telegramTrigger', { additionalFields: { chatIds: '1' } }), [], []],
  ['a disabled webhook', { type: 'webhook', disabled: true }, [], []],
])('%s, before a model and before a mailbox', (_, Start, model, inbox) => {
  expect([toModel(Start), toInbox(Start)]).toEqual([model, inbox]);
});

test.each([
  ['a test of a header', 'webhook', branch("={{ $json.headers['x-key'] }}", 'equals', '={{ $env.KEY }}'), []],
  [
    'code that tests one',
    'webhook',
    code('if ($json.headers.key !== $env.KEY) throw new Error(); return $json'),
    [],
  ],
  ['a test of the sender', 'telegramTrigger', branch('={{ $json.message.from.id }}', 'equals', 7), []],
  ['a test of the text', 'webhook', branch('={{ $json.body.kind }}', 'equals', 'a'), ['warning']],
])('behind %s', (_, Start, Guard, severities) => {
  expect(found(Start, { Guard, Ask: chain() }, ['Start > Guard > Ask'])).toEqual(severities);
});

test('a server is an error only if its tools have something to give', () => {
  const serving = (Tool) => found('mcpTrigger', { Tool }, ['Tool > Start']);
  expect([serving(Inbox), serving('toolCalculator')]).toEqual([['error'], ['warning']]);
});

test('finds a deletion, and passes a plain write', () => {
  const doing = (operation) =>
    found('webhook', { Step: typed('googleSheets', { operation }) }, ['Start > Step']);
  expect([doing('delete'), doing('append')]).toEqual([['warning'], []]);
});

test.each([
  ['a sheet behind a public chat', typed('chatTrigger', { public: true }), 'googleSheetsTool', 'warning'],
  [
    'SQL behind a public chat',
    typed('chatTrigger', { public: true }),
    typed('postgresTool', { operation: 'executeQuery', query: "={{ $fromAI('sql') }}" }),
    'error',
  ],
  ['the weather behind a bot', 'telegramTrigger', 'openWeatherMapTool', 'warning'],
])('%s', (_, Start, Tool, severity) => {
  expect(found(Start, { Ask: agent(), Tool }, ['Start > Ask', 'Tool > Ask'])).toEqual([severity]);
});

test('rows that go back to any caller are a warning', () => {
  const Read = typed('postgres', { operation: 'select' });
  expect(found(typed('webhook', { responseMode: 'lastNode' }), { Read }, ['Start > Read'])).toEqual([
    'warning',
  ]);
  expect(found('webhook', { Read }, ['Start > Read'])).toEqual([]);
});

test.each([
  ['query.token', []],
  ['body.action', ['warning']],
])('a test of %s', (field, severities) => {
  const nodes = { Test: branch(`={{ $json.${field} }}`, 'equals', '={{ $vars.expected }}'), Ask: chain() };
  expect(found('webhook', nodes, ['Start > Test > Ask'])).toEqual(severities);
});

const fetching = (authentication) => typed('httpRequestTool', { url: 'https://example.com', authentication });

test('a tool whose Authentication is None has no login', () => {
  const serving = (Tool) => found('mcpTrigger', { Tool }, ['Tool > Start']);
  expect([serving(fetching('none')), serving(fetching('genericCredentialType'))]).toEqual([
    ['warning'],
    ['error'],
  ]);
});

test('names the tool that has the login', () => {
  const [{ message }] = findingsOf('open-trigger', {
    nodes: { Start: 'mcpTrigger', Add: 'toolCalculator', Fetch: fetching('genericCredentialType') },
    routes: ['Add > Start', 'Fetch > Start'],
  });
  expect(message).toContain('use "Fetch"');
});

test.each([
  ['a key, on its true branch', 'x-key', 'equals', 'Test > Ask', []],
  ['a key, on its false branch', 'x-key', 'equals', 'Test:1 > Ask', ['warning']],
  ['another key, on its true branch', 'x-key', 'notEquals', 'Test > Ask', ['warning']],
  ['another key, on its false branch', 'x-key', 'notEquals', 'Test:1 > Ask', []],
  ['any key', 'x-key', 'exists', 'Test > Ask', ['warning']],
  ['the type of the body', 'content-type', 'equals', 'Test > Ask', ['warning']],
])('a model after a test for %s', (_, header, operation, route, severities) => {
  const Test = branch(`={{ $json.headers['${header}'] }}`, operation, '={{ $vars.expected }}');
  expect(found('webhook', { Test, Ask: chain() }, ['Start > Test', route])).toEqual(severities);
});

test('a test that may go either way closes nothing that both ways reach', () => {
  const nodes = { Test: branch('={{ $json.headers.key === $vars.key }}'), Ask: chain() };
  expect(found('webhook', nodes, ['Start > Test > Ask'])).toEqual([]);
  expect(found('webhook', nodes, ['Start > Test > Ask', 'Test:1 > Ask'])).toEqual(['warning']);
});

test.each([
  ['one document that the owner picked', 'faq', 'warning'],
  ['any document that the model names', "={{ $fromAI('id') }}", 'error'],
])('a bot whose agent reads %s', (_, documentURL, severity) => {
  const Read = typed('googleDocsTool', { operation: 'get', documentURL });
  expect(found('telegramTrigger', { Ask: agent(), Read }, ['Start > Ask', 'Read > Ask'])).toEqual([severity]);
});
