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

describe('checks', () => {
  const check = {
    type: 'code',
    parameters: { jsCode: 'if ($json.text !== "yes") throw new Error("no"); return $json;' },
  };
  const parsing = {
    type: 'code',
    parameters: { jsCode: 'try { return JSON.parse($json.text); } catch (error) { throw error; }' },
  };
  const guarded = (Guard, route = 'Start > Ask > Guard > Save') => ({
    nodes: { Start: 'manualTrigger', Ask: 'chainLlm', ...(Guard && { Guard }), Save: 'noOp' },
    routes: [route],
  });

  test.each([
    ['is gone', guarded(undefined, 'Start > Ask > Save')],
    ['is now disabled', guarded({ ...check, disabled: true })],
    ['is no longer connected', guarded(check, 'Start > Ask > Save')],
    ['no longer does', guarded(parsing)],
  ])('a check %s', (fate, now) => {
    const message = `"Guard" checked a model's reply, and ${fate}`;
    expect(comparisonOf(guarded(check), now).concerns).toEqual([
      { kind: 'check-gone', node: 'Guard', message },
    ]);
  });

  test('an approval that became a pause', () => {
    expect(concernsOf(guarded({ type: 'wait', parameters: { resume: 'form' } }), guarded('wait'))).toEqual([
      ['check-gone', 'Guard'],
    ]);
  });

  test('a check that went with its model is no concern', () => {
    expect(concernsOf(guarded(check), { nodes: { Start: 'manualTrigger' } })).toEqual([]);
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
