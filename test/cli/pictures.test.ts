import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { exportText } from '../support/lint.ts';
import { openAiKey } from '../support/secrets.ts';

const KEY = openAiKey();
const NAME = '<img src=x>';
const request = exportText({
  nodes: {
    Start: 'manualTrigger',
    [NAME]: { type: 'httpRequest', parameters: { url: `https://api.example.com/?key=${KEY}` } },
  },
  routes: [`Start > ${NAME}`],
});

function expectSafePage(page: string) {
  expect(page).toMatch(/^<!doctype html>[^]*<svg[^]*<\/html>\s*$/i);
  expect(page).toContain('&#60;img src=x&#62;');
  expect(page.match(/<img|<script/g)).toEqual(['<script']);
  expect(page).not.toContain(KEY.slice(-12));
}

test('lint --format html draws each file with its findings, and keeps the exit code', () => {
  const cwd = folderWith({ 'a.json': request, 'cut.json': '{"nodes": [' });
  const one = flowlatch(['lint', 'a.json', '--format', 'html'], { cwd });
  expect(one.code).toBe(1);
  expectSafePage(one.stdout);
  expect(one.stdout).toContain('leaked-credential');
  expect(one.stdout).not.toContain('class="overview"');

  const both = flowlatch(['lint', '.', '--format', 'html'], { cwd });
  expect(both.code).toBe(2);
  expect(both.stdout).toContain('cut short');
  expect(both.stdout).toContain('class="overview"');
});

test('show --format html has the picture, the summary and the ceiling', () => {
  const { code, stdout } = flowlatch(['show', '-', '--format', 'html', '--items-per-day', '200'], {
    input: request,
  });
  expect(code).toBe(0);
  expectSafePage(stdout);
  expect(stdout).toMatch(/api\.example\.com[^]*200 items a day/);
});

test('show --format mermaid is a fenced flowchart', () => {
  const { code, stdout } = flowlatch(['show', '-', '--format', 'mermaid'], { input: request });
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^```mermaid\n---\ntitle: "[^"]*"\n(?:# .*\n)+---\nflowchart LR\n[^]*"#60;img src#61;x#62;[^]*n0 --> n1\n[^]*```\n$/,
  );
});
