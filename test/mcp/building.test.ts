import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';
import { startServer } from './client.ts';

const TEAM = { 'flowlatch.config.json': '{ "preset": "team" }' };
const add = (name, type, parameters = {}) => ({ tool: 'add_node', name, type, parameters });
const connect = (from, to) => ({ tool: 'connect_nodes', from, to });

async function dailySummary() {
  const server = await startServer(TEAM);
  await server.call('new_workflow', { name: 'Daily', path: 'daily.json' });
  await server.call('edit', {
    edits: [
      add('By hand', 'manualTrigger'),
      add('Daily', 'scheduleTrigger'),
      add('Fetch', 'httpRequest', { url: 'https://example.com/orders' }),
      add('Sum up', 'chainLlm', { promptType: 'define', text: '=Sum up: {{ $json.orders }}' }),
      add('Model', 'lmChatOpenAi'),
      add('Post', 'slack', {
        select: 'channel',
        channelId: { mode: 'name', value: 'sales' },
        text: '={{ $json.text }}',
      }),
      ...[
        ['By hand', 'Fetch'],
        ['Daily', 'Fetch'],
        ['Fetch', 'Sum up'],
        ['Model', 'Sum up'],
        ['Sum up', 'Post'],
      ].map(([from, to]) => connect(from, to)),
    ],
  });
  return server;
}

const RUN = { start: 'Daily', answers: { Fetch: [{ orders: 12 }] }, replies: ['Twelve orders.'] };
const BY_HAND = `# Keep this note.
defaults:
  vars: { agent: 007, phone: +4930123, id: 12345678901234567890, text: '12' }
  input:
    none:
    yes: true
`;
const POSTS = { name: 'posts', expect: { sent: [{ node: 'Post', parameters: { text: 'Twelve orders.' } }] } };

test('a run takes a trigger and answers, and is short unless more is asked for', async () => {
  const { call } = await dailySummary();
  expect(await call('run')).toMatch(
    /^unsupported: "Fetch" needs an answer.*`answers`.*\n\{"Fetch":\[\{\}\]\}/,
  );
  const short = await call('run', RUN);
  expect(short).toMatch(/^success.*\nRoute: Daily: 1 item > Fetch[^]*Sent by "Post": .*Twelve orders/);
  expect(short).not.toContain('Sum up: 12');
  expect(await call('run', { ...RUN, full: true })).toContain('| Sum up: 12');
  expect(await call('run', { ...RUN, show: ['Fetch'] })).toContain('Items of "Fetch": [{"orders":12}]');
});

test('a scenario is saved beside the workflow only if it passes, and catches a later edit', async () => {
  const { cwd, call, refused } = await dailySummary();
  const path = join(cwd, 'daily.scenarios.yaml');
  await call('run', RUN);
  expect(await refused('save_scenario', POSTS)).toContain('save the draft first');
  await call('save');
  expect(await refused('save_scenario', { name: 'quiet', expect: { skips: ['Post'] } })).toContain(
    'does not pass',
  );
  expect(existsSync(path)).toBe(false);

  await call('save_scenario', POSTS);
  writeFileSync(path, `\uFEFF${BY_HAND}${readFileSync(path, 'utf8')}`.replaceAll('\n', '\r\n'));
  expect(await refused('save_scenario', POSTS)).toContain('set overwrite');
  await call('save_scenario', { ...POSTS, overwrite: true });
  await call('run', { ...RUN, replies: [{ status: 500 }] });
  await call('save_scenario', { name: 'no model', expect: { status: 'error', skips: ['Post'] } });
  expect(readFileSync(path, 'utf8')).toContain(BY_HAND);
  expect(flowlatch(['test', '.'], { cwd }).stdout).toContain('2 passed');

  await call('update_node', { name: 'Post', parameters: { text: 'Hello' } });
  expect(await call('test')).toContain('1 passed, 1 failed');
});

test('a scenario is not written with a secret, or through a link out of the folder', async () => {
  const { cwd, call, refused } = await dailySummary();
  await call('save');
  const shown = await call('run', { ...RUN, replies: [`${'x '.repeat(215)}${openAiKey('reply')}`] });
  expect(shown).not.toContain('sk-proj');
  expect(await refused('save_scenario', { name: 'a', expect: {} })).toContain('holds a secret');
  await call('run', RUN);
  symlinkSync(join(folderWith({}), 'other.yaml'), join(cwd, 'daily.scenarios.yaml'));
  expect(await refused('save_scenario', POSTS)).toContain('outside the folder');
});

test('several edits are made together or not at all', async () => {
  const { call, refused } = await dailySummary();
  expect(await refused('edit', { edits: [add('End', 'noOp'), connect('Post', 'Nobody')] })).toContain(
    'edit 2 (connect_nodes)',
  );
  expect(await refused('edit', { edits: [{ tool: 'remove_node', node: 'Post' }] })).toContain(
    'edit 1 (remove_node)',
  );
  expect(await call('get_workflow')).not.toContain('"End"');
});

test("an edit's reply has the verdict, and the findings on its node with their paths", async () => {
  const { call } = await dailySummary();
  expect(await call('update_node', { name: 'Post', parameters: { text: '{{ $json.text }}' } })).toMatch(
    /^Verdict: Do not import[^]*caused error\[expression-not-enabled\].* At: parameters.text. Fix: start the value with =/,
  );
  expect(await call('update_node', { name: 'Post', settings: { notes: 'A note' } })).toContain(
    'still error[expression-not-enabled]',
  );
  expect(await call('explain_rule', { rule: 'expression-not-enabled' })).toMatch(
    /Good: .*"=\{\{ \$json.id \}\}"/,
  );
});

test("an approval tool stands between an agent and its calendar, and a person's no stops the booking", async () => {
  const { call } = await startServer(TEAM);
  await call('new_workflow', { name: 'Calendar' });
  const built = await call('edit', {
    edits: [
      add('Chat', 'chatTrigger', { options: { responseMode: 'responseNodes' } }),
      add('Agent', 'agent'),
      add('Model', 'lmChatOpenAi'),
      add('Book', 'googleCalendarTool', {
        calendar: { mode: 'id', value: 'team@example.com' },
        start: "={{ $fromAI('start') }}",
      }),
      add('Review', 'slackHitlTool', {
        message: '={{ $tool.parameters }}',
        user: { mode: 'id', value: 'U1' },
      }),
      ...[
        ['Chat', 'Agent'],
        ['Model', 'Agent'],
        ['Book', 'Review'],
        ['Review', 'Agent'],
      ].map(([from, to]) => connect(from, to)),
    ],
  });
  expect(built).toMatch(/^Verdict: No problem found/);
  expect(await call('run')).toMatch(/give its item as `input`.*chatInput/);
  const answered = (approved) =>
    call('run', {
      input: { chatInput: 'Book noon', sessionId: '1' },
      replies: [{ tool: 'Book', input: { start: '2026-03-04T12:00:00Z' } }, 'Done.'],
      answers: { Review: [{ data: { approved } }] },
    });
  expect(await answered(true)).toContain('Sent by "Book"');
  expect(await answered(false)).not.toContain('Sent by "Book"');
});

test("a sheet's columns get the schema without which n8n appends no row", async () => {
  const { call } = await dailySummary();
  const columns = { mappingMode: 'defineBelow', value: { total: '1' } };
  await call('add_node', {
    name: 'Sheet',
    type: 'googleSheets',
    parameters: { operation: 'append', columns },
  });
  expect(await call('get_workflow', { node: 'Sheet' })).toContain(
    '"schema":[{"id":"total","displayName":"total"',
  );
});

test('a workflow in the folder that the draft calls is linted, run, and named in its scenarios', async () => {
  const child = (value) =>
    exportText({
      nodes: {
        In: { type: 'executeWorkflowTrigger', parameters: { inputSource: 'passthrough' } },
        Greet: {
          type: 'set',
          parameters: { assignments: { assignments: [{ name: 'to', type: 'string', value }] } },
        },
      },
      routes: ['In > Greet'],
      rest: { id: 'child', name: 'Child' },
    });
  const { cwd, call, refused } = await startServer({
    ...TEAM,
    'parts/child.json': child('{{ $json.name }}'),
  });
  await call('new_workflow', { name: 'Parent', path: 'parent.json' });
  const workflowId = { mode: 'id', value: 'child' };
  await call('edit', {
    edits: [
      add('Start', 'manualTrigger'),
      add('Call', 'executeWorkflow', { workflowId }),
      connect('Start', 'Call'),
    ],
  });
  expect(await refused('save')).toContain('in "Child", which it runs: 1 error');

  writeFileSync(join(cwd, 'parts/child.json'), child('={{ $json.name }}'));
  await call('save');
  expect(await call('run', { input: { name: 'A' } })).toContain('[{"to":"A"}]');
  await call('save_scenario', { name: 'greets', expect: { outputs: { Call: [{ to: 'A' }] } } });
  expect(flowlatch(['test', '.'], { cwd }).stdout).toContain('1 passed');
});
