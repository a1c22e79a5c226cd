import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';

const after = (Node, rest = {}, Start = 'manualTrigger') =>
  exportText({ nodes: { Start, Node }, routes: ['Start > Node'], rest });
const calling = (value) => ({
  type: 'executeWorkflow',
  parameters: { workflowId: { __rl: true, mode: 'id', value } },
});
const called = (id, Node = 'noOp') =>
  after(
    Node,
    { id, name: 'Helper' },
    { type: 'executeWorkflowTrigger', parameters: { inputSource: 'passthrough' } },
  );
const request = { type: 'httpRequest', parameters: { url: 'https://example.com/' } };
const python = { type: 'code', parameters: { language: 'pythonNative', pythonCode: 'return _items' } };

function verdicts(files, ...args) {
  const { stdout } = flowlatch(['lint', '.', '--format', 'json', ...args], { cwd: folderWith(files) });
  return Object.fromEntries(JSON.parse(stdout).files.map(({ path, verdicts }) => [path, verdicts?.[0]]));
}

test('errors, unchecked parts and nothing at all each have their answer', () => {
  const files = {
    'clean.json': after('noOp'),
    'community.json': after('n8n-nodes-acme.thing'),
    'python.json': after(python),
    'caller.json': after(calling('gone')),
    'failing.json': after('noOp', { settings: { errorWorkflow: 'gone' } }),
    'empty.json': '{"nodes":[],"connections":{}}',
    'leaking.json': after({ type: 'noOp', notes: openAiKey() }),
  };
  const readFirst = (kind) => ({ answer: 'read-first', preset: 'team', unchecked: [{ kind }] });
  expect(verdicts(files, '--preset', 'team')).toMatchObject({
    'clean.json': { answer: 'no-problem-found', unchecked: [] },
    'community.json': readFirst('unknown-node'),
    'python.json': readFirst('python'),
    'caller.json': readFirst('sub-workflow'),
    'failing.json': readFirst('error-workflow'),
    'empty.json': readFirst('no-nodes'),
    'leaking.json': {
      answer: 'do-not-import',
      found: [{ rule: 'leaked-credential', severity: 'error', count: 1 }],
    },
  });
});

test.each([
  ...['text', 'sarif', 'github', 'junit', 'html'].map((format) => ['lint', format]),
  ...['text', 'json', 'html', 'mermaid'].map((format) => ['show', format]),
  ...['text', 'json', 'markdown', 'html'].map((format) => ['diff', format]),
])('%s has the verdict as %s', (command, format) => {
  const files = command === 'diff' ? ['a.json', 'a.json'] : ['a.json'];
  const cwd = folderWith({ 'a.json': after(python) });
  const { code, stdout } = flowlatch([command, ...files, '--format', format, '--preset', 'team'], { cwd });
  expect(code).toBe(0);
  expect(stdout).toMatch(/Read first|read-first/);
  expect(stdout).toMatch(/Preset: team|"preset": ?"team"/);
  expect(stdout).toContain('is Python');
});

describe('what the settings hid', () => {
  const files = { 'a.json': after(request) };
  const ignore = [{ rule: 'external-action', files: ['a.json'], reason: 'Agreed.' }];

  test.each([
    ['an ignore', { ignore }, { hidden: 1, lowered: 0 }],
    ['an allowance', { allow: { hosts: ['example.com'] } }, { hidden: 1, lowered: 0 }],
    ['a rule that is off', { rules: { 'external-action': 'off' } }, { hidden: 1, lowered: 0 }],
    ['a milder rule', { rules: { 'external-action': 'info' } }, { hidden: 0, lowered: 1 }],
  ])('%s', (_, config, counts) => {
    const path = 'flowlatch.config.json';
    expect(verdicts({ ...files, [path]: JSON.stringify(config) }, '--trust')['a.json']).toMatchObject({
      answer: 'no-problem-found',
      config: { path, ...counts },
    });
  });

  test('a baseline', () => {
    const cwd = folderWith(files);
    flowlatch(['lint', 'a.json', '--write-baseline'], { cwd });
    expect(flowlatch(['lint', 'a.json', '--trust'], { cwd }).stdout).toMatch(
      /^No problem found \(a.json\). Preset: strict. The baseline flowlatch.baseline.json hid [1-9]/,
    );
  });
});

describe('a workflow that is called by id', () => {
  const caller = after(calling('sub1'));

  test.each([
    ['as it is downloaded', called('sub1')],
    ['in a list', `[${called('other')},${called('sub1')}]`],
    ['in UTF-16', Buffer.from(`\uFEFF${called('sub1')}`, 'utf16le')],
    ['encoded twice', JSON.stringify(called('sub1'))],
  ])('is found %s', (_, content) => {
    expect(verdicts({ 'a.json': caller, 'b.json': content })['a.json'].unchecked).toEqual([]);
  });

  test.each([7, '0f8fad5b-d9cb-469f-a165-70867728950e'])('is found by the id %s', (id) => {
    expect(verdicts({ 'a.json': after(calling(`${id}`)), 'b.json': called(id) })['a.json'].unchecked).toEqual(
      [],
    );
  });

  test('is found in the same archive', () => {
    const files = {
      'all.zip': zipSync({ 'a.json': Buffer.from(caller), 'b.json': Buffer.from(called('sub1')) }),
    };
    expect(verdicts(files)['all.zip/a.json'].unchecked).toEqual([]);
  });

  test('is found as an error workflow', () => {
    const files = {
      'a.json': after('noOp', { settings: { errorWorkflow: 'sub1' } }),
      'b.json': called('sub1'),
    };
    expect(verdicts(files)['a.json'].unchecked).toEqual([]);
  });

  test.each([
    ['two files', { 'b.json': called('sub1'), 'c.json': called('sub1') }],
    ['one file', { 'a.json': `[${caller},${called('sub1')},${called('sub1')}]` }],
  ])('is unknown where its id is there twice, in %s', (_, files) => {
    expect(verdicts({ 'a.json': caller, ...files })['a.json'].unchecked).toMatchObject([
      { kind: 'sub-workflow' },
    ]);
  });

  test("counts in its caller's verdict, and its secrets are masked there", () => {
    const key = openAiKey();
    const cwd = folderWith({
      'a.json': caller,
      'b.json': called('sub1', request).replaceAll('"Node"', `"${key}"`),
    });
    const { stdout } = flowlatch(['show', 'a.json', 'b.json'], { cwd });
    expect(stdout).toMatch(/^Do not import: .*leaked-credential/);
    expect(stdout).toContain('example.com');
    expect(stdout + flowlatch(['lint', '.'], { cwd }).stdout).not.toContain(key.slice(-12));
  });

  test.each(['cut.json', 'gone.json'])('is an error in a named file that cannot be read, %s', (name) => {
    const cwd = folderWith({ 'a.json': caller, 'cut.json': called('sub1').slice(0, -9) });
    expect(flowlatch(['show', 'a.json', name], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`cannot read ${name}`),
    });
  });

  test('is found by diff', () => {
    const cwd = folderWith({ 'old.json': after('noOp'), 'new.json': caller, 'subs/b.json': called('sub1') });
    expect(flowlatch(['diff', 'old.json', 'new.json'], { cwd }).stdout).toContain('new outside action');
    expect(flowlatch(['diff', 'old.json', 'new.json', '--with', 'subs'], { cwd }).stdout).not.toContain(
      'outside action',
    );
  });

  test('gives the same result in any order and on several threads, also in a circle of calls', () => {
    const names = Array.from({ length: 240 }, (_, at) => `${at}.json`);
    const next = (at) => (at % 3 === 2 ? (at % 2 ? request : calling(`w${at - 2}`)) : calling(`w${at + 1}`));
    const cwd = folderWith(Object.fromEntries(names.map((name, at) => [name, called(`w${at}`, next(at))])));
    const lint = (paths) =>
      JSON.parse(flowlatch(['lint', ...paths, '--format', 'json'], { cwd }).stdout).files;
    const all = lint(names);
    expect(lint(names.toReversed()).toReversed()).toEqual(all);
    expect(lint(names.slice(-6))).toEqual(all.slice(-6));
    expect(all[3].findings.map(({ message }) => message).join()).toContain('makes an HTTP request');
  });
});
