import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../support/cli.ts';

test('an edit of the same length is run, and not the saved bytecode', () => {
  const dist = folderWith();
  cpSync(join(ROOT, 'dist'), dist, { recursive: true });
  const [before, after] = ['check exports before', 'CHECK EXPORTS BEFORE'];
  const file = readdirSync(dist)
    .map((name) => join(dist, name))
    .find((path) => path.endsWith('.cjs') && readFileSync(path, 'utf8').includes(before))!;
  expect(existsSync(`${file}.v8`)).toBe(true);
  writeFileSync(file, readFileSync(file, 'utf8').replace(before, after));
  const { stdout } = spawnSync(process.execPath, [join(dist, 'cli.cjs'), '--help'], { encoding: 'utf8' });
  expect(stdout).toContain(after);
});

test('the warm-up gets as far as running a template', () => {
  expect(existsSync(join(ROOT, 'dist/zod.cjs.v8'))).toBe(true);
});
