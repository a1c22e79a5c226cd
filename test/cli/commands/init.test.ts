import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseTarGzip } from 'nanotar';
import { expect, test } from 'vitest';
import { flowlatch, folderWith, ROOT } from '../../support/cli.ts';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

/** Stands in for `npm install`: flowlatch comes from the project's own tarball, and all else from this repo. */
async function install(project: string) {
  const { flowlatch: source } = JSON.parse(read(project, 'package.json')).devDependencies;
  for (const { name, data } of await parseTarGzip(readFileSync(join(project, source.replace('file:', ''))))) {
    const path = join(project, name.replace('package', 'node_modules/flowlatch'));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, data ?? '');
  }
  for (const name of readdirSync(join(ROOT, 'node_modules')).filter((name) => !name.startsWith('.')))
    symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name));
}

function succeeds(cwd: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
}

const INSTALLED = 'node_modules/flowlatch/dist/cli.cjs';

test.each([
  ['hardened', []],
  ['lab', ['--lesson']],
])('a project with the %s template builds, lints, type-checks and passes its test', async (name, options) => {
  const project = join(folderWith(), 'My Triage');
  expect(flowlatch(['init', project, ...options]).code).toBe(0);
  expect(read(project, `templates/${name}.ts`)).toBe(read(ROOT, `templates/${name}.ts`));
  expect(JSON.parse(read(project, 'package.json')).name).toBe('my-triage');
  await install(project);
  succeeds(project, process.execPath, INSTALLED, 'build', '--check');
  succeeds(project, process.execPath, INSTALLED, 'lint', 'workflows');
  succeeds(project, process.execPath, INSTALLED, 'test');
  succeeds(project, join(ROOT, 'node_modules/.bin/tsc'));
  succeeds(project, join(ROOT, 'node_modules/.bin/vitest'), 'run');
});

test("the guide's examples type-check, build and pass in a new project", async () => {
  const cwd = folderWith();
  flowlatch(['init'], { cwd });
  await install(cwd);
  const guide = read(ROOT, 'docs/authors.md');
  const blocks = [...guide.matchAll(/^```(?:ts|json)\n(.*?)^```/gms)].map(([, source]) => source);
  [
    'templates/inbox.ts',
    'test/hardened.test.ts',
    'templates/live.ts',
    'templates/approval.ts',
    'flowlatch.config.json',
  ].forEach((path, at) => writeFileSync(join(cwd, path), blocks[at]));
  writeFileSync(join(cwd, 'test/hardened.scenarios.yaml'), /^```yaml\n(.*?)^```/ms.exec(guide)[1]);
  succeeds(cwd, process.execPath, INSTALLED, 'build');
  succeeds(cwd, process.execPath, INSTALLED, 'test');
  expect(readdirSync(join(cwd, 'workflows'))).toEqual(['approval.json', 'hardened.json', 'live.json']);
  for (const name of ['database', 'service', 'replies', 'orders', 'save-order', 'failures']) {
    const path = `templates/${name}.ts`;
    writeFileSync(
      join(cwd, path),
      blocks.find((block) => block.startsWith(`// ${path}`)),
    );
  }
  writeFileSync(
    join(cwd, 'flowlatch.config.json'),
    JSON.stringify(
      Object.assign(
        {},
        ...['"ignore"', '"environments"'].map((key) =>
          JSON.parse(blocks.find((block) => block.includes(key))),
        ),
      ),
    ),
  );
  succeeds(cwd, process.execPath, INSTALLED, 'build');
  succeeds(cwd, join(ROOT, 'node_modules/.bin/tsc'));
  succeeds(cwd, join(ROOT, 'node_modules/.bin/vitest'), 'run');
});

test('an installed copy makes a project with the same tarball', async () => {
  const cwd = folderWith();
  flowlatch(['init'], { cwd });
  await install(cwd);
  succeeds(cwd, process.execPath, INSTALLED, 'init', 'next');
  const tarball = join(
    'vendor',
    readdirSync(join(cwd, 'vendor')).find((name) => name.endsWith('.tgz')),
  );
  expect(readFileSync(join(cwd, 'next', tarball)).equals(readFileSync(join(cwd, tarball)))).toBe(true);
});

test("a folder's own settings are kept, and it says what to install", () => {
  const cwd = folderWith({ 'package.json': '{}', 'README.md': 'Mine.' });
  const { code, stderr } = flowlatch(['init'], { cwd });
  expect([code, read(cwd, 'package.json'), read(cwd, 'README.md')]).toEqual([0, '{}', 'Mine.']);
  expect(stderr).toMatch(/npm install --save-dev .*"flowlatch@file:vendor\//);
  expect(existsSync(join(cwd, 'templates/hardened.ts'))).toBe(true);
});

test.each([
  ['templates/inbox.ts', 'already has templates/inbox.ts'],
  ['workflows', 'not a directory'],
])('with a file at %s, nothing is written', (path, message) => {
  const cwd = folderWith({ [path]: 'Mine.' });
  expect(flowlatch(['init'], { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect([readdirSync(cwd).length, read(cwd, path)]).toEqual([1, 'Mine.']);
});
