import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { chain, chainWith } from '../../support/nodes.ts';

const base = { Start: 'manualTrigger', Next: 'noOp' };
const found = (nodes, routes, preset = 'strict') =>
  findingsOf('broken-connection', { nodes: { ...base, ...nodes }, routes }, { preset });
const Model = 'lmChatOpenAi';

test.each([
  [{}, ['Start > Gone'], 'no node is named "Gone"'],
  [{}, ['Gone > Next'], 'no node is named "Gone"'],
  [{}, ['Next > Start'], '"Start" has no input for items'],
  [{}, ['Start:1 > Next'], 'leaves by output 2'],
  [{ Merge: 'merge' }, ['Start > 2:Merge'], 'enters by input 3'],
  [{ Model }, ['Model > Next'], '"Next" has no input for a language model'],
  [{ Ask: chain() }, ['Start > Ask'], 'has no Model connected'],
  [{ Ask: chain(), Model: { type: Model, disabled: true } }, ['Model > Ask'], 'has no enabled Model'],
  [{ Ask: chainWith({}, { needsFallback: true }), Model }, ['Model > Ask'], 'has no Fallback Model'],
  [
    { Ask: chain(), Model, Parser: 'outputParserStructured' },
    ['Model > Ask', 'Parser > Ask'],
    'no input for an output parser',
  ],
])('finds %j with %j', (nodes, routes, message) => {
  expect(found(nodes, routes)).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test.each([
  [{ Ask: chainWith({ onError: 'continueErrorOutput' }), Model }, ['Model > Ask:1 > Next']],
  [{ Hook: { type: 'webhook', parameters: { multipleMethods: true } } }, ['Hook:1 > Next']],
  [{ Ask: chainWith({ disabled: true }) }, ['Start > Ask']],
  [{ Ask: chainWith({ typeVersion: 99 }) }, ['Start > Ask:3 > Next']],
  [{ Other: 'n8n-nodes-other.other' }, ['Start > 4:Other:4 > Next']],
])('passes %j with %j', (nodes, routes) => expect(found(nodes, routes)).toEqual([]));

test('reports a lost node once under team', () => {
  expect(found({}, ['Start > Gone > Next'])).toHaveLength(2);
  expect(found({}, ['Start > Gone > Next'], 'team')).toHaveLength(1);
});

test('reports a model that is wired as a step once', () => {
  const connections = { Model: { main: [[{ node: 'Ask', type: 'main', index: 0 }]] } };
  const findings = findingsOf('broken-connection', { nodes: { Model, Ask: chain() }, rest: { connections } });
  expect(findings).toMatchObject([{ node: 'Model', marked: '"Ask"' }]);
});

test('finds a connection that changes its kind on the way', () => {
  const connections = { Start: { main: [[{ node: 'Next', type: 'ai_tool', index: 0 }]] } };
  expect(findingsOf('broken-connection', { nodes: base, rest: { connections } })).toHaveLength(1);
});

test('reports a renamed chain once under team', () => {
  expect(found({ Renamed: chain(), Model }, ['Start > Ask > Next', 'Model > Ask'], 'team')).toHaveLength(1);
});

test('reports a model that is wired backwards once', () => {
  const connections = {
    Ask: { ai_languageModel: [[{ node: 'Model', type: 'ai_languageModel', index: 0 }]] },
  };
  expect(
    findingsOf('broken-connection', { nodes: { Model, Ask: chain() }, rest: { connections } }),
  ).toHaveLength(1);
});

const target = { node: 'B', type: 'main', index: 0 };

test.each([
  [{ A: { main: [target] } }],
  [{ A: { main: target } }],
  [{ A: { main: [['B']] } }],
  [{ A: [[target]] }],
])('shows the right form for %j', (connections) => {
  const sketch = { nodes: { A: 'manualTrigger', B: 'noOp' }, rest: { connections } };
  expect(findingsOf('broken-connection', sketch)).toMatchObject([
    { fix: expect.stringContaining('[[{ "node"') },
  ]);
});
