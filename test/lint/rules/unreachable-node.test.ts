import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

const nodes = { Start: 'manualTrigger', A: 'noOp', B: 'noOp', C: 'noOp' };
const found = (routes, more = {}) => findingsOf('unreachable-node', { nodes: { ...nodes, ...more }, routes });

test.each([
  ['steps that are joined to each other', ['Start > A', 'B > C'], 'B', 'warning'],
  ['a trigger that leads nowhere', [], 'A', 'warning'],
  ['spare nodes', ['Start > A'], 'B', 'info'],
])('reports %s once', (_, routes, node, severity) =>
  expect(found(routes)).toMatchObject([{ node, severity }]),
);

test('passes deactivated steps, and those after what may be a community trigger', () => {
  const off = { type: 'noOp', disabled: true };
  expect(found(['Start > A', 'B > C'], { B: off, C: off })).toEqual([]);
  expect(found(['Start > A', 'B > C'], { B: 'n8n-nodes-shop.watch' })).toEqual([]);
});

test('leaves a broken connection to its own rule', () =>
  expect(found(['Start > Gone', 'A > B > C'])).toEqual([]));

test('asks a trigger of a whole workflow, and not of copied nodes', () => {
  const part = { nodes: { A: 'noOp', B: 'noOp' }, routes: ['A > B'] };
  expect(findingsOf('unreachable-node', part)).toEqual([]);
  expect(findingsOf('unreachable-node', { ...part, rest: { name: 'Whole' } })).toHaveLength(1);
});
