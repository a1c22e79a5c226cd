import { describe, expect, test } from 'vitest';
import { ifTrue } from '../../src/lint/example-nodes.ts';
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

const messagesOf = (before, now) =>
  comparisonOf(before, now).concerns.map(({ kind, message }) => `${kind}: ${message}`);
const mail = (sendTo) => ({ type: 'gmail', parameters: { sendTo, subject: 'Hello', message: 'Hello' } });

describe('approvals', () => {
  const Approve = {
    type: 'gmail',
    parameters: {
      sendTo: 'desk@example.com',
      operation: 'sendAndWait',
      approvalOptions: { values: { approvalType: 'double' } },
    },
  };
  const nodes = {
    Start: 'manualTrigger',
    Approve,
    Yes: ifTrue('={{ $json.data.approved }}'),
    Post: 'twitter',
  };
  const before = { nodes, routes: ['Start > Approve > Yes > Post'] };

  test.each([
    ['swapped branches', { routes: ['Start > Approve > Yes', 'Yes:1 > Post'] }, 'now runs after a no'],
    [
      'a test that is turned round',
      { nodes: { ...nodes, Yes: ifTrue('={{ !$json.data.approved }}') } },
      'now runs after a no',
    ],
    ['a way round', { routes: [...before.routes, 'Start > Post'] }, 'can now run without one'],
    ['an answer that is not tested', { routes: ['Start > Approve > Post'] }, 'can now run without one'],
    [
      'a test of something else',
      { nodes: { ...nodes, Yes: ifTrue('={{ true }}') } },
      'can now run without one',
    ],
  ])('%s', (_, change, now) => {
    expect(messagesOf(before, { ...before, ...change })).toEqual([
      `approval-gone: "Post" ran only after a person's yes, and ${now}`,
    ]);
  });

  test('a tool that no longer goes through its review', () => {
    const nodes = { Start: 'manualTrigger', Agent: 'agent', Review: 'gmailHitlTool', Post: 'twitterTool' };
    const reviewed = { nodes, routes: ['Start > Agent', 'Post > Review > Agent'] };
    expect(
      concernsOf(reviewed, { nodes, routes: ['Start > Agent', 'Review > Agent', 'Post > Agent'] }),
    ).toEqual([['approval-gone', 'Post']]);
  });

  test('a step that is added after the yes is no concern', () => {
    expect(
      concernsOf(before, {
        nodes: { ...nodes, Step: 'noOp' },
        routes: ['Start > Approve > Yes > Step > Post'],
      }),
    ).toEqual([]);
  });
});

describe('branches', () => {
  const nodes = { Start: 'webhook', Paid: ifTrue('={{ $json.body.paid }}'), Ship: mail('a@example.com') };
  const before = { nodes, routes: ['Start > Paid > Ship'] };

  test.each([
    ['that node is gone', { nodes: { Start: nodes.Start, Ship: nodes.Ship }, routes: ['Start > Ship'] }],
    [
      'that node is now disabled',
      { ...before, nodes: { ...nodes, Paid: { ...nodes.Paid, disabled: true } } },
    ],
    ['can now run otherwise', { nodes, routes: ['Start > Paid', 'Paid:1 > Ship'] }],
    ['can now run otherwise', { nodes, routes: ['Start > Paid > Ship', 'Paid:1 > Ship'] }],
  ])('%s', (now, changed) => {
    expect(messagesOf(before, changed)).toEqual([
      `branch-gone: "Ship" ran only on the "true" branch of "Paid", and ${now}`,
    ]);
  });

  test('a new branch, or one that led to no action, is no concern', () => {
    expect(concernsOf({ nodes, routes: ['Start > Ship'] }, before)).toEqual([]);
    const idle = { ...nodes, Ship: 'noOp' };
    expect(concernsOf({ ...before, nodes: idle }, { nodes: idle, routes: ['Start > Ship'] })).toEqual([]);
  });
});

describe('other parties', () => {
  test('another recipient', () => {
    expect(messagesOf(after(mail('a@example.com')), after(mail('b@example.com')))).toEqual([
      'changed-recipient: "Node" now sends to b@example.com, where it was a@example.com',
    ]);
  });

  const through = (value, Node, name = 'Settings') => ({
    nodes: {
      Start: 'manualTrigger',
      [name]: {
        type: 'set',
        parameters: { assignments: { assignments: [{ name: 'to', type: 'string', value }] } },
      },
      Node,
    },
    routes: [`Start > ${name} > Node`],
  });

  test('a recipient or a host that an earlier node sets', () => {
    const [send, call] = [mail('={{ $json.to }}'), request('={{ $json.to }}')];
    expect(concernsOf(through('a@example.com', send), through('b@example.com', send))).toEqual([
      ['changed-recipient', 'Node'],
    ]);
    expect(concernsOf(through('https://a.example/', call), through('https://b.example/', call))).toEqual([
      ['changed-host', 'Node'],
    ]);
    expect(concernsOf(through('https://a.example/1', call), through('https://a.example/2', call))).toEqual(
      [],
    );
  });

  test('a rename changes no recipient', () => {
    const named = (name) => through('={{ $now }}', mail(`={{ $('${name}').item.json.to }}`), name);
    expect(concernsOf(named('Old'), named('New'))).toEqual([]);
  });

  test("another host for a model's prompts", () => {
    const model = (options) => ({ nodes: { Model: { type: 'lmChatOpenAi', parameters: { options } } } });
    expect(messagesOf(model({}), model({ baseURL: 'https://b.example/v1' }))).toEqual([
      'changed-host: "Model" now connects to b.example',
    ]);
  });

  test.each([
    ['webhook', 'headerAuth'],
    ['httpRequest', 'genericCredentialType'],
  ])('%s without its authentication', (type, authentication) => {
    const [closed, open] = [
      { nodes: { Node: { type, parameters: { authentication } } } },
      { nodes: { Node: type } },
    ];
    expect(concernsOf(closed, open)).toEqual([['authentication-gone', 'Node']]);
    expect(concernsOf(open, closed)).toEqual([]);
  });
});
