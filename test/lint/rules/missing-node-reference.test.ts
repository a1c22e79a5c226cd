import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { branch, code, editFields } from '../../support/nodes.ts';

const others = { Start: 'manualTrigger', Before: 'noOp', Beside: 'noOp', After: 'noOp', Hook: 'webhook' };
const routes = ['Start > Before > Reader > After', 'Start > Beside'];
const found = (Reader) => findingsOf('missing-node-reference', { nodes: { ...others, Reader }, routes });
const reads = (source) => editFields({ x: `={{ ${source} }}` });

test.each([
  reads("$('Gone').item.json.x"),
  reads('$node["Gone"].json.x'),
  reads('$node.Gone.json.x'),
  reads('$items("Gone")'),
  reads('$item(0).$node["Gone"].json'),
  reads('$(`Gone`).isExecuted'),
  code("return $('Gone').all();"),
  { type: 'code', parameters: { language: 'python', pythonCode: "return _('Gone').all()" } },
  {
    type: 'postgres',
    parameters: { operation: 'executeQuery', query: "select {{ $('Gone').item.json.x }}" },
  },
])('finds the lost node in %j', (node) => {
  expect(found(node)).toMatchObject([
    { marked: expect.stringContaining('Gone'), message: expect.stringContaining('no node has that name') },
  ]);
});

test.each([
  ["$('After').first()", 'cannot have run'],
  ["$('Reader').last()", 'cannot have run'],
  ["$('Hook').first()", 'cannot have run'],
  ["$('Beside').item", 'no route leads'],
])('finds that %s is too early', (source, message) => {
  expect(found(reads(source))).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test.each([
  reads("$('Before').item.json.x"),
  reads("$('Beside').first().json.x"),
  reads("$('After').params.x"),
  reads("$('Hook').isExecuted ? $('Hook').item.json.x : ''"),
  reads("$('Be' + 'fore').item"),
  reads(`"$('Gone')"`),
  code("// $('Gone')\nconst $ = (x) => x;\nreturn $('div');"),
  code("try { return $('Hook').all(); } catch { return []; }"),
  { type: 'code', parameters: { language: 'python', pythonCode: "# _('Gone')\nreturn []" } },
  { ...reads("$('Gone').item"), disabled: true },
  { type: 'httpRequest', parameters: { sendBody: false, jsonBody: "={{ $('Gone').item }}" } },
])('passes %j', (node) => expect(found(node)).toEqual([]));

test('judges a sub-node by the node that it serves', () => {
  const memory = (name) => ({
    type: 'memoryBufferWindow',
    parameters: { sessionIdType: 'customKey', sessionKey: `={{ $('${name}').item.json.id }}` },
  });
  const sketch = (name) => ({
    nodes: { ...others, Reader: 'agent', Memory: memory(name) },
    routes: [...routes, 'Memory > Reader'],
  });
  expect(findingsOf('missing-node-reference', sketch('Before'))).toEqual([]);
  expect(findingsOf('missing-node-reference', sketch('After'))).toHaveLength(1);
});

test('suggests the renamed node, and reports it once under team', () => {
  const sketch = { nodes: { Input1: 'noOp', A: reads("$('Input').item"), B: reads("$('Input').item") } };
  expect(findingsOf('missing-node-reference', sketch)).toHaveLength(2);
  expect(findingsOf('missing-node-reference', sketch, { preset: 'team' })).toMatchObject([
    { fix: expect.stringContaining('"Input1"') },
  ]);
});

test('finds a read ahead in a node that is fed twice', () => {
  const sketch = {
    nodes: { ...others, Reader: reads("$('After').first()") },
    routes: [...routes, 'Beside > Reader'],
  };
  expect(findingsOf('missing-node-reference', sketch)).toHaveLength(1);
});

test.each([
  ['.item of a node on one of them', "$('Large').item.json.id", ['warning']],
  ['.item of a node on each', "$('Large').item.json.id + $('Small').item.json.id", ['warning']],
  ['.item of a node before both', "$('Hook').item.json.id", []],
  ['.first() of a node that may have run', "$('Large').first().json.id", []],
  ['a read behind a test', "$json.isLarge ? $('Large').item.json.id : 0", []],
])('where two routes meet, %s', (_, source, severities) => {
  const nodes = { Hook: 'webhook', Large: 'noOp', Small: 'noOp', Reader: reads(source) };
  const findings = findingsOf('missing-node-reference', {
    nodes,
    routes: ['Hook > Large > Reader', 'Hook > Small > Reader'],
  });
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test.each([
  ['a second trigger', 'chatTrigger', 'noOp', 1],
  ['a second trigger that is disabled', { type: 'chatTrigger', disabled: true }, 'noOp', 0],
  ['a second trigger, and an If in between', 'chatTrigger', branch('={{ $json.update_id }}', 'exists'), 0],
])('a read of the trigger, with %s', (_, Chat, Step, count) => {
  const nodes = { Bot: 'telegramTrigger', Chat, Step, Reader: reads("$('Bot').first().json.message") };
  const routes = ['Bot > Step > Reader', 'Chat > Step'];
  expect(findingsOf('missing-node-reference', { nodes, routes })).toHaveLength(count);
});

const merge = (parameters) => ({ type: 'merge', parameters });
const COMBINE = merge({ mode: 'combine', combineBy: 'combineAll' });
const LARGE = "$('Large').item.json.id";

test.each([
  ['appends', merge({}), '1:Join', reads(LARGE), 1],
  ['appends, read with .first()', merge({}), '1:Join', reads("$('Large').first().json.id"), 0],
  ['appends, read for the first item only', merge({}), '1:Join', code(`return { id: ${LARGE} };`), 0],
  ['combines', COMBINE, '1:Join', reads(LARGE), 0],
  ['has both at one input', COMBINE, 'Join', reads(LARGE), 1],
  ['chooses that route', merge({ mode: 'chooseBranch' }), '1:Join', reads(LARGE), 0],
  ['chooses the other', merge({ mode: 'chooseBranch', useDataOfInput: 2 }), '1:Join', reads(LARGE), 1],
])('a node on one route to a Merge that %s', (_, Join, input, Reader, count) => {
  const nodes = { Hook: 'webhook', Large: 'noOp', Small: 'noOp', Join, Reader };
  const routes = ['Hook > Large > Join > Reader', `Hook > Small > ${input}`];
  expect(findingsOf('missing-node-reference', { nodes, routes })).toHaveLength(count);
});

test.each([
  ['team', 1],
  ['strict', 2],
])('two readers of a trigger that one route lacks, under %s', (preset, count) => {
  const read = reads("$('Bot').item.json.message");
  const nodes = { Bot: 'telegramTrigger', Chat: 'chatTrigger', One: read, Two: read };
  const routes = ['Bot > One > Two', 'Chat > One'];
  expect(findingsOf('missing-node-reference', { nodes, routes }, { preset })).toHaveLength(count);
});
