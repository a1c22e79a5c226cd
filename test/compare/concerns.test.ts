import { describe, expect, test } from 'vitest';
import { comparisonOf } from '../support/compare.ts';

const concernsOf = (before, after) =>
  comparisonOf(before, after).concerns.map(({ kind, node }) => [kind, node]);
const after = (node, isConnected = true) => ({
  nodes: { Start: 'manualTrigger', Node: node },
  routes: isConnected ? ['Start > Node'] : [],
});
const request = (url) => ({ type: 'httpRequest', parameters: { url } });

describe('actions', () => {
  test.each([
    ['a read that now sends', after({ type: 'gmail', parameters: { operation: 'getAll' } }), after('gmail')],
    ['an action that is enabled', after({ type: 'gmail', disabled: true }), after('gmail')],
    ['an action that is connected', after('gmail', false), after('gmail')],
    ['a node of unknown type', after('noOp'), after('acme.thing')],
  ])('%s is new', (_, before, now) => {
    expect(concernsOf(before, now)).toEqual([['new-action', 'Node']]);
    expect(concernsOf(now, before)).toEqual([]);
  });

  test('another host is a concern, and another path is not', () => {
    const before = after(request('https://a.example/one'));
    expect(concernsOf(before, after(request('https://b.example/one')))).toEqual([['changed-action', 'Node']]);
    expect(concernsOf(before, after(request('https://a.example/two')))).toEqual([]);
  });
});

test('more model calls', () => {
  const [once, retried] = [after('chainLlm'), after({ type: 'chainLlm', retryOnFail: true })];
  const looping = { ...once, routes: ['Start > Node > Node'] };
  const messages = (before, now) => comparisonOf(before, now).concerns.map(({ message }) => message);
  expect(messages(once, retried)).toEqual(['one item can now cause up to 3 model calls, where it was 1']);
  expect(messages(once, looping)).toEqual([
    'one item can now cause any number of model calls, where it was 1',
  ]);
  expect(messages(retried, once)).toEqual([]);
});

test('a workflow that now starts by itself', () => {
  const live = { nodes: { Start: 'manualTrigger', Hook: 'webhook' }, rest: { active: true } };
  expect(concernsOf({ nodes: { Start: 'manualTrigger' } }, live)).toEqual([
    ['activated', null],
    ['new-trigger', 'Hook'],
  ]);
});

test('a finding on a renamed node is not new', () => {
  const { newFindings, clearedFindings } = comparisonOf(
    { nodes: { Old: 'gmail' } },
    { nodes: { New: 'gmail', Post: 'slack' } },
  );
  expect(new Set(newFindings.map(({ node }) => node))).toEqual(new Set(['Post']));
  expect(clearedFindings).toEqual([]);
});
