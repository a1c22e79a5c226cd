import { existsSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_NESTING } from '../../src/common/json.ts';
import { LIMITS, MOST_BYTES } from '../../src/export/limits.ts';
import { readExport } from '../../src/export/read.ts';
import { capped } from '../support/capped.ts';
import { folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { code } from '../support/nodes.ts';

const node = (name: string) => ({ name, type: 'n8n-nodes-base.noOp', typeVersion: 1, parameters: {} });
const around = (json: string) => `{"nodes":[${JSON.stringify(node('A'))}],"connections":{},"meta":${json}}`;

const nested = (levels: number) => around('['.repeat(levels - 1) + ']'.repeat(levels - 1));
const withNodes = (length: number) =>
  JSON.stringify({ nodes: Array.from({ length }, (_, at) => node(`N${at}`)), connections: {} });
const withConnections = (length: number) =>
  JSON.stringify({
    nodes: [node('A')],
    connections: { A: { main: [Array.from({ length }, () => ({ node: 'A' }))] } },
  });

test.each([
  ['levels deep', nested, MAX_NESTING],
  ['10,000 nodes', withNodes, LIMITS.nodes],
  ['100,000 connections', withConnections, LIMITS.connections],
])('the limit of %s is exact', (cause, make, limit) => {
  expect(readExport(make(limit)).fault).toBeUndefined();
  expect(readExport(make(limit + 1))).toMatchObject({
    documents: [],
    fault: { cause: expect.stringContaining(cause) },
  });
});

test.each([
  ['500 levels deep', () => nested(100_000)],
  ['10,000,000 JSON values', () => around(`[${'[],'.repeat(LIMITS.values / 2)}0]`)],
  ['10,000 nodes', () => withNodes(2 * LIMITS.nodes)],
])('lint refuses what is over %s, and checks the other files', (limit, make) => {
  const { code: exit, output } = capped(
    ['lint', '.'],
    folderWith({ 'big.json': make(), 'small.json': around('0') }),
  );
  expect(exit).toBe(2);
  expect(output).toContain(limit);
  expect(output).toContain('Checked 1 workflow');
});

test.each([
  ['show big.json'],
  ['diff small.json big.json'],
  ['run big.json'],
  ['run small.json --replay big.json'],
  ['import big.json --out templates'],
  ['grade big.json'],
])('%s names the limit', (line) => {
  const { code: exit, output } = capped(
    line.split(' '),
    folderWith({ 'big.json': nested(100_000), 'small.json': around('0') }),
  );
  expect(exit).toBe(line.startsWith('grade') ? 1 : 2);
  expect(output).toContain('500 levels deep');
});

const TOO_LARGE = { code: 2, output: expect.stringContaining('limit of 200 MB') };

test.each([['lint big.json'], ['lint . --config big.json'], ['run small.json --input big.json']])(
  '%s refuses a huge file',
  (line) => {
    const cwd = folderWith({ 'big.json': '', 'small.json': around('0') });
    truncateSync(join(cwd, 'big.json'), MOST_BYTES + 1);
    expect(capped(line.split(' '), cwd)).toEqual(TOO_LARGE);
  },
);

test('the limit on size holds for stdin', () => {
  expect(capped(['lint', '-'], folderWith(), { input: new Uint8Array(MOST_BYTES + 1) })).toEqual(TOO_LARGE);
});

test.runIf(existsSync('/dev/zero'))('a device that never ends is refused', () => {
  expect(capped(['show', '/dev/zero'], folderWith())).toEqual(TOO_LARGE);
});

test.each(['lint deep.json', 'show deep.json', 'diff deep.json deep.json'])(
  '%s refuses code that is deeper than the stack',
  (line) => {
    const jsCode = `return ${'['.repeat(100_000)}$json.a, fetch${']'.repeat(100_000)};`;
    const cwd = folderWith({ 'deep.json': exportText({ nodes: { Code: code(jsCode) } }) });
    expect(capped(line.split(' '), cwd)).toEqual({
      code: 2,
      output: expect.stringMatching(/^error: .*nested too deeply/),
    });
  },
);

test.runIf(existsSync('/dev/zero'))('a link to a device is passed over in a folder', () => {
  const cwd = folderWith({ 'small.json': around('0') });
  symlinkSync('/dev/zero', join(cwd, 'link.json'));
  expect(capped(['lint', '.'], cwd).code).toBe(0);
});
