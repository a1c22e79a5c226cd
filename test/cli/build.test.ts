import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { openAiKey } from '../support/secrets.ts';

const template = (steps = '') =>
  `import { manual, table, workflow } from 'flowlatch';\nexport default workflow('Größe', manual()${steps});\n`;
const ACTS = template(".node('Call', 'httpRequest@4.2', { method: 'POST', url: 'https://example.org' })");
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

test("the repository's exports are up to date", () => {
  expect(flowlatch(['build', '--check']).code).toBe(0);
});

test('builds each template of a folder, passes over helpers, and lists the tables', () => {
  const cwd = folderWith({
    'templates/a.ts': template(".insert('Write', table('Queue', { tries: 'number' }), () => ({ tries: 1 }))"),
    'templates/team/b.ts': template(),
    'templates/helper.ts': 'export const one = 1;',
    'templates/a.test.ts': 'throw new Error();',
  });
  const { code, stderr } = flowlatch(['build', '--out', 'out'], { cwd });
  expect(code).toBe(0);
  expect(readdirSync(join(cwd, 'out'), { recursive: true, encoding: 'utf8' }).sort()).toEqual([
    'a.json',
    'team',
    join('team', 'b.json'),
  ]);
  expect(stderr).toMatch(/Queue\n +tries +number/);
});

test('--check fails on a missing or stale export and writes nothing, but allows for Windows line ends', () => {
  const cwd = folderWith({ 'templates/a.ts': template() });
  const check = () => flowlatch(['build', '--check'], { cwd }).code;
  expect([check(), existsSync(join(cwd, 'workflows'))]).toEqual([1, false]);
  flowlatch(['build'], { cwd });
  writeFileSync(join(cwd, 'workflows/a.json'), read(cwd, 'workflows/a.json').replaceAll('\n', '\r\n'));
  expect(check()).toBe(0);
  writeFileSync(join(cwd, 'templates/a.ts'), template(".set('More', { a: 1 })"));
  expect(check()).toBe(1);
});

test('an export that lint rejects is written only under another preset or --no-lint', () => {
  const cwd = folderWith({ 'templates/a.ts': template() });
  flowlatch(['build'], { cwd });
  const before = read(cwd, 'workflows/a.json');
  writeFileSync(join(cwd, 'templates/a.ts'), ACTS);
  const rejected = flowlatch(['build'], { cwd });
  expect([rejected.code, read(cwd, 'workflows/a.json')]).toEqual([1, before]);
  expect(rejected.stdout).toContain('error[external-action]');
  expect(flowlatch(['build', '--preset', 'team', '--out', 'team'], { cwd }).code).toBe(0);
  expect(flowlatch(['build', '--no-lint'], { cwd }).code).toBe(0);
  expect(read(cwd, 'workflows/a.json')).toBe(read(cwd, 'team/a.json'));
});

test('each failure is reported by itself, damages nothing, and does not stop the rest', () => {
  const usesHelper = `import { one } from './shared/broken.ts';\n${template(".set('S', { one })")}`;
  const cwd = folderWith({
    'templates/a.ts': 'const = 1;',
    'templates/b.ts': `\n\nthrow new Error('bad ${openAiKey()}');`,
    'templates/c.ts': 'export default 1;',
    'templates/d.ts': usesHelper,
    'templates/e.ts': usesHelper,
    'templates/shared/broken.ts': "export const one = 1;\nthrow new Error('from the helper');",
    'templates/z.ts': template(),
    'workflows/a.json': 'before',
  });
  const { code, stderr } = flowlatch(['build'], { cwd });
  expect(code).toBe(2);
  for (const message of [
    /a\.ts:1: .*Unexpected token/,
    /b\.ts:3: bad \*+/,
    /c\.ts: its default export/,
    /broken\.ts:2: from the helper\n.*d\.ts, .*e\.ts/,
  ])
    expect(stderr).toMatch(message);
  expect([readdirSync(join(cwd, 'workflows')), read(cwd, 'workflows/a.json')]).toEqual([
    ['a.json', 'z.json'],
    'before',
  ]);
});

test.each([
  [['nowhere'], 'no such file or folder'],
  [['empty'], 'found no template'],
  [['x/a.ts', 'y/a.ts'], 'also builds'],
  [['x/a.ts', 'z/A.ts'], 'also builds'],
  [['x/a.ts', '--out', 'a.json'], 'cannot write'],
  [['a.json'], 'flowlatch import'],
])('explains why it cannot build %j', (paths, message) => {
  const cwd = folderWith({
    'empty/notes.md': '',
    'x/a.ts': template(),
    'y/a.ts': template(),
    'z/A.ts': template(),
    'a.json': '{}',
  });
  expect(flowlatch(['build', ...paths], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('a template saved as UTF-16 with Windows line ends gives the same bytes', () => {
  const cwd = folderWith({
    'templates/a.ts': template(),
    'templates/b.ts': Buffer.from(`\uFEFF${template().replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  flowlatch(['build'], { cwd });
  expect(read(cwd, 'workflows/b.json')).toBe(read(cwd, 'workflows/a.json'));
});

test("a template gets the project's zod, or the package's if the project has none", () => {
  const source = `import { z } from 'zod';\n${template(".set('S', { zod: z.own ?? typeof z.object })")}`;
  const zodSeenWith = (files) => {
    const cwd = folderWith({ 'templates/a.ts': source, ...files });
    flowlatch(['build'], { cwd });
    return JSON.parse(read(cwd, 'workflows/a.json')).nodes[1].parameters.assignments.assignments[0].value;
  };
  expect(zodSeenWith({})).toBe('function');
  expect(
    zodSeenWith({
      'node_modules/zod/package.json': '{ "version": "4.99.0" }',
      'node_modules/zod/index.js': "exports.z = { own: 'theirs' };",
    }),
  ).toBe('theirs');
});

const withInput = (lines: string) =>
  `import { chatModel, connect, manual, note, workflow } from 'flowlatch';
   const input = manual().set('In', { a: 1 });
   const kept = input.set('Kept', { a: 1 });
   ${lines}`;

test.each([
  ["input.set('Lost', {});", 'node "Lost": it is in none of the chains'],
  ["kept.set('Lost', {}).set('Too', {}).set('Last', {});", 'would be lost, with 2 more up to "Last"'],
  ["manual('Other');", 'node "Other"'],
  ["note('About', 'Text');", 'node "About"'],
  ["kept.backTo('In');", 'node "Kept": its connection to "In"'],
  ["connect('In', 'Kept');", 'node "In": its connection to "Kept"'],
  ["workflow('V', input.to((chain) => (chain.set('Lost', {}), chain.set('B', {}))));", 'node "Lost"'],
])('refuses a template that would lose %s', (stray, message) => {
  const cwd = folderWith({ 'templates/a.ts': withInput(`${stray} export default workflow('W', kept);`) });
  expect(flowlatch(['build'], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(existsSync(join(cwd, 'workflows'))).toBe(false);
});

test('workflows that share a start keep their own nodes, and a chain lost in one template fails no other', () => {
  const using = (lines: string) =>
    `import { workflow } from 'flowlatch'; import { ends, start } from './shared.ts'; ${lines}`;
  const cwd = folderWith({
    'templates/shared.ts': withInput(
      "export const start = input, ends = { kept, spare: [input.set('Spare', {})] };",
    ),
    'templates/a.ts': using("start.set('Lost', {}); export default workflow('A', ends.kept);"),
    'templates/b.ts': using("export default workflow('B', ends.kept);"),
    'templates/c.ts': withInput(
      `const later = input.set('Later', {}), unused = chatModel('Groq', 'any');
       export default workflow('C', kept);
       workflow('D', later);`,
    ),
  });
  const { stderr } = flowlatch(['build'], { cwd });
  expect(stderr.match(/^error: .*?"Lost"|^error/gm)).toEqual(['error: templates/a.ts: node "Lost"']);
  for (const file of ['b.json', 'c.json']) {
    const { nodes } = JSON.parse(read(cwd, 'workflows', file));
    expect(nodes.map(({ name }) => name)).toEqual(['Manual Trigger', 'In', 'Kept']);
  }
});

test.each([
  ['z.string().refine(Boolean)', /^error: \S*contract\.ts: .*\n {2}It stops \S*a\.ts, \S*b\.ts\.\n$/],
  ['z.string(), status: z.string()', /^error: \S*a\.ts, \S*b\.ts: the contract's field "status" .*\n$/],
])('a fault in a shared contract is told once: %s', (fields, told) => {
  const user = `import { triage } from 'flowlatch';
    import { record } from './contract.ts';
    export default triage({ contract: record, batch: [{ source_text: 'Text' }] });`;
  const cwd = folderWith({
    'templates/a.ts': user,
    'templates/b.ts': user,
    'templates/contract.ts': `import { contract } from 'flowlatch';
      import { z } from 'zod';
      export const record = contract(z.object({ team: ${fields} }));`,
  });
  expect(flowlatch(['build'], { cwd })).toMatchObject({ code: 2, stderr: expect.stringMatching(told) });
});

test('the config that a rejection suggests lets the export act', () => {
  const cwd = folderWith({ 'templates/a.ts': ACTS });
  const [config] = /\{ "overrides".*/.exec(flowlatch(['build'], { cwd }).stderr);
  writeFileSync(join(cwd, 'flowlatch.config.json'), config);
  expect(flowlatch(['build'], { cwd }).code).toBe(0);
});

test.each([
  ['a.ts', Buffer.from(template(), 'latin1')],
  ['shared.ts', Buffer.from("export const name = 'Größe';", 'latin1')],
  ['shared.ts', Buffer.from("\uFEFFexport const name = 'Größe';", 'utf16le')],
])('refuses %s in an encoding that would be misread (%#)', (name, bytes) => {
  const cwd = folderWith({
    'templates/a.ts': `import './shared.ts';\n${template()}`,
    [`templates/${name}`]: bytes,
  });
  expect(flowlatch(['build', 'templates/a.ts'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`${name}: its letters would be misread: save it as UTF-8`),
  });
  expect(existsSync(join(cwd, 'workflows'))).toBe(false);
});

test('never writes over JSON that is no workflow', () => {
  const cwd = folderWith({ 'templates/items.ts': template(), 'templates/items.json': '[{ "id": 1 }]' });
  expect(flowlatch(['build', '--out', 'templates'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists, and is no workflow'),
  });
  expect(read(cwd, 'templates/items.json')).toBe('[{ "id": 1 }]');
});

test('a template that waits for ever is no success', () => {
  const cwd = folderWith({ 'templates/a.ts': 'await new Promise(() => {}); export default 1;' });
  expect(flowlatch(['build'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('half-way'),
  });
});

test('a template has one export, however it is named', () => {
  const cwd = folderWith({ 'templates/team/child.ts': template() });
  const ways = [
    [],
    ['.'],
    ['templates/team'],
    ['templates/team/child.ts'],
    ['templates/team', '--out', 'workflows/team'],
  ];
  for (const way of ways)
    expect(flowlatch(['build', ...way], { cwd }).stdout).toContain(join('workflows/team/child.json'));
  expect(flowlatch(['import', 'workflows/team/child.json', '--force'], { cwd }).stdout).toContain(
    join('templates/team/child.ts'),
  );
});

test('a template has the same export from any folder of its project, and through a link', () => {
  const root = folderWith({ 'shop/templates/team/child.ts': template(), 'shop/test/a.txt': '' });
  symlinkSync(join(root, 'shop'), join(root, 'link'), 'junction');
  flowlatch(['build'], { cwd: join(root, 'shop') });
  for (const [folder, ...way] of [
    ['shop/templates/team', 'child.ts'],
    ['shop/templates', '.'],
    ['shop/test', '../templates/team/child.ts'],
    ['shop', join(root, 'link/templates/team/child.ts')],
    ['.', 'shop/templates/team/child.ts', '--out', 'shop/workflows'],
  ])
    expect(flowlatch(['build', ...way], { cwd: join(root, folder) }).stdout).toContain(
      `${join('workflows/team/child.json')} is up to date`,
    );
});

test("does not replace another template's export, however alike the two are", () => {
  const cwd = folderWith({
    'templates/a.ts': template(),
    'other/a.ts': template().replace('Größe', 'Other'),
  });
  flowlatch(['build'], { cwd });
  expect(flowlatch(['build', 'other/a.ts'], { cwd }).stderr).toContain(`export of ${join('templates/a.ts')}`);
  expect(JSON.parse(read(cwd, 'workflows/a.json')).name).toBe('Größe');
});

const theirs = {
  name: 'Payroll',
  nodes: [{ name: 'Manual Trigger', type: 'n8n-nodes-base.manualTrigger' }],
  connections: {},
};

test.each([JSON.stringify(theirs), JSON.stringify([theirs, theirs]), JSON.stringify(theirs).slice(0, -9)])(
  'replaces another workflow only with --force: %s',
  (text) => {
    const cwd = folderWith({ 'templates/a.ts': template(), 'workflows/a.json': text });
    expect(flowlatch(['build'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--force'),
    });
    expect(read(cwd, 'workflows/a.json')).toBe(text);
    expect(flowlatch(['build', '--force'], { cwd }).code).toBe(0);
  },
);

test('replaces its own export after a change of name, and after a merge conflict', () => {
  const cwd = folderWith({ 'templates/a.ts': template() });
  flowlatch(['build'], { cwd });
  writeFileSync(join(cwd, 'templates/a.ts'), template().replace('Größe', 'Size'));
  expect(flowlatch(['build'], { cwd }).stdout).toContain('Built');
  writeFileSync(
    join(cwd, 'workflows/a.json'),
    read(cwd, 'workflows/a.json').replace('\n', '\n<<<<<<< HEAD\n'),
  );
  expect(flowlatch(['build'], { cwd }).stdout).toContain('Built');
});
