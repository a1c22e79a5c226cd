import { spawnSync } from 'node:child_process';
import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS, MOST_BYTES } from '../../src/workflow/export/limits.ts';
import { readExport } from '../../src/workflow/export/read.ts';
import { MAX_NESTING } from '../../src/workflow/json.ts';
import { CLI, folderWith } from '../support/cli.ts';

/** Runs the command with a small heap and a deadline. Past either it is killed, and has no exit code. */
function capped(args: string[], cwd: string, input?: Uint8Array) {
  const options = { cwd, input, encoding: 'utf8', timeout: 60_000 } as const;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--max-old-space-size=128', CLI, ...args],
    options,
  );
  return { code: status, output: stdout + stderr };
}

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
  const { code, output } = capped(
    ['lint', '.'],
    folderWith({ 'big.json': make(), 'small.json': around('0') }),
  );
  expect(code).toBe(2);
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
  const { code, output } = capped(
    line.split(' '),
    folderWith({ 'big.json': nested(100_000), 'small.json': around('0') }),
  );
  expect(code).toBe(line.startsWith('grade') ? 1 : 2);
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
  expect(capped(['lint', '-'], folderWith(), new Uint8Array(MOST_BYTES + 1))).toEqual(TOO_LARGE);
});

test.runIf(existsSync('/dev/zero'))('a device that never ends is refused', () => {
  expect(capped(['show', '/dev/zero'], folderWith())).toEqual(TOO_LARGE);
});
