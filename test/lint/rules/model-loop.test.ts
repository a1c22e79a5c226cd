import { expect, test } from 'vitest';
import { lint } from '../../../src/lint/lint.ts';
import { fromSketch } from '../../../src/nodes/sketch.ts';
import { findingsOf } from '../../support/lint.ts';
import {
  afterModel,
  branch,
  batches,
  chain,
  chainWith,
  code,
  condition,
  ifNode,
  runsWorkflow,
} from '../../support/nodes.ts';

const base = {
  Start: 'manualTrigger',
  Ask: chain(),
  If: 'if',
  Wait: 'wait',
  Called: 'executeWorkflowTrigger',
};
const found = (nodes, routes, preset = 'strict') =>
  findingsOf('model-loop', { nodes: { ...base, ...nodes }, routes }, { preset });
const retry = ['Start > Ask > If:1 > Ask'];
const post = (url, rest = {}) => ({ type: 'httpRequest', parameters: { method: 'POST', url, ...rest } });
const inline = (routes) => ({
  type: 'executeWorkflow',
  parameters: { source: 'parameter', workflowJson: JSON.stringify(fromSketch({ nodes: base, routes })) },
});
const itself = '={{ $workflow.id }}';

test('points at the connection that closes the loop', () => {
  const [finding, ...others] = found({}, ['Start > Wait > Ask > If:1 > Wait']);
  expect(others).toEqual([]);
  expect(finding).toMatchObject({
    node: 'Ask',
    marked: '"Wait"',
    fix: expect.stringContaining('from "If" to "Wait"'),
  });
  expect(finding.route.map(({ node }) => node)).toEqual(['Wait', 'Ask', 'If', 'Wait']);
});

test.each([
  ['an error output', { Ask: chainWith({ onError: 'continueErrorOutput' }) }, ['Start > Ask:1 > Ask']],
  ['a retry inside batches', { L: batches() }, ['Start > L:1 > Ask > If > L', 'If:1 > Ask']],
  ['Reset', { L: batches(true) }, ['Start > L:1 > Ask > L']],
  ['Reset as an expression', { L: batches('={{ true }}') }, ['Start > L:1 > Ask > L']],
  [
    'a Reset on a field that the loop sets',
    { L: batches('={{ $json.valid === false }}'), Check: code('return { valid: false }') },
    ['Start > L:1 > Ask > Check > L'],
  ],
  [
    'a raw body with a prompt',
    { Ask: post('={{ $env.HOST }}', { body: '{"model": "m", "prompt": "p"}' }) },
    retry,
  ],
  [
    'a body of fields',
    {
      Ask: post('={{ $env.HOST }}', {
        bodyParameters: { parameters: [{ name: 'model' }, { name: 'messages' }] },
      }),
    },
    retry,
  ],
  [
    'a command',
    {
      Ask: {
        type: 'executeCommand',
        parameters: { command: 'curl https://api.openai.com/v1/chat/completions' },
      },
    },
    retry,
  ],
  ['a way back from done', { L: batches() }, ['Start > L:1 > Wait > L > Ask > L']],
  [
    'batches that are restarted',
    { L: batches('={{ $json.again }}') },
    ['Start > Wait > L:1 > Ask > L > If > Wait'],
  ],
  ['a model beside the loop', {}, ['Start > Wait > If:1 > Wait > Ask']],
  ['a disabled node on the way', { Wait: { type: 'wait', disabled: true } }, ['Start > Ask > Wait > Ask']],
  ["a provider's node", { Ask: 'anthropic' }, retry],
  [
    'an address in two parts',
    { Ask: post("={{ 'https://api.openai.com/v1/' + 'chat/completions' }}") },
    retry,
  ],
  [
    "a provider's credential",
    { Ask: post('={{ $json.url }}', { nodeCredentialType: 'anthropicApi' }) },
    retry,
  ],
  ['an app on Dify', { Ask: post('https://api.dify.ai/v1/chat-messages') }, retry],
  [
    'a Reset on a field that the loop sets and a later node reads',
    {
      L: batches('={{ $json.valid === false }}'),
      Check: code('return { valid: false }'),
      Count: code('return { n: $json.valid }'),
    },
    ['Start > L:1 > Ask > Check > L > Count'],
  ],
  ['an HTTP request', { Ask: post('https://api.groq.com/openai/v1/chat/completions') }, retry],
  [
    'a chat request to a computed URL',
    { Ask: post('={{ $vars.llm }}', { jsonBody: '{"model": "m", "messages": []}' }) },
    retry,
  ],
  ['code', { Ask: code("return fetch('https://api.anthropic.com/v1/messages');") }, retry],
  ['a community node', { Ask: 'n8n-nodes-deepseek.deepSeek' }, retry],
  ['an inline workflow on the loop', { Ask: inline(['Called > Ask']) }, retry],
  ['a loop in an inline workflow', { Run: inline(['Called > Ask > If:1 > Ask']) }, ['Start > Run']],
  ['a workflow that runs itself', { Run: runsWorkflow(itself) }, ['Called > Ask > Run']],
  ['even in batches', { Run: runsWorkflow(itself), L: batches() }, ['Called > L:1 > Ask > Run > L']],
  [
    'or as a tool',
    { Ask: 'agent', Run: runsWorkflow(itself, 'toolWorkflow') },
    ['Called > Ask', 'Run > Ask'],
  ],
])('finds %s', (_, nodes, routes) => expect(found(nodes, routes)).toHaveLength(1));

test.each([
  ['batches', { L: batches() }, ['Start > L:1 > Ask > L']],
  ['batches of version 2', { L: batches(undefined, 2) }, ['Start > L > Ask > L']],
  [
    'nested batches',
    { L: batches(), M: batches('={{ $node.M.context.done }}') },
    ['Start > L:1 > M:1 > Ask > M > L'],
  ],
  ['a way back to batches that have finished', { L: batches() }, ['Start > Wait > L:1 > Ask > If > Wait']],
  ['polling before the model', {}, ['Start > Wait > If > Ask', 'If:1 > Wait']],
  ['a disabled model', { Ask: chainWith({ disabled: true }) }, retry],
  ['the second output of a disabled If', { If: { type: 'if', disabled: true } }, retry],
  [
    "a provider's list of files",
    { Ask: post('https://api.openai.com/v1/files', { nodeCredentialType: 'openAiApi' }) },
    retry,
  ],
  ['a request for the state of a job', { Ask: post('https://queue.fal.run/a/requests/1/status') }, retry],
  [
    'a tool that runs another branch',
    { Ask: 'agent', Run: runsWorkflow(itself, 'toolWorkflow') },
    ['Start > Ask', 'Run > Ask', 'Called > Wait'],
  ],
])('passes %s', (_, nodes, routes) => expect(found(nodes, routes)).toEqual([]));

test('takes paging for a note under team, and the same fetch again for an error', () => {
  const routes = ['Start > Page > If > Page > Ask'];
  const paging = { Page: post('=https://example.com/{{ $json.next }}') };
  expect(found(paging, routes)).toMatchObject([{ severity: 'error' }]);
  expect(found(paging, routes, 'team')).toMatchObject([{ severity: 'info' }]);
  expect(found({ Page: post('https://example.com') }, routes, 'team')).toMatchObject([{ severity: 'error' }]);
});

test('allows a bounded loop under team only', () => {
  const bounded = { If: ifNode(condition('={{ $runIndex }}', 'gte', 2)) };
  expect(found(bounded, retry)).toMatchObject([{ severity: 'error' }]);
  expect(found(bounded, retry, 'team')).toEqual([]);
  expect(found({}, retry, 'team')).toMatchObject([{ severity: 'error' }]);
});

test.each([
  ['a loop round another workflow', ['Start > Run > If:1 > Run'], ['Called > Ask']],
  ['two workflows that run each other', ['Called > Run'], ['Called > Ask > Run']],
])('finds %s in the same file', (_, first, second) => {
  const file = [
    fromSketch({ nodes: { ...base, Run: runsWorkflow('two') }, routes: first, rest: { id: 'one' } }),
    fromSketch({ nodes: { ...base, Run: runsWorkflow('one') }, routes: second, rest: { id: 'two' } }),
  ];
  const { findings } = lint(JSON.stringify(file, null, 2));
  expect(findings.filter(({ rule }) => rule === 'model-loop')).toHaveLength(1);
});

const ASKS =
  "await this.helpers.httpRequest({ method: 'POST', url: 'https://example.com/v1/chat/completions' })";
const severities = (nodes, routes) =>
  ['strict', 'team'].map((preset) => found(nodes, routes, preset)[0]?.severity);

test.each([
  [`while (!done) done = ${ASKS}`, ['error', 'warning']],
  [`for (let tries = 0; tries < 3; tries++) ${ASKS}`, ['error', undefined]],
  [`async function ask() { if (!(${ASKS})) return ask(); } await ask()`, ['error', 'warning']],
  [`for (const item of $input.all()) ${ASKS}`, [undefined, undefined]],
  [`for (let at = 0; at < items.length; at++) ${ASKS}`, [undefined, undefined]],
  ["while (more) more = await fetch('https://example.com/pages')", [undefined, undefined]],
])('in code: %s', (source, expected) =>
  expect(severities({ Ask: code(source) }, ['Start > Ask'])).toEqual(expected),
);

test('in Python, tells a retry from a loop through the items', () => {
  const python = (loop) =>
    code('', {
      language: 'python',
      pythonCode: `import requests\n${loop}:\n  requests.post('https://a.example/v1/chat/completions')`,
    });
  expect(
    ['while True', 'for item in _items'].map((loop) => found({ Ask: python(loop) }, ['Start > Ask']).length),
  ).toEqual([1, 0]);
});

test.each([
  ['a community node', { Ask: 'n8n-nodes-acme.thing' }, retry, ['error', undefined]],
  ['a workflow that was not given', { Ask: runsWorkflow('other') }, retry, ['error', undefined]],
  [
    'a person on every turn',
    { Wait: { type: 'wait', parameters: { resume: 'form' } } },
    ['Start > Ask > Wait > If:1 > Ask'],
    ['error', undefined],
  ],
  [
    'a question that times out',
    { Wait: { type: 'wait', parameters: { resume: 'form', limitWaitTime: true } } },
    ['Start > Ask > Wait > If:1 > Ask'],
    ['error', 'error'],
  ],
  [
    'code that stops after three runs',
    { Stop: code('if ($runIndex >= 3) return []; return $input.all()') },
    ['Start > Ask > Stop > Ask'],
    ['error', undefined],
  ],
  [
    'a Reset for the node before the loop',
    { L: batches("={{ $prevNode.name === 'Wait' }}") },
    ['Start > Wait > L:1 > Ask > L'],
    [undefined, undefined],
  ],
  [
    'a Reset for a node in the loop',
    { L: batches("={{ $prevNode.name === 'Ask' }}") },
    ['Start > L:1 > Ask > L'],
    ['error', 'error'],
  ],
])('%s, under each preset', (_, nodes, routes, expected) =>
  expect(severities(nodes, routes)).toEqual(expected),
);

test('a counter in static data is a doubt under team, and no bound under strict', () => {
  const Count = code(
    "const kept = $getWorkflowStaticData('node'); return { turns: (kept.turns = (kept.turns ?? 0) + 1) };",
  );
  const sketch = afterModel({ Count, More: branch('={{ $json.turns }}', 'lt', 3) }, [
    'Ask > Count > More > Ask',
  ]);
  const severities = ['team', 'strict'].map(
    (preset) => findingsOf('model-loop', sketch, { preset })[0].severity,
  );
  expect(severities).toEqual(['warning', 'error']);
});
