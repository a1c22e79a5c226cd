import { expect, test } from 'vitest';
import { settingField } from '../../src/lint/example-nodes.ts';
import { findingsOf } from '../support/lint.ts';

const TEAM = { preset: 'team' };
const nodes = { Start: 'manualTrigger', Next: 'noOp' };
const severities = (rule, sketch, options) =>
  findingsOf(rule, sketch, options).map(({ severity }) => severity);

test.each([
  ['invalid-parameter', { type: 'merge', parameters: { mode: 'mix' } }],
  ['syntax-error', settingField('a', '={{ 1 + }}')],
  ['missing-node-reference', settingField('a', "={{ $('Gone').item.json.a }}")],
  ['expression-not-enabled', settingField('a', '{{ $json.a }}')],
  ['broken-connection', 'chainLlm'],
])('%s is a note in a spare node, and an error once it is connected', (rule, Node) => {
  const sketch = (route) => ({ nodes: { ...nodes, Node }, routes: [route] });
  expect(severities(rule, sketch('Start > Next'), TEAM)).toEqual(['info']);
  expect(severities(rule, sketch('Start > Next > Node'), TEAM)).toEqual(['error']);
});

test('strict holds a spare node to auto-mapping', () => {
  const Save = { type: 'dataTable', parameters: { columns: { mappingMode: 'autoMapInputData' } } };
  const sketch = { nodes: { ...nodes, Save }, routes: ['Start > Next'] };
  expect(severities('auto-mapping', sketch, TEAM)).toEqual(['info']);
  expect(severities('auto-mapping', sketch)).toEqual(['error']);
});

test.each([
  [['Start > Next', 'Gone > Next'], 'info'],
  [['Start > Next', 'Gone > Gone too'], 'info'],
  [['Start > Next > Gone'], 'warning'],
  [['Start > Gone'], 'error'],
])('the loose connection in %j is of the severity %s', (routes, severity) => {
  expect(severities('broken-connection', { nodes, routes }, TEAM)).toEqual([severity]);
});

test('two sticky notes with one name are a note', () => {
  const note = { type: 'stickyNote', name: 'Note' };
  expect(severities('duplicate-name', { nodes: { A: note, B: note } }, TEAM)).toEqual(['info']);
});
