import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, ROOT } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';
import { startServer } from './client.ts';

const lab = readFileSync(join(ROOT, 'workflows/lab.json'), 'utf8');

async function opened(files: Record<string, string> = {}) {
  const server = await startServer({ 'a.json': lab, ...files });
  await server.call('open_workflow', { path: 'a.json' });
  return server;
}

test('a rename updates connections and references, and a removal reports what it breaks', async () => {
  const { call } = await opened();
  expect(await call('rename_node', { name: 'Synthetic Input', newName: "Bob's input" })).not.toContain(
    'caused',
  );
  expect(await call('get_workflow', { node: 'Model Attempt 2' })).toContain(String.raw`$('Bob\\'s input')`);
  expect(await call('remove_node', { name: "Bob's input" })).toContain(
    'caused error[missing-node-reference]',
  );
});

test('the verdict comes first, and caps the score', async () => {
  const { call } = await startServer();
  await call('new_workflow', { name: 'A' });
  await call('add_node', { name: 'Start', type: 'manualTrigger' });
  expect(await call('lint')).toBe('Verdict: No problem found. Preset: strict.\nScore: 100/100');
  await call('add_node', { name: 'Shell', type: 'executeCommand', parameters: { command: 'ls' } });
  expect(await call('lint')).toMatch(/^Verdict: Do not import[^]*--preset team[^]*Score: [1-3]\d\/100/);
});

describe('connections', () => {
  const nodes = {
    Start: 'manualTrigger',
    Ask: { type: 'chainLlm', parameters: { promptType: 'define', text: 'Hi' } },
    Model: 'lmChatOpenAi',
    Other: 'lmChatAnthropic',
    Parser: 'outputParserStructured',
    Memory: 'memoryBufferWindow',
    Merge: 'merge',
  };
  const draft = { 'a.json': exportText({ nodes, routes: ['Model > Ask', 'Start > Merge'] }) };

  test.each([
    [{ from: 'Parser', to: 'Ask' }, 'Set hasOutputParser to true on "Ask"'],
    [{ from: 'Ask', to: 'Memory' }, 'Attach it to a node such as @n8n/n8n-nodes-langchain.agent'],
    [{ from: 'Other', to: 'Ask' }, 'has "Model": disconnect that first'],
    [{ from: 'Ask', to: 'Start' }, 'connect it the other way'],
    [{ from: 'Ask', to: 'Merge', output: 'error' }, 'set its onError'],
    [{ from: 'Start', to: 'Merge' }, 'already connected'],
    [{ from: 'Nobody', to: 'Ask' }, 'it has "Start", "Ask"'],
  ])('refuses %j with what would fit', async (ends, words) => {
    const { refused } = await opened(draft);
    expect(await refused('connect_nodes', ends)).toContain(words);
  });

  test('takes the first free input of a Merge', async () => {
    const { call } = await opened(draft);
    expect(await call('connect_nodes', { from: 'Ask', to: 'Merge' })).toContain('input 1 of "Merge"');
  });
});

test("starts from the triage template with the user's contract", async () => {
  const { call } = await startServer();
  await call('start_from_triage', {
    fields: [
      { name: 'team', type: 'string', choices: ['billing', 'tech'] },
      { name: 'urgency', type: 'integer', min: 1, max: 5 },
    ],
    item: { profile: 'ticket', item_id: 'T-1', source_text: 'Synthetic ticket.' },
  });
  const reply = (urgency: number) => JSON.stringify({ item_id: 'T-1', team: 'tech', urgency });
  expect(await call('run', { replies: [reply(9), reply(2)] })).toMatch(
    /Triage candidates: 1 row\n.*"urgency":2.*"attempt_count":2/,
  );
  expect(await call('run', { replies: [{ status: 401 }] })).toMatch(
    /^success[^]*Triage review: 1 row\n.*needs_attention/,
  );
});

test.each([
  [
    [
      { name: 'a', type: 'string' },
      { name: 'a', type: 'number' },
    ],
    'two fields have one name',
  ],
  [[{ name: 'a', type: 'number', min: 3, max: 1 }], 'min is above max'],
  [[{ name: 'a', type: 'number', choices: [1, 5], min: 3 }], 'do not apply to choices'],
])('refuses the fields %j', async (fields, words) => {
  const { refused } = await startServer();
  const item = { profile: 'ticket', item_id: 'T-1', source_text: 'Synthetic ticket.' };
  expect(await refused('start_from_triage', { fields, item })).toContain(words);
});

test('calls that are sent at once run in order, and a malformed one leaves the draft as it was', async () => {
  const { call, refused } = await startServer();
  const deep = JSON.parse(`${'{"a":'.repeat(498)}1${'}'.repeat(498)}`);
  const answers = await Promise.all([
    call('new_workflow', { name: 'W' }),
    call('add_node', { name: '__proto__', type: 'noOp' }),
    refused('add_node', { name: 'Text', type: 'noOp', parameters: '{}' }),
    refused('add_node', { name: 'Deep', type: 'community.node', parameters: deep }),
    refused('new_workflow', { name: 'Other', path: '' }),
    call('add_node', { name: 'B', type: 'noOp' }),
    call('connect_nodes', { from: '__proto__', to: 'B' }),
    call('get_workflow'),
  ]);
  expect(answers[3]).toContain('the draft would be unreadable');
  expect(answers[4]).toContain('ends in .json');
  expect(answers.at(-1)).toMatch(/^Draft "W", 2 nodes.\n"__proto__" .* -> "B"/m);
});

describe('files', () => {
  test('stays inside its folder, also through links', async () => {
    const { cwd, refused } = await opened();
    const outside = folderWith({ 'b.json': lab });
    symlinkSync(outside, join(cwd, 'out'));
    symlinkSync(join(outside, 'new.json'), join(cwd, 'dangling.json'));
    for (const path of [
      join(outside, 'b.json'),
      '../b.json',
      'out/b.json',
      'out/deep/c.json',
      'dangling.json',
    ]) {
      expect(await refused('open_workflow', { path })).toContain('outside the folder');
      expect(await refused('save', { path, overwrite: true })).toContain('outside the folder');
    }
    expect(readdirSync(outside)).toEqual(['b.json']);
  });

  test('replaces only the file that it opened, unless told to, and never a file of another kind', async () => {
    const { cwd, call, refused } = await opened({ 'b.json': lab, 'package.json': '{}' });
    await call('save');
    expect(await refused('save', { path: 'b.json' })).toContain('set overwrite');
    expect(await refused('save', { path: 'package.json', overwrite: true })).toContain('not one workflow');
    writeFileSync(join(cwd, 'a.json'), lab.replace('Structured', 'Edited'));
    expect(await refused('save')).toContain('set overwrite');
    expect(await call('save', { overwrite: true })).toContain('Saved a.json.');
  });

  test("saves under the preset that the project's config gives the path", async () => {
    const config = { overrides: [{ files: ['live/*.json'], preset: 'team' }] };
    const { call, refused } = await opened({
      'a.json': exportText({ nodes: { Shell: { type: 'executeCommand', parameters: { command: 'ls' } } } }),
      'flowlatch.config.json': JSON.stringify(config),
    });
    expect(await refused('save')).toContain('external-action');
    expect(await call('save', { path: 'live/a.json' })).toContain('Saved');
  });
});

test('follows a config that comes to describe a node type', async () => {
  const type = 'n8n-nodes-stock.stock';
  const properties = [{ name: 'shelf', displayName: 'Shelf', type: 'string', default: '', required: true }];
  const { cwd, call } = await opened({
    'a.json': exportText({ nodes: { Start: 'manualTrigger', Own: type }, routes: ['Start > Own'] }),
    'nodes.json': JSON.stringify([
      {
        name: type,
        displayName: 'Stock',
        version: 1,
        group: [],
        inputs: ['main'],
        outputs: ['main'],
        properties,
      },
    ]),
  });
  expect(await call('lint')).not.toContain('invalid-parameter');
  writeFileSync(join(cwd, 'flowlatch.config.json'), '{ "nodeDescriptions": ["nodes.json"] }');
  expect(await call('lint')).toContain('invalid-parameter');
});

test('shows no secret, from the file or from a call', async () => {
  const note = (content: string) => ({ type: 'stickyNote', parameters: { content } });
  const { call, refused } = await opened({
    'a.json': exportText({ nodes: { Note: note(openAiKey('file')) } }),
  });
  const answers = [
    await call('get_workflow', { node: 'Note' }),
    await refused('remove_node', { name: openAiKey('call') }),
    await call('update_node', { name: 'Note', parameters: { content: 'Gone' } }),
    await call('diff'),
  ].join('\n');
  expect(answers).toContain('cleared [leaked-credential]');
  expect(answers).not.toMatch(/sk-proj/);
});

test('a draft with unsaved edits is set aside, and can be gone back to', async () => {
  const { call, refused } = await startServer();
  await call('new_workflow', { name: 'First' });
  await call('add_node', { name: 'Start', type: 'manualTrigger' });
  expect(await call('new_workflow', { name: 'Second' })).toContain('set aside');
  expect(await call('open_workflow', {})).toContain('Draft "First", 1 nodes');
  expect(await refused('open_workflow', {})).toContain('give a path');
});
