import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, ROOT } from '../support/cli.ts';

const template = `import { manual, workflow } from 'flowlatch';
import { greeting } from '../shared/words.ts';
export default workflow('A', manual().set('Say', { greeting }));`;

test('build --watch follows a helper, outlives a mistake and finds a new template', async () => {
  const cwd = folderWith({ 'templates/a.ts': template, 'shared/words.ts': "export const greeting = 'one';" });
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli.cjs'), 'build', '--watch'], { cwd });
  onTestFinished(() => void child.kill());
  let said = '';
  child.stderr.on('data', (chunk) => (said += chunk));
  const built = (count: number) =>
    expect.poll(() => said.split('Waiting for changes').length - 1, { timeout: 20_000 }).toBe(count);
  const exported = (name: string) => readFileSync(join(cwd, `workflows/${name}.json`), 'utf8');

  await built(1);
  writeFileSync(join(cwd, 'shared/words.ts'), 'export const greeting = ;');
  await built(2);
  expect(said).toContain('error: ');
  expect(exported('a')).toContain('"one"');
  writeFileSync(join(cwd, 'shared/words.ts'), "export const greeting = 'two';");
  await built(3);
  expect(exported('a')).toContain('"two"');
  writeFileSync(join(cwd, 'templates/b.ts'), template.replace("'A'", "'B'"));
  await built(4);
  expect(exported('b')).toContain('"two"');
}, 90_000);
