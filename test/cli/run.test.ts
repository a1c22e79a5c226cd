import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'flatted';
import { expect, test } from 'vitest';
import { chain, flow, node, set } from '../run/support/nodes.ts';
import { flowlatch, folderWith, ROOT } from '../support/cli.ts';
import { executionData } from '../support/execution.ts';

const LAB = join(ROOT, 'workflows/lab.json');

function runWith(files, ...words) {
  const saved = Object.entries(files).map(([name, json]) => [
    name,
    json instanceof Uint8Array ? json : JSON.stringify(json),
  ]);
  return flowlatch(['run', ...words], { cwd: folderWith(Object.fromEntries(saved)) });
}

test('it prints the route, each prompt and reply, and the rows', () => {
  const { code, stdout } = runWith({ replies: ['Prose \u001b[2J'] }, LAB, '--replies', 'replies');
  expect(code).toBe(0);
  for (const part of [
    'Attempt 2 Valid?  1 item (false)',
    'Model call 2: Model Attempt 2',
    '| Prose',
    'AI review queue: 1 row',
  ])
    expect(stdout).toContain(part);
  expect(stdout).not.toContain('\u001b');
});

test.each([
  ['error', 1, node('stopAndError', { errorMessage: 'No' })],
  ['waiting', 0, node('wait', { resume: 'webhook' })],
  ['unsupported', 2, node('noOp', {}, { typeVersion: 99 })],
])('a run that ends as %s exits %i', (status, exit, A) => {
  const { code, stdout } = runWith({ workflow: flow({ A }) }, 'workflow', '--format', 'json');
  expect(code).toBe(exit);
  expect(JSON.parse(stdout)).toMatchObject({ version: 1, status, modelCalls: 0, rows: {} });
});

test.each(['text', 'json'])('a secret is masked in %s', (format) => {
  const body = 'Zq7Lm2Xc9Vb4Nk8Jh3Gf6Ds1Ap5Wo0EiRt2Y';
  const workflow = flow({ A: set({ token: `gh${'p'}_${body}` }), B: chain('=Use {{ $json.token }}') });
  const { stdout } = runWith(
    { workflow, replies: ['x'] },
    'workflow',
    '--replies',
    'replies',
    '--format',
    format,
  );
  expect(stdout).toContain('Use ***');
  expect(stdout).not.toContain(body.slice(10, 22));
});

test.each([
  ['the API', (workflowData) => ({ status: 'success', workflowData, data: executionData() })],
  [
    'the editor',
    (workflowData) => ({ data: { status: 'success', workflowData, data: stringify(executionData()) } }),
  ],
])('it replays an execution from %s', (_, save) => {
  const execution = save(JSON.parse(readFileSync(LAB, 'utf8')));
  const { stdout } = runWith({ execution }, LAB, '--replay', 'execution', '--format', 'json');
  expect(JSON.parse(stdout).rows['AI review queue']).toMatchObject([
    { item_id: 'OLD-1', raw_attempt_1: 'First', raw_attempt_2: 'Second' },
  ]);
});

test('replies saved as UTF-16 are read', () => {
  const { stdout } = runWith(
    { replies: Buffer.from('\uFEFF["Café"]', 'utf16le') },
    LAB,
    '--replies',
    'replies',
  );
  expect(stdout).toContain('| Café');
});

test.each([
  [['--replies', 'gone'], 'cannot read gone: no such file'],
  [['--replies', 'cut'], 'cannot read cut:1:4: it ends before its JSON does'],
  [['--replay', LAB], 'is no execution'],
  [['--replies', '-', '--input', '-'], 'only one of the files can be -'],
  [['--tables', 'nested'], 'a row of the table "T" holds a list or an object'],
  [[], 'no reply was given'],
])('%j exits 2 with the cause', (words, cause) => {
  const result = runWith({ cut: Buffer.from('["a'), nested: { T: { rows: [{ a: [] }] } } }, LAB, ...words);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});
