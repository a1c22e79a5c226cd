import { expect, test } from 'vitest';
import { fromSketch } from '../../../src/nodes/sketch.ts';
import { findingsOf } from '../../support/lint.ts';
import {
  afterModel,
  agent,
  branch,
  chain,
  code,
  editFields,
  python,
  runsWorkflow,
} from '../../support/nodes.ts';

const sql = (query, type = 'postgres') => ({ type, parameters: { operation: 'executeQuery', query } });
const request = (parameters) => ({
  type: 'httpRequest',
  parameters: { method: 'POST', url: 'https://example.com', ...parameters },
});
const json = (jsonBody) => request({ sendBody: true, specifyBody: 'json', jsonBody });
const Find = sql("=SELECT * FROM orders WHERE ref = '{{ $json.body.ref }}'");
const found = (nodes, route = 'Start > Find') =>
  findingsOf('injection', { nodes: { Start: 'webhook', ...nodes }, routes: [route] }).map(
    ({ severity }) => severity,
  );
const after = (Step, Sink = Find) => found({ Step, Find: Sink }, 'Start > Step > Find');

test('names the field, marks the expression and gives the route', () => {
  const nodes = {
    Start: 'webhook',
    Step: editFields({ id: '={{ $json.body.ref }}' }),
    Find: sql("SELECT '{{ $json.id }}'"),
  };
  const [{ message, marked, route }] = findingsOf('injection', { nodes, routes: ['Start > Step > Find'] });
  expect(message).toContain('body.ref from "Start"');
  expect(marked.trim()).toBe('$json.id');
  expect(route.map(({ node }) => node)).toEqual(['Start', 'Step', 'Find']);
});

test.each([
  ['SQL in another database', sql('DELETE FROM a WHERE id = {{ $json.query.id }}', 'mySql'), ['error']],
  ['a command over SSH', { type: 'ssh', parameters: { command: '=ls {{ $json.body.folder }}' } }, ['error']],
  ['eval', code('return eval($json.body.formula)'), ['error']],
  [
    'a command from code',
    code("const { execSync } = require('child_process'); execSync(`ls ${$json.body.a}`)"),
    ['error'],
  ],
  ['quotes doubled by hand', sql(`=SELECT '{{ $json.body.ref.replaceAll("'", "''") }}'`), ['warning']],
  ['a string of a JSON body', json('={ "note": "Hello {{ $json.body.note }}" }'), ['warning']],
  ['a whole address', request({ url: '={{ $json.body.url }}' }), ['warning']],
  ['a part of a host', request({ url: '=https://{{ $json.body.shop }}.example.com/a' }), ['warning']],
  ['a number', sql('=SELECT {{ Number($json.body.ref) }}'), []],
  ['a stringified value', json('={ "note": {{ JSON.stringify($json.body.note) }} }'), []],
  ['a path', request({ url: '=https://example.com/{{ $json.body.id }}' }), []],
  ['a path that is joined on', request({ url: "={{ 'https://example.com/' + $json.body.id }}" }), []],
  ['a body that is not sent', request({ jsonBody: '={ "a": "{{ $json.body.a }}" }' }), []],
])('%s', (_, Sink, severities) => expect(found({ Find: Sink })).toEqual(severities));

test.each([
  [
    'a query built in code',
    code('return { q: `SELECT ${$json.body.ref}` }'),
    sql('{{ $json.q }}'),
    ['error'],
  ],
  ['a test of another field', branch('={{ $json.body.kind }}', 'equals', 'a'), Find, ['error']],
  ['a pattern for a part', branch('={{ $json.body.ref }}', 'regex', '\\w+'), Find, ['error']],
  [
    'Python on the way',
    code('', { language: 'pythonNative', pythonCode: 'return _items' }),
    Find,
    ['warning'],
  ],
  ['a pattern for the whole', branch('={{ $json.body.ref }}', 'regex', '^\\w+$'), Find, []],
  [
    'a list that code enforces',
    code("if (!['a', 'b'].includes($json.body.ref)) throw new Error(); return $json"),
    Find,
    [],
  ],
  [
    'a list with a default',
    code("const r = $json.body.ref; return { body: { ref: ['a'].includes(r) ? r : 'b' } }"),
    Find,
    [],
  ],
])('after %s', (_, Step, Sink, severities) => expect(after(Step, Sink)).toEqual(severities));

test("a reply is harmless only where its parser allows a number or a list's words", () => {
  const inputSchema = JSON.stringify({
    properties: { kind: { enum: ['a'] }, n: { type: 'number' }, note: { type: 'string' } },
  });
  const reading = (field) => {
    const nodes = {
      Ask: chain(undefined, { hasOutputParser: true }),
      Parser: { type: 'outputParserStructured', parameters: { schemaType: 'manual', inputSchema } },
      Find: sql(`SELECT '{{ $json.output.${field} }}'`),
    };
    return findingsOf('injection', afterModel(nodes, ['Parser > Ask > Find'])).length;
  };
  expect(['kind', 'n', 'note'].map(reading)).toEqual([0, 0, 1]);
});

test('finds a query that an agent writes for its tool', () => {
  const nodes = { Ask: agent(), Find: sql("{{ $fromAI('query') }}", 'postgresTool') };
  expect(findingsOf('injection', afterModel(nodes, ['Find > Ask']))).toMatchObject([
    { node: 'Find', severity: 'error' },
  ]);
});

test('follows the text into an inline workflow, and into a branch of its own', () => {
  const Called = { type: 'executeWorkflowTrigger', parameters: { inputSource: 'passthrough' } };
  const workflowJson = JSON.stringify(fromSketch({ nodes: { Called, Find }, routes: ['Called > Find'] }));
  const Run = { type: 'executeWorkflow', parameters: { source: 'parameter', workflowJson } };
  expect(
    findingsOf('injection', { nodes: { Start: 'webhook', Run }, routes: ['Start > Run'] }),
  ).toMatchObject([{ node: 'Run', message: expect.stringContaining('in the workflow that "Run" runs') }]);
  const nodes = { Start: 'webhook', Run: runsWorkflow('={{ $workflow.id }}'), Called, Find };
  expect(findingsOf('injection', { nodes, routes: ['Start > Run', 'Called > Find'] })).toMatchObject([
    { node: 'Find' },
  ]);
});

const shell = (value) => ({ type: 'executeCommand', parameters: { command: `=echo {{ ${value} }}` } });

test.each([
  [String.raw`^[\w.-]+$`, []],
  [String.raw`/^(?:[a-z0-9-]+\.)+(com|org)$/i`, []],
  ['^.+$', ['error']],
  [String.raw`^[^\s@]+@\S+$`, ['error']],
  ['^a|b$', ['error']],
  ['^[ -~]+$', ['error']],
  [String.raw`/^\d+$/m`, ['error']],
])('a field that fits %s', (pattern, severities) => {
  expect(after(branch('={{ $json.body.ref }}', 'regex', pattern))).toEqual(severities);
});

test.each([
  [".replace(/[^a-z0-9]/gi, '')", []],
  [String.raw`.replace(/\D/g, '')`, []],
  ['.base64Encode()', []],
  [".replace(/[^a-z0-9]/i, '')", ['warning']],
  [".replace(/[^a-z ']/g, '')", ['warning']],
])('a field after %s', (step, severities) => {
  expect(found({ Find: shell(`$json.body.ref${step}`) })).toEqual(severities);
});

test.each([
  ['gmailTrigger', 'From', ['error']],
  ['gmailTrigger', 'id', []],
  ['telegramTrigger', 'message.date', []],
  ['githubTrigger', 'body.issue.title', ['warning']],
])('%s gives %s', (Start, field, severities) => {
  expect(found({ Start, Find: shell(`$json.${field}`) })).toEqual(severities);
});

test.each([
  ['an expression', editFields({ a: '={{ $evaluateExpression($json.body.sum) }}' }), ['error']],
  [
    'a workflow',
    { type: 'executeWorkflow', parameters: { source: 'parameter', workflowJson: '={{ $json.body }}' } },
    ['error'],
  ],
  ["Python's shell", python("import os\nos.system('ls ' + _items[0]['json']['body'])"), ['warning']],
  ['nothing, where Python runs a fixed command', python("import os\nos.system('ls')"), []],
])('text becomes %s', (_, Find, severities) => {
  expect(found({ Find })).toEqual(severities);
});
