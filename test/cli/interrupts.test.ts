import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { CLI, flowlatch, folderWith } from '../support/cli.ts';
import { LAB } from '../support/lab.ts';

const withStop = (errorMessage: string) => {
  const lesson = JSON.parse(LAB);
  lesson.nodes.push({
    name: 'Stop',
    type: 'n8n-nodes-base.stopAndError',
    typeVersion: 1,
    parameters: { errorMessage },
  });
  return JSON.stringify(lesson, null, 2);
};
const BROKEN = withStop('{{ $json.a }}');
const REPAIRED = withStop('={{ $json.a }}');

const copies = (length: number, content: string) =>
  Object.fromEntries(Array.from({ length }, (_, at) => [`in/${1000 + at}.json`, content]));

const filesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

function start(line: string, cwd: string) {
  const child = spawn(process.execPath, [CLI, ...line.split(' ')], { cwd });
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
  return { child, ended: ended.then(([[code, signal], stderr]) => ({ code, signal, stderr })) };
}

describe.skipIf(process.platform === 'win32')('an interrupt', () => {
  test('leaves no part of the results of a class, and no draft', async () => {
    const cwd = folderWith(copies(400, LAB));
    const { child, ended } = start('grade in --out out', cwd);
    child.stdout.resume();
    await expect.poll(() => existsSync(join(cwd, 'out')), { timeout: 60_000 }).toBe(true);
    child.kill('SIGTERM');
    expect(await ended).toMatchObject({ signal: 'SIGTERM', stderr: '' });
    expect(filesIn(join(cwd, 'out'))).toEqual([]);
  });

  test('leaves each file either repaired or as it was', async () => {
    const cwd = folderWith(copies(400, BROKEN));
    const { child, ended } = start('lint in --fix', cwd);
    await expect
      .poll(() => readFileSync(join(cwd, 'in/1000.json'), 'utf8'), { timeout: 60_000 })
      .toBe(REPAIRED);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({
      signal: 'SIGINT',
      stderr: expect.stringMatching(/^(?:Repaired .*\n)*$/),
    });
    const contents = filesIn(join(cwd, 'in')).map((name) => readFileSync(join(cwd, 'in', name), 'utf8'));
    expect(contents).toHaveLength(400);
    expect(new Set(contents)).toEqual(new Set([REPAIRED, BROKEN]));
  });
});

describe.skipIf(process.platform === 'win32')('an interrupt between a draft and its rename', () => {
  const INTERRUPT = `
    const fs = require('node:fs'), { renameSync } = fs;
    fs.renameSync = (...paths) => (process.kill(process.pid, 'SIGINT'), renameSync(...paths));`;

  function interrupted(args: string[], input = '') {
    const cwd = folderWith();
    const preload = join(folderWith({ 'interrupt.cjs': INTERRUPT }), 'interrupt.cjs');
    const { signal } = spawnSync(process.execPath, ['--require', preload, CLI, ...args], { cwd, input });
    expect(signal).toBe('SIGINT');
    return filesIn(cwd).sort();
  }

  test('waits until init has made the whole project', () => {
    const cwd = folderWith();
    flowlatch(['init'], { cwd });
    expect(interrupted(['init'])).toEqual(filesIn(cwd).sort());
  });

  test('waits until the MCP server has saved', () => {
    const calls = [
      { name: 'new_workflow', arguments: { name: 'W' } },
      { name: 'save', arguments: { path: 'w.json' } },
    ].map((params, id) => `${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`);
    expect(interrupted(['mcp'], calls.join(''))).toEqual(['w.json']);
  });
});

test.each([
  ['lint in --format json', 1],
  ['show in/1000.json --format html', 0],
  ['grade in', 1],
  ['rules', 0],
])('a closed pipe does not change the outcome of %s', async (line, code) => {
  const { child, ended } = start(line, folderWith(copies(2, LAB.replaceAll('={{', '{{'))));
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code, stderr: expect.not.stringMatching(/EPIPE|^\s+at /m) });
});

describe.runIf(existsSync('/dev/full'))('a full disk', () => {
  test.each([
    'lint in --format json',
    'show in/1000.json',
    'diff in/1000.json in/1001.json',
    'grade in --out out',
  ])('under the output of %s is an error', (line) => {
    const cwd = folderWith(copies(2, LAB));
    const { status, stderr } = spawnSync(process.execPath, [CLI, ...line.split(' ')], {
      cwd,
      stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
      encoding: 'utf8',
    });
    expect(status).toBe(2);
    expect(stderr).toMatch(/error: cannot write the output: no space left on device\n$/);
    expect(filesIn(cwd).join()).not.toContain('.drafts');
  });

  // A limit on the size of files stops a write part of the way through, as a full disk does.
  test.each(['lint in --fix', 'import in --out out', 'page'])(
    'leaves nothing of what %s began to write',
    (line) => {
      const cwd = folderWith(copies(1, BROKEN));
      const limited = ['-c', 'ulimit -f 4; exec "$@"', 'sh', process.execPath, CLI, ...line.split(' ')];
      const { status, stderr } = spawnSync('sh', limited, { cwd, encoding: 'utf8' });
      expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('file too large') });
      expect(stderr).not.toMatch(/^\s+at /m);
      expect(filesIn(cwd).filter((name) => name.includes('.'))).toEqual(['in/1000.json']);
      expect(readFileSync(join(cwd, 'in/1000.json'), 'utf8')).toBe(BROKEN);
    },
  );
});

test.skipIf(process.platform === 'win32')('a repaired file keeps its permissions', () => {
  const cwd = folderWith({ 'a.json': BROKEN });
  chmodSync(join(cwd, 'a.json'), 0o666);
  expect(flowlatch(['lint', 'a.json', '--fix'], { cwd }).stderr).toContain('Repaired 1');
  expect(statSync(join(cwd, 'a.json')).mode & 0o777).toBe(0o666);
});
