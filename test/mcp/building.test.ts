import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { openAiKey } from '../support/secrets.ts';
import { add, connect, startServer, TEAM } from './client.ts';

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
      add('Chat', 'chatTrigger'),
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

test('a run says when a list of items was taken for a list of answers', async () => {
  const { call } = await dailySummary();
  const items = [{ orders: 1 }, { orders: 2 }];
  expect(await call('run', { ...RUN, answers: { Fetch: items } })).toContain(
    '"Fetch" has 2 answers and made 1 call',
  );
  expect(await call('run', { ...RUN, answers: { Fetch: [items] } })).not.toContain('Note:');
});

test("a run's warnings are among its notes", async () => {
  const { call } = await dailySummary();
  await call('update_node', { name: 'Fetch', parameters: { url: null } });
  expect(await call('run', RUN)).toMatch(/^Note: .*"Fetch".*URL/m);
});

test('a path changes one part of a parameter, and keeps the rest', async () => {
  const { call, refused } = await dailySummary();
  const update = (parameters) => call('update_node', { name: 'Fetch', parameters });
  const pair = (name, value) => ({ name, value });
  await update({
    options: { timeout: 5, lowercaseHeaders: true },
    sendQuery: true,
    queryParameters: { parameters: [pair('a', '1'), pair('b', '2')] },
  });
  await update({
    'options.lowercaseHeaders': null,
    'options.batching.batch.batchSize': null,
    'options.response.response.neverError': true,
    'queryParameters.parameters[1].value': '3',
    'queryParameters.parameters[2]': pair('c', '4'),
    'queryParameters.parameters[0]': null,
  });
  const { parameters } = JSON.parse((await call('get_workflow', { node: 'Fetch' })).split('\n')[0]!);
  expect(parameters.options).toEqual({ timeout: 5, response: { response: { neverError: true } } });
  expect(parameters.queryParameters).toEqual({ parameters: [pair('b', '3'), pair('c', '4')] });
  for (const [path, reason] of [
    ['options.timeot', 'timeot'],
    ['url.host', 'leads nowhere'],
    ['queryParameters.parameters[9].name', 'leads nowhere'],
  ] as const)
    expect(await refused('update_node', { name: 'Fetch', parameters: { [path]: 'x' } })).toContain(reason);
});

test("a chat agent's run shows what its tools told it, and whether its reply reaches the chat", async () => {
  const { call } = await startServer(TEAM);
  await call('new_workflow', { name: 'Calendar' });
  await call('edit', {
    edits: [
      add('Chat', 'chatTrigger', { 'options.responseMode': 'responseNodes' }),
      add('Agent', 'agent'),
      add('Model', 'lmChatOpenAi'),
      add('Book', 'googleCalendarTool', { calendar: { mode: 'id', value: 'team@example.com' } }),
      add('Review', 'chatHitlTool', { message: 'Book it?' }),
      connect('Chat', 'Agent'),
      connect('Model', 'Agent'),
      connect('Book', 'Review'),
      connect('Review', 'Agent'),
    ],
  });
  const run = {
    input: { chatInput: 'Book noon', sessionId: '1' },
    replies: [{ tool: 'Bok' }, { tool: 'Book' }, 'Not booked.'],
    answers: { Review: [{ data: { approved: false } }] },
  };
  const silent = await call('run', run);
  expect(silent).toContain('Note: the chat never shows what "Agent" gives');
  expect(silent).toContain('Items of "Agent": [{"output":"Not booked."}]');
  expect(silent.match(/^Tool .*/gm)).toEqual([
    expect.stringContaining('Bok is not a valid tool'),
    expect.stringContaining('did not approve'),
  ]);
  await call('edit', {
    edits: [add('Reply', 'chat', { message: '={{ $json.output }}' }), connect('Agent', 'Reply')],
  });
  expect(await call('run', run)).toMatch(/^success.*\nRoute: .* > Reply/);
});

test('a run names the fields of a tool that was given others', async () => {
  const { call } = await startServer(TEAM);
  await call('new_workflow', { name: 'Handbook' });
  await call('edit', {
    edits: [
      add('Chat', 'chatTrigger'),
      add('Agent', 'agent'),
      add('Model', 'lmChatOpenAi'),
      add('Search docs', 'vectorStoreInMemory', { mode: 'retrieve-as-tool', toolDescription: 'Search' }),
      connect('Chat', 'Agent'),
      connect('Model', 'Agent'),
      connect('Search docs', 'Agent'),
    ],
  });
  const run = (input) =>
    call('run', { input: { chatInput: 'Leave?' }, replies: [{ tool: 'Search docs', input }, '25 days.'] });
  expect(await run({ query: 'leave' })).toContain(
    'takes the fields ["input"], and a reply gives it ["query"]',
  );
  expect(await run({ input: 'leave' })).not.toContain('Note:');
  expect(await call('new_workflow', { name: 'Next' })).toContain('goes back to "Handbook"');
});

test("a webhook's run says when its caller gets nothing, and what a classifier's reply must hold", async () => {
  const { call } = await startServer(TEAM);
  await call('new_workflow', { name: 'Orders' });
  await call('edit', {
    edits: [
      add('Hook', 'webhook', { path: 'orders', responseMode: 'responseNode' }),
      add('Sort', 'textClassifier', {
        inputText: '={{ $json.body.text }}',
        categories: { categories: [{ category: 'order' }] },
        options: { fallback: 'other' },
      }),
      add('Model', 'lmChatOpenAi'),
      add('Find', 'dataTable', { operation: 'get', dataTableId: { mode: 'name', value: 'orders' } }),
      add('Answer', 'respondToWebhook'),
      connect('Hook', 'Sort'),
      connect('Model', 'Sort'),
      { ...connect('Sort', 'Find'), output: 'order' },
      connect('Find', 'Answer'),
    ],
  });
  const run = (json) =>
    call('run', {
      input: { body: { text: 'Where is it?' } },
      tables: { orders: { columns: { status: 'string' } } },
      replies: [{ json }],
    });
  expect(await run({ order: true })).toMatch(/^error.*\nNote: .*"required":\["order","fallback"\]/);
  expect(await run({ order: false, fallback: false })).toContain('No output of "Sort" took the item');
  expect(await run({ order: false, fallback: true })).toMatch(/empty response.*ends at "Sort"/);
  expect(await run({ order: true, fallback: false })).toMatch(/empty response.*"Find" gave no items/);
  await call('update_node', { name: 'Find', settings: { alwaysOutputData: true } });
  expect(await run({ order: true, fallback: false })).not.toContain('Note:');
});
