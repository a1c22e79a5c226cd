import { describe, expect, test } from 'vitest';
import { flowOf } from '../../src/analysis/flow/flow.ts';
import { knownFields } from '../../src/analysis/shapes.ts';
import { fieldNames } from '../../src/script/values/objects.ts';
import { workflowOf } from '../support/lint.ts';
import { agent, chain, code, editFields } from '../support/nodes.ts';

const Input = editFields({ id: '1', body: 'text' });
const end = (nodes, routes, rest?) =>
  workflowOf({ nodes: { Start: 'manualTrigger', Input, End: 'noOp', ...nodes }, routes, rest }).byName.get(
    'End',
  )!;
const arriving = (node) => flowOf(node.workflow).get(node)!.arrival.item;
const names = (node) => knownFields(node)?.map(({ name }) => name);
const after = (Step) => names(end({ Step }, ['Start > Input > Step > End']));

describe('the fields after one node', () => {
  test.each([
    ['Edit Fields', editFields({ a: '', 'b.c': '' }), ['a', 'b']],
    ['no dot notation', editFields({ 'b.c': '' }, { options: { dotNotation: false } }), ['b.c']],
    ['other fields kept', editFields({ a: '' }, { includeOtherFields: true }), ['id', 'body', 'a']],
    [
      'selected fields',
      editFields({}, { includeOtherFields: true, include: 'selected', includeFields: 'id, x.y' }),
      ['id', 'y'],
    ],
    [
      'all but some',
      editFields({}, { includeOtherFields: true, include: 'except', excludeFields: 'id' }),
      ['body'],
    ],
    [
      'version 2',
      { type: 'set', typeVersion: 2, parameters: { values: { string: [{ name: 'a' }] } } },
      ['id', 'body', 'a'],
    ],
    ['JSON mode', { type: 'set', parameters: { mode: 'raw', jsonOutput: '{"a":1}' } }, ['a']],
    ['a name like any other', editFields({ constructor: '' }), ['constructor']],
    ['a disabled node', { ...editFields({ a: '' }), disabled: true }, ['id', 'body']],
    ['an If', 'if', ['id', 'body']],
    ['a chain', chain(), ['text']],
    ['an agent', agent(), ['output']],
    ['Aggregate', { type: 'aggregate', parameters: { aggregate: 'aggregateAllItemData' } }, ['data']],
    ['a changed input', code('$json.b = 1; return { ...$json }'), ['id', 'body', 'b']],
    ['a changed variable', code('const out = { a: 1 }; out.b = 2; return out'), ['a', 'b']],
    ['a returned literal', code('return [{ json: { a: 1 } }]'), ['a']],
    ['a spread of the input', code('return { ...$json, a: 1 }'), ['id', 'body', 'a']],
    [
      'mapped items',
      code('return $input.all().map((it) => ({ json: { ...it.json, a: 1 } }))'),
      ['id', 'body', 'a'],
    ],
    [
      'pushed items',
      code('const out = []; for (const x of y) out.push({ json: { a: x } }); return out'),
      ['a'],
    ],
  ])('are known for %s', (_, node, fields) => expect(after(node)).toEqual(fields));

  test.each([
    ['a request', 'httpRequest'],
    ['a computed name', editFields({ '={{ $json.id }}': '' })],
    ['a node that continues on error', { ...chain(), onError: 'continueRegularOutput' }],
    ['a spread of anything else', code('return { ...other, a: 1 }')],
    ['a variable that holds itself', code('const out = [out]; return out')],
  ])('are unknown for %s', (_, node) => expect(after(node)).toBeUndefined());
});

test('routes that differ give every field, but no list of columns', () => {
  const node = end({ Other: editFields({ id: '2' }) }, ['Start > Input > End', 'Start > Other > End']);
  expect(fieldNames(arriving(node))).toEqual(['id', 'body']);
  expect(knownFields(node)).toBeUndefined();
});

test('Loop Over Items hands out what came in, and ends with what came back', () => {
  const nodes = { Loop: 'splitInBatches', Work: editFields({ done: '' }) };
  const routes = ['Start > Input > Loop', 'Loop:1 > Work > Loop'];
  expect(names(end(nodes, [...routes, 'Loop:1 > End']))).toEqual(['id', 'body']);
  expect(names(end(nodes, [...routes, 'Loop > End']))).toEqual(['done']);
});

test('a trigger with pinned data has no known shape', () => {
  expect(arriving(end({}, ['Start > End'])).isOpen).toBe(false);
  expect(arriving(end({}, ['Start > End'], { pinData: { Start: [{ json: { a: 1 } }] } })).isOpen).toBe(true);
});

test('a shape is followed down a chain of 5,000 nodes', () => {
  const steps = Array.from({ length: 5000 }, (_, at) => `Step ${at}`);
  const nodes = Object.fromEntries(steps.map((name) => [name, 'noOp']));
  expect(names(end(nodes, [['Start', 'Input', ...steps, 'End'].join(' > ')]))).toEqual(['id', 'body']);
});
