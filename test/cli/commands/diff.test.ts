import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fromSketch } from '../../../src/nodes/sketch.ts';
import { CLI, flowlatch, folderWith } from '../../support/cli.ts';
import { exportText } from '../../support/lint.ts';
import { opaque, openAiKey } from '../../support/secrets.ts';

const FORMATS = ['text', 'json', 'markdown', 'html'];
const quiet = { nodes: { Start: 'manualTrigger' } };
const loud = { nodes: { ...quiet.nodes, Notify: 'gmail' }, routes: ['Start > Notify'] };

function diff(before, after, ...options) {
  const [old, current] = [before, after].map((file) => (file.nodes ? exportText(file) : file));
  return flowlatch(['diff', 'old.json', 'new.json', ...options], {
    cwd: folderWith({ 'old.json': old, 'new.json': current }),
  });
}

test('leads with what matters, and exits with 1', () => {
  const { code, stdout } = diff(quiet, loud, '--preset', 'team');
  expect(stdout).toMatch(
    /^old.json → new.json\n1 node added, 1 rewired.\n\n! "Notify" is a new outside action: it uses Gmail/,
  );
  expect(stdout).toContain('~ Start (rewired)\n+   leads to: "Notify"\n');
  expect(stdout).not.toContain('external-action');
  expect(code).toBe(1);
});

test('a file saved as UTF-16 with other line endings is no change', () => {
  const saved = Buffer.from(`\uFEFF${exportText(loud).replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(diff(loud, saved)).toMatchObject({ code: 0, stdout: expect.stringContaining('No change') });
});

test('JSON lists changes and findings', () => {
  const report = JSON.parse(diff(loud, quiet, '--format', 'json').stdout);
  expect(report).toMatchObject({
    version: 1,
    newFindings: [],
    clearedFindings: expect.arrayContaining([expect.objectContaining({ rule: 'external-action' })]),
    changes: [
      { kind: 'removed', node: 'Notify' },
      { kind: 'rewired', node: 'Start' },
    ],
  });
});

test('files with several workflows are compared workflow by workflow', () => {
  const list = (named) =>
    JSON.stringify(Object.entries(named).map(([name, sketch]) => ({ name, ...fromSketch(sketch) })));
  const report = JSON.parse(
    diff(list({ A: quiet, B: loud }), list({ B: loud, A: loud }), '--format', 'json').stdout,
  );
  expect(report.changes.map(({ workflow, kind }) => `${workflow} ${kind}`)).toEqual(['A added', 'A rewired']);
  expect(new Set(report.newFindings.map(({ workflow }) => workflow))).toEqual(new Set(['A']));
});

test('a file that cannot be read is named, with exit code 2', () => {
  expect(diff(quiet, '{"nodes": [}')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('cannot read new.json:1:'),
  });
  expect(flowlatch(['diff', 'one.json'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('two files'),
  });
});

test.each(FORMATS)("%s shows neither file's secrets", (format) => {
  const [oldKey, newKey, token] = [openAiKey('old'), openAiKey('new'), opaque(32)];
  const sketch = (key, header) => ({
    nodes: {
      Script: { type: 'code', parameters: { jsCode: `const key = '${key}';\nreturn [];` } },
      Call: {
        type: 'httpRequest',
        parameters: { sendHeaders: true, headerParameters: { parameters: [{ name: header, value: token }] } },
      },
      [`Uses ${key}`]: 'gmail',
    },
  });
  // Only the old file shows that the token is one.
  const { stdout } = diff(sketch(oldKey, 'x-api-key'), sketch(newKey, 'trace'), '--format', format);
  expect(stdout).toContain('********');
  for (const secret of [oldKey, newKey, token]) expect(stdout).not.toContain(secret.slice(-12));
});

test("a node's name and code stay text", () => {
  const name = '<img src=x> \u001B[31m [a](b) @team';
  const hostile = {
    nodes: { [name]: 'gmail', Script: { type: 'code', parameters: { jsCode: '```\n</div><script>' } } },
  };
  const [text, markdown, html] = ['text', 'markdown', 'html'].map(
    (format) => diff(quiet, hostile, '--format', format).stdout,
  );
  expect(text + markdown + html).not.toContain('\u001B');
  expect(html.match(/<img|<script/g)).toEqual(['<script']);
  const [prose, ...fenced] = markdown.split(/^ {0,3}```.*$/m);
  expect(fenced).toHaveLength(2);
  expect(prose).not.toMatch(/(?<!\\)[<[]|@team/);
});

describe('as a git diff driver', () => {
  function repository(files) {
    const cwd = folderWith({ '.gitattributes': '*.json diff=n8n\n', ...files });
    const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' };
    const git = (...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
    git('init');
    git('config', 'diff.n8n.command', `"${process.execPath}" "${CLI}" diff --`);
    git('add', '.');
    git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Start');
    return { cwd, git };
  }

  test('goes through changed, added, deleted and unreadable files', () => {
    const { cwd, git } = repository({
      '-changed.json': exportText(quiet),
      'deleted.json': exportText(loud),
      'config.json': '{}',
    });
    writeFileSync(join(cwd, '-changed.json'), exportText(loud));
    writeFileSync(join(cwd, 'config.json'), '{"a": 1}');
    writeFileSync(join(cwd, 'made.json'), exportText(quiet));
    rmSync(join(cwd, 'deleted.json'));
    git('add', '.');
    const output = git('diff', '--cached', '--no-renames');
    expect(output).toContain('-changed.json\n1 node added, 1 rewired.');
    expect(output).toContain(
      'config.json\nNot compared: cannot read config.json: it is JSON, but not an n8n workflow',
    );
    expect(output).toContain('deleted.json (deleted)\n2 nodes removed.');
    expect(output).toContain('made.json (new file)\n1 node added.');
  });

  test('follows a renamed file', () => {
    const { git } = repository({ 'a.json': exportText(loud) });
    git('mv', 'a.json', 'b.json');
    expect(git('diff', '--cached', '-M')).toContain('a.json → b.json\nNo change');
  });
});
