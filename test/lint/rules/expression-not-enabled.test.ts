import { expect, test } from 'vitest';
import rule from '../../../src/lint/rules/expression-not-enabled.ts';
import { findingsOf, workflowOf } from '../../support/lint.ts';
import { chain, code, editFields } from '../../support/nodes.ts';

const found = (Node) => findingsOf('expression-not-enabled', { nodes: { Node } });
const repairOf = (Node) =>
  [...rule.check(workflowOf({ nodes: { Node } }), { preset: 'strict' })][0].repair?.[0].value;
const column = (value) => ({ type: 'dataTable', parameters: { columns: { value: { x: value } } } });

test.each([
  editFields({ x: 'Dear {{ $json.x }},' }),
  chain('Classify {{ $json.x }}'),
  column('{{ $json.x }}'),
])('finds %j', (node) => expect(found(node)).toMatchObject([{ marked: '{{ $json.x }}' }]));

test.each([
  editFields({ x: 'Dear {{ name }}, you owe {{ $amount }}' }),
  code("return [{ json: { example: '{{ $json.x }}' } }];"),
  { type: 'stickyNote', parameters: { content: 'Use {{ $json.x }}' } },
  { type: 'html', parameters: { html: '<p>{{ $json.x }}</p>' } },
  { type: 'mySql', parameters: { operation: 'executeQuery', query: 'select {{ $json.x }}' } },
  { type: 'form', parameters: { formFields: { values: [{ fieldType: 'html', html: '{{ $json.x }}' }] } } },
  { type: 'ldap', parameters: { operation: 'search', searchText: '{{ $json.x }}' } },
  { type: 'httpRequest', parameters: { sendBody: false, jsonBody: '{{ $json.x }}' } },
  chain('Write an n8n expression such as {{ $json.x }}'),
])('passes %j', (node) => expect(found(node)).toEqual([]));

test('repairs by adding the =', () => {
  expect(repairOf(editFields({ x: '?q={{ $json.x }}&at={{ $now }}' }))).toBe(
    '=?q={{ $json.x }}&at={{ $now }}',
  );
});

test.each([
  '{{ $json.x }} {{ name }}',
  '{{ $json.x y }}',
  "{{ $('Gone').item }}",
  ' ={{ $json.x }}',
  'a\\\\b {{ $json.x }}',
  '{{ $env.KEY }}',
])('leaves %s for a person', (x) => expect(repairOf(editFields({ x }))).toBeUndefined());

const Fields = editFields({ phone: '{{ $json.phone }}' });

test.each([
  ['in a write', { Save: column('{{ $json.phone }}') }, []],
  ['before a write', { Fields, Pass: 'noOp', Save: column('x') }, ['Fields > Pass > Save']],
  ['before a request', { Fields, Call: 'httpRequest' }, ['Fields > Call']],
  ...["$('Fields')", "$(['Fie', $json.rest].join(''))"].map((read) => [
    `on a branch that a write reads with ${read}`,
    { Start: 'manualTrigger', Fields, Save: column(`={{ ${read}.first().json.phone }}`) },
    ['Start > Fields', 'Start > Save'],
  ]),
  ['in a sub-workflow', { Start: 'executeWorkflowTrigger', Fields }, ['Start > Fields']],
])('offers no repair %s', (_, nodes, routes) => {
  expect(
    [...rule.check(workflowOf({ nodes, routes }), { preset: 'strict' })].map(({ repair }) => repair),
  ).toEqual([undefined]);
});

test.each([
  ['=$json.id', 1],
  ["=$('Start').item.json.id", 1],
  ['=Hello ${$json.name}', 1],
  ['$json.id', 1],
  ['=$5 for $json', 0],
  ['={{ `${$json.name}` }}', 0],
])('judges whether %s lacks its braces', (url, count) => {
  const nodes = { Fetch: { type: 'httpRequest', parameters: { url } } };
  expect(findingsOf('expression-not-enabled', { nodes })).toHaveLength(count);
});
