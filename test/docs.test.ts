import { execFile, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../scripts/n8n/model.ts';
import { COMMANDS } from '../src/cli/commands/index.generated.ts';
import * as library from '../src/index.ts';
import { fakeN8n } from './instance/fake-n8n.ts';
import { TICKETS } from './scenario/tickets.ts';
import { CLI, flowlatch, folderWith, ROOT } from './support/cli.ts';
import { executionData } from './support/execution.ts';
import { exportText } from './support/lint.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`);

const pages = ['README.md', 'CHANGELOG.md', ...filesIn('docs').filter((path) => path.endsWith('.md'))].map(
  (path) => ({
    path,
    text: read(path),
  }),
);

const blocksOf = (text: string, language: string) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, block]) => block!);

/** The lines that call flowlatch or prepare a file for it. A synopsis has brackets, and is no command. */
const commandsIn = (lines: string) =>
  lines
    .split('\n')
    .map((line) =>
      line.trim().replace('npx flowlatch', 'flowlatch').replaceAll('/autograder/', 'autograder/'),
    )
    .filter((line) => /^(?:flowlatch|echo) /.test(line) && !line.includes(' [-'));

/** A project with every file that the examples name. */
function project(commands: string[]) {
  const lab = read('workflows/lab.json');
  const exports = [
    'download.json',
    'my-workflow.json',
    'triage.json',
    'old.json',
    'Downloads/triage.json',
    'autograder/submission/a.json',
  ];
  const execution = JSON.stringify({ status: 'error', workflowData: JSON.parse(lab), data: executionData() });
  const cwd = folderWith({
    ...Object.fromEntries(
      [...filesIn('templates'), ...filesIn('workflows'), 'flowlatch.config.json'].map((path) => [
        path,
        read(path),
      ]),
    ),
    ...Object.fromEntries(exports.map((path) => [path, lab])),
    'new.json': read('workflows/company.json'),
    'test/failed.json': execution,
    ...(commands.some((command) => command.includes('tickets.scenarios.yaml')) && {
      'tickets.scenarios.yaml': blocksOf(read('docs/test.md'), 'yaml')[0],
      'workflows/tickets.json': TICKETS,
      'execution.json': execution,
    }),
    'submissions.zip': zipSync({ 'Student One_1_assignsubmission_file/a.json': Buffer.from(lab) }),
    'grades.csv': 'Identifier,Full name,Status,Grade,Maximum grade\nParticipant 1,Student One,,,10',
    'bin/flowlatch': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  });
  chmodSync(join(cwd, 'bin/flowlatch'), 0o755);
  return cwd;
}

/** Gives a project the guide's environments, on an instance of their own, and the templates that use them. */
async function addEnvironments(cwd: string) {
  const [guide, n8n] = [read('docs/authors.md'), await fakeN8n()];
  const section = guide.slice(guide.indexOf('### Name the environments'));
  const config = blocksOf(section, 'json')[0]!.replaceAll('https://n8n.example.com', n8n.url);
  writeFileSync(join(cwd, 'flowlatch.config.json'), config);
  for (const source of blocksOf(section, 'ts'))
    writeFileSync(join(cwd, /templates\S+/.exec(source)![0]), source);
  return { DEV_KEY: n8n.key, PROD_KEY: n8n.key, FLOWLATCH_TRUST: cwd };
}

async function failuresOf(commands: string[]) {
  const [cwd, n8n, model] = [project(commands), await fakeN8n(), await startModel()];
  model.play(['{"team": "product", "urgent": true}']);
  onTestFinished(() => model.stop());
  const env = {
    ...process.env,
    PATH: join(cwd, 'bin') + delimiter + process.env.PATH,
    N8N_URL: n8n.url,
    N8N_API_KEY: n8n.key,
    OPENAI_BASE_URL: model.url,
    OPENAI_API_KEY: '',
    ...(commands.some((command) => command.includes('--env ')) && (await addEnvironments(cwd))),
  };
  const failures: string[] = [];
  for (const command of commands.map((line) => line.replace('http://localhost:11434/v1', model.url))) {
    await new Promise<void>((done) => {
      execFile('sh', ['-c', command], { cwd, env }, (error, _, stderr) => {
        // `diff` exits with 1 for a change.
        const isExpected = error?.code === 1 && command.includes(' diff ');
        if (error && !isExpected) failures.push(`${command}\n${stderr}`);
        done();
      });
    });
  }
  return failures;
}

const withCommands = pages
  .map(({ path, text }) => ({ path, commands: commandsIn(blocksOf(text, 'sh').join('\n')) }))
  .filter(({ commands }) => commands.length > 0);

test.each(withCommands)('the commands in $path work', async ({ commands }) => {
  expect(await failuresOf(commands)).toEqual([]);
});

test.each(pages)('the links in $path lead somewhere', ({ path, text }) => {
  const broken = [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(path), file) : path;
    if (!existsSync(join(ROOT, target))) return true;
    const headings = anchor ? read(target).match(/^#+ .*/gm)! : [];
    return (
      anchor &&
      !headings.some(
        (heading) =>
          heading
            .toLowerCase()
            .replace(/^#+ |[^\w -]/g, '')
            .replaceAll(' ', '-') === anchor,
      )
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(COMMANDS.map((command) => command.name()))('%s --help has an example that works', async (name) => {
  const examples = flowlatch([name, '--help']).stdout.split(/^Example/m)[1];
  expect(examples).toContain(name);
  expect(await failuresOf(commandsIn(examples!))).toEqual([]);
});

test('the tests that the reference shows pass', () => {
  const tests = ['docs/run.md', 'docs/library.md'].flatMap((path) => blocksOf(read(path), 'ts'));
  const cwd = folderWith({
    ...Object.fromEntries(tests.map((source, at) => [`${at}.test.ts`, source])),
    'workflows/lab.json': read('workflows/lab.json'),
    'node_modules/.keep': '',
  });
  symlinkSync(ROOT, join(cwd, 'node_modules/flowlatch'));
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(cwd, 'node_modules/vitest'));
  const { stdout } = spawnSync(
    process.execPath,
    ['node_modules/vitest/vitest.mjs', 'run', '--reporter=json'],
    { cwd, encoding: 'utf8' },
  );
  expect(JSON.parse(stdout)).toMatchObject({ success: true, numPassedTests: tests.length });
});

test("the README's finding is the one that lint prints", () => {
  const query = "=SELECT * FROM orders WHERE ref = '{{ $json.body.ref }}'";
  const download = exportText({
    nodes: {
      Hook: {
        type: 'webhook',
        parameters: { httpMethod: 'POST', path: 'orders', authentication: 'headerAuth', options: {} },
        webhookId: 'orders',
      },
      Find: {
        type: 'postgres',
        parameters: { resource: 'database', operation: 'executeQuery', query, options: {} },
      },
    },
    routes: ['Hook > Find'],
  });
  const { stdout } = flowlatch(['lint', 'download.json', '--preset', 'team'], {
    cwd: folderWith({ 'download.json': download }),
  });
  // The README cuts a long line short with an ellipsis.
  for (const part of blocksOf(read('README.md'), 'text')[0]!.split(' …\n')) expect(stdout).toContain(part);
});

test("the library's page lists everything that it exports", () => {
  expect(Object.keys(library).filter((name) => !read('docs/library.md').includes(`\`${name}\``))).toEqual([]);
});
