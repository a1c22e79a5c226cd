import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { flowlatch, folderWith } from '../support/cli.ts';
import { LAB, lab } from '../support/lab.ts';

const KIM = 'class/Kim_3_assignsubmission_file/shot.png';

function course() {
  const rows = ['Ana', 'Ben', 'Kim', 'Lee'].map(
    (name, at) => `Participant ${at + 1},${name},Submitted,,10.00,-`,
  );
  const cwd = folderWith({
    'class/Ana_1_assignsubmission_file/workflow.json': LAB,
    'class/Ben_2_assignsubmission_file/workflow.json': lab().wire('Attempt 2 Valid?', 1).text,
    [KIM]: 'x',
    'class/=Eve_9_assignsubmission_file/shot.png': 'x',
    'grades.csv': ['Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)', ...rows].join(
      '\n',
    ),
  });
  const read = (path) => readFileSync(join(cwd, 'out', path), 'utf8');
  return {
    cwd,
    read,
    grade: (...more) =>
      flowlatch(['grade', 'class', '--gradebook', 'grades.csv', '--out', 'out', ...more], { cwd }),
    grades: () => parse(read('upload.csv'), { columns: true }).map(({ Grade }) => Grade),
    decide: (cells) =>
      writeFileSync(
        join(cwd, 'out/decisions.csv'),
        read('decisions.csv').replace(/^Kim,[^,]*,[^,]*/m, `Kim,${cells}`),
      ),
  };
}

test('the worksheet comes back with a zip, and whoever is left out is named', () => {
  const { cwd, grade, grades, read } = course();
  const { stdout } = grade();
  expect(grades()).toEqual(['10', '0', '', '']);
  expect(stdout).toMatch(
    /Not matched.*\n {2}=Eve: no row has the id 9\n\n.*decide.*\n {2}Kim\n\nNo upload.*\n {2}Lee\n/,
  );
  const zip = unzipSync(readFileSync(join(cwd, 'out/feedback.zip')));
  expect(Object.entries(zip).map(([name, bytes]) => [name, strFromU8(bytes)])).toEqual(
    ['Ana', 'Ben', 'Kim'].map((name, at) => [
      `${name}_${at + 1}_assignsubmission_file_feedback.txt`,
      read(`feedback/${name}.txt`),
    ]),
  );
  expect(read('decisions.csv')).toContain("\n'=Eve,");
  expect(JSON.parse(grade('--format', 'json').stdout).gradebook).toMatchObject({
    filled: 2,
    absent: ['Lee'],
  });

  flowlatch(['grade', 'class', '--out', 'out'], { cwd });
  expect(existsSync(join(cwd, 'out/upload.csv'))).toBe(false);
});

test('a decision survives regrading, until other work is handed in', () => {
  const { cwd, grade, grades, read, decide } = course();
  grade();
  decide('70%,The reason is missing.');
  grade();
  flowlatch(['grade', 'class/Ana_1_assignsubmission_file', '--out', 'out'], { cwd });
  grade();
  expect(grades()).toEqual(['10', '0', '7', '']);
  expect(read('feedback/Kim.txt')).toContain('The reason is missing.');

  writeFileSync(join(cwd, KIM), 'y');
  expect(grade().stdout).toMatch(/since your decision.*\n {2}Kim/);
  expect(grades()[2]).toBe('');
  expect(read('decisions.csv').match(/^Kim,[^,]*/gm)).toEqual(['Kim,', 'Kim,70%']);

  decide('Pass,');
  expect(grade().stdout).toMatch(/^Kim +pass +Your decision$/m);
  expect(grades()[2]).toBe('10');
});

test('a decision that cannot be read stops the run, and stays', () => {
  const { grade, read, decide } = course();
  grade();
  decide('7,');
  expect(grade()).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('the decision on "Kim" is "7"'),
  });
  expect(read('decisions.csv')).toContain('Kim,7,');
});

test.each([
  [['--gradebook', 'grades.csv'], 'add --out'],
  [['--overwrite'], 'give it with --gradebook'],
  [['--gradebook', 'none.csv', '--out', 'out'], 'cannot read none.csv'],
  [['--gradebook', 'grades.csv', '--column', 'Status', '--out', 'out'], 'has no column "Status"'],
])('%j exits 2 before anyone is graded', (args, message) => {
  const { cwd } = course();
  expect(flowlatch(['grade', 'class', ...args], { cwd })).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(join(cwd, 'out'))).toBe(false);
});
