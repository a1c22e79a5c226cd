import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { traceOf } from '../grade/support.ts';
import { useBrowser } from '../support/browser.ts';
import { flowlatch, folderWith, ROOT } from '../support/cli.ts';
import { LAB, lab } from '../support/lab.ts';
import { openAiKey } from '../support/secrets.ts';

const broken = lab().wire('Attempt 2 Valid?', 1).text;
const CLASS = {
  'class/ana/workflow.json': LAB,
  'class/ben.txt': broken,
  'class/eli.json': broken,
  'class/kim.png': 'x',
  'class/.DS_Store': '',
};

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.\w+$/.test(path))
    .sort();

test('both of our exports pass, strictly', () => {
  const { code, stdout } = flowlatch(['grade', 'workflows/lab.json', 'workflows/company.json', '--strict']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^company +pass .*\nlab +pass /m);
  expect(stdout).toContain('2 submissions: 2 passed, 0 failed, 0 to review.');
});

test('a class gives a result for each student, and accounts for each file', () => {
  const cwd = folderWith(CLASS);
  const { code, stdout } = flowlatch(['grade', 'class', '--format', 'json'], { cwd });
  const { version, submissions, otherFiles, sharedIds } = JSON.parse(stdout);
  expect([code, version]).toEqual([1, 1]);
  expect(submissions).toMatchObject([
    { student: 'ana', verdict: 'pass' },
    { student: 'ben', verdict: 'fail', reasons: [{ topic: 'no-review-row', node: 'Attempt 2 Valid?' }] },
    { student: 'eli', verdict: 'fail' },
    { student: 'kim', verdict: 'review' },
  ]);
  const accounted = [...submissions.flatMap(({ files }: { files: [] }) => files), ...otherFiles];
  expect(accounted.map(({ path }): string => path).sort()).toEqual(Object.keys(CLASS).sort());
  expect(sharedIds).toEqual([{ students: ['ana', 'ben', 'eli'], ids: 15, withOwnExports: true }]);
  expect(filesUnder(cwd)).toEqual(Object.keys(CLASS).sort());
});

test('--out holds a gradebook, feedback and a report, and is not graded the next time', () => {
  const cwd = folderWith(CLASS);
  const [first, second] = [1, 2].map(() => flowlatch(['grade', 'class', '--out', 'class/results'], { cwd }));
  expect([first!.stdout, second!.stdout]).toEqual([
    expect.stringContaining('4 submissions'),
    expect.stringContaining('4 submissions'),
  ]);
  const read = (path: string) => readFileSync(join(cwd, 'class/results', path), 'utf8');
  expect(readdirSync(join(cwd, 'class/results'))).toEqual([
    '.flowlatch-checksums',
    'decisions.csv',
    'feedback',
    'gradebook.csv',
    'report.html',
  ]);
  expect(
    read('gradebook.csv')
      .split('\r\n')
      .map((line) => line.split(',', 4).join()),
  ).toEqual([
    '\uFEFFstudent,id,verdict,score',
    'ana,,pass,1',
    'ben,,fail,0',
    'eli,,fail,0',
    'kim,,review,',
    '',
  ]);
  expect(read('feedback/ben.txt')).toContain('the run ends at "Attempt 2 Valid?", and no row is written');
  expect(read('feedback/ben.txt')).toContain('Revisit: section 6, step 10');
  expect(read('feedback/ben.txt')).not.toContain('eli:');
});

test.each(['gradebook.csv', 'report.html', 'feedback/ben.txt', 'feedback/notes.txt'])(
  'nothing is replaced once the instructor has written to %s',
  (path) => {
    const cwd = folderWith(CLASS);
    flowlatch(['grade', 'class', '--out', 'out'], { cwd });
    appendFileSync(join(cwd, 'out', path), 'Mine');
    const contents = () => filesUnder(cwd).map((file) => [file, readFileSync(join(cwd, file), 'utf8')]);
    const before = contents();
    const { code, stderr } = flowlatch(['grade', 'class/ben.txt', '--out', 'out'], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining(`would replace ${join('out', path)}`)]);
    expect(contents()).toEqual(before);
  },
);

test("new results leave none of an earlier class's", () => {
  const cwd = folderWith(CLASS);
  const written = (path) => {
    flowlatch(['grade', path, '--out', 'out'], { cwd });
    return filesUnder(join(cwd, 'out'));
  };
  const ofClass = written('class');
  expect(written('class/ben.txt').filter((path) => path.startsWith('feedback'))).toEqual([
    'feedback/ben.txt',
  ]);
  expect(written('class')).toEqual(ofClass);
});

test.skipIf(process.platform === 'win32').each([0, 4])(
  'a disk with room for %i blocks a file keeps the earlier results, and no draft',
  (blocks) => {
    const cwd = folderWith(CLASS);
    flowlatch(['grade', 'class/ben.txt', '--out', 'out'], { cwd });
    const listing = () => readdirSync(join(cwd, 'out'), { recursive: true });
    const before = listing();
    const command = [process.execPath, join(ROOT, 'dist/cli.cjs'), 'grade', 'class', '--out', 'out'];
    const { status, stderr } = spawnSync('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', ...command], {
      cwd,
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining('cannot write to out')]);
    expect(listing()).toEqual(before);
  },
);

test('a folder that may be a group or one student is left to the instructor', () => {
  const cwd = folderWith({
    'blue/kim.json': LAB,
    'blue/lee.json': LAB,
    'ana.json': LAB,
  });
  expect(flowlatch(['grade', '.'], { cwd }).stdout).toMatch(
    /^ana +pass.*\nblue +review +The folder may hold/m,
  );
  expect(flowlatch(['grade', 'ana.json', 'blue'], { cwd }).stdout).toContain('3 passed');
});

test.each(['class/results', 'class'])('earlier results in %s are no student', (out) => {
  const cwd = folderWith(CLASS);
  flowlatch(['grade', 'class/ben.txt', '--out', out], { cwd });
  const { stdout } = flowlatch(['grade', 'class'], { cwd });
  expect(stdout).toContain('(the results of an earlier run)');
  expect(stdout).toContain('4 submissions');
});

test("earlier results are not read as one student's files", () => {
  const cwd = folderWith({ 'mine.json': LAB });
  const graded = () => flowlatch(['grade', '.', '--student', 'Me', '--out', 'results'], { cwd }).stdout;
  graded();
  expect(graded()).not.toContain('gradebook.csv');
});

test.each([
  [LAB, 1, 'passed'],
  [broken, 0, 'failed'],
])("one student's files give Gradescope's results", (text, score, status) => {
  const cwd = folderWith({ 'in/mine.json': text, 'in/other.png': 'x' });
  const { stdout } = flowlatch(['grade', 'in', '--student', 'Me', '--out', 'out'], { cwd });
  const { tests } = JSON.parse(readFileSync(join(cwd, 'out/results.json'), 'utf8'));
  expect(tests).toMatchObject([{ name: 'Exit check', score, max_score: 1, status, output_format: 'text' }]);
  expect(stdout).toContain(tests[0].output);
});

test('code that never ends costs only that result', () => {
  const cwd = folderWith({
    'ana.json': lab().editCode(1, 'try {', 'for (;;); try {').text,
    'ben.json': LAB,
  });
  expect(flowlatch(['grade', '.'], { cwd }).stdout).toMatch(/^ana +fail +The run never ends\nben +pass/m);
});

test.each([
  [['missing'], 'cannot read missing: no such file or directory'],
  [['empty'], 'found no upload in empty'],
  [['cut.zip'], 'cannot read cut.zip: it is not a zip archive, or it was cut short'],
  [['class', '--out', 'class'], 'give --out a folder of its own'],
  [['class', '--out', '.'], 'the results would replace gradebook.csv'],
  [['class', '--out', 'cut.zip'], 'cannot write to cut.zip'],
])('%j exits 2', (args, message) => {
  const cwd = folderWith({ ...CLASS, 'empty/.DS_Store': '', 'cut.zip': 'PK', 'gradebook.csv': 'Mine' });
  expect(flowlatch(['grade', ...args], { cwd })).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

describe("students' text", () => {
  const open = useBrowser();
  const key = openAiKey();
  const markup = '<img src=x onerror=alert(1)>';
  const leaking = lab()
    .set('Human Review Row', 'status', key)
    .replaceAll({ 'Write Human Review': `${markup} ${key}` }).text;
  const names = ['=1+1', markup, '..', '\u001B[2Jx', 'CON', 'Kim', 'kim', '__proto__', '語'.repeat(200)];

  function graded() {
    const entries = names.map((name, at) => [
      `${name}_${at}_assignsubmission_file/a.json`,
      Buffer.from(leaking),
    ]);
    const cwd = folderWith({ 'class.zip': zipSync(Object.fromEntries(entries)) });
    return { cwd, ...flowlatch(['grade', 'class.zip', '--out', 'deep/out'], { cwd }) };
  }

  test('stays text, stays inside --out, and shows no secret', () => {
    const { cwd, stdout, stderr } = graded();
    const written = filesUnder(cwd).filter((path) => path !== 'class.zip');
    expect(written.filter((path) => /^deep\/out\/feedback\/[^/]+$/.test(path))).toHaveLength(names.length);
    expect(new Set(written.map((path) => path.toLowerCase())).size).toBe(names.length + 2);

    const json = flowlatch(['grade', 'class.zip', '--format', 'json'], { cwd }).stdout;
    const all = [
      stdout,
      stderr,
      json,
      ...written.map((path) => readFileSync(join(cwd, path), 'utf8')),
    ].join();
    expect(all).not.toContain(key.slice(12, 24));
    expect(all).not.toContain('\u001B');
    expect(readFileSync(join(cwd, 'deep/out/gradebook.csv'), 'utf8')).toContain("\n'=1+1,");
  });

  test('stays text in the report, which draws the route of the run', async () => {
    const { page, incidents } = await open(join(graded().cwd, 'deep/out/report.html'));
    await page.locator('.topic summary').first().click();
    await page.getByRole('link', { name: markup }).first().click();
    const student = page.locator('.student > [open]');
    expect(await student.locator('summary strong').textContent()).toBe(markup);
    expect(await student.locator('.route.run .wire').count()).toBe(11);
    expect(await page.locator('img').count()).toBe(0);
    expect(incidents).toEqual([]);
  });
});

test('loose files of one origin bring a hint about --student', () => {
  const files = Object.entries({ 'ana.json': LAB, 'ben.json': broken });
  const folder = folderWith(Object.fromEntries(files));
  const paths = files.map(([name]) => join(folder, name));
  expect(flowlatch(['grade', ...paths]).stderr).toContain('--student');
  expect(flowlatch(['grade', ...paths, '--student', 'Ana']).stderr).not.toContain('--student');
});

test('so does a folder with an export and its trace', async () => {
  const folder = folderWith({
    'triage lab.json': LAB,
    'lauf.json': await traceOf(lab(), ['Prose']),
  });
  expect(flowlatch(['grade', folder]).stderr).toContain('--student');
});

test('the JSON report is the same each time', () => {
  const report = () => flowlatch(['grade', 'workflows/lab.json', '--format', 'json']).stdout;
  expect(report()).toBe(report());
  expect(JSON.parse(report()).submissions[0].effort.runs).toBeGreaterThan(0);
});
