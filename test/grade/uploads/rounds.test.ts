import { join, relative } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { rollOf } from '../../../src/grade/uploads/students.ts';
import { folderWith } from '../../support/cli.ts';

const ANA = 'Ana_1_assignsubmission_file';
const named = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '{}']));
const download = (mtime: string) => zipSync({ [`${ANA}/workflow.json`]: Buffer.from('{}') }, { mtime });

test.each([
  [
    'the time in a download',
    { 'a.zip': download('2027-03-09'), 'b.zip': download('2027-03-02') },
    ['a.zip', 'b.zip'],
    `a.zip/${ANA}`,
  ],
  ['the order of the paths', named(`a/${ANA}/w.json`, `b/${ANA}/w.json`), ['b', 'a'], `a/${ANA}`],
  ["Canvas's numbers", named('a/ana_1_10_new.json', 'b/ana_1_9_old.json'), ['a', 'b'], 'a/ana_1_10_new.json'],
  [
    "Canvas's name for a second upload",
    named('ana_1_9_w.json', 'ana_LATE_1_10_w-1.json'),
    ['.'],
    'ana_LATE_1_10_w-1.json',
  ],
  ['a folder inside the class', named('Ana.json', 'Ben.json', 'Again/Ana.json'), ['.'], 'Again/Ana.json'],
  [
    'numbered rounds',
    named('round9/Ana.json', 'round10/Ana.json', 'round10/Ben.json'),
    ['round10', 'round9'],
    'round10/Ana.json',
  ],
  [
    'a folder of resubmissions',
    named('uploads/Ana.json', 'resubmissions/Ana.json'),
    ['resubmissions', 'uploads'],
    'resubmissions/Ana.json',
  ],
])('the later submission is known by %s', async (_, files, paths, latest) => {
  const folder = folderWith(files);
  const { students, strays } = await rollOf(paths.map((path) => join(folder, path)));
  const own = students.filter(({ name }) => /ana/i.test(name));
  expect(own.map(({ entries }) => entries.map(({ path }) => relative(folder, path)))).toEqual([[latest]]);
  expect(strays).toMatchObject([{ reason: 'a later submission replaces it' }]);
});

test('the files of one submission stay together, and namesakes in two sections stay apart', async () => {
  const folder = folderWith(named('a/kim_1_9_w.json', 'a/kim_1_10_trace.json', 'b/Ana.json', 'c/Ana.json'));
  const { students, strays } = await rollOf(['a', 'b', 'c'].map((path) => join(folder, path)));
  expect([students.map(({ entries }) => entries.length), strays]).toEqual([[1, 1, 2], []]);
});

test('a folder of traces adds to the submissions', async () => {
  const { students, strays } = await rollOf([folderWith(named('Ana.json', 'Ben.json', 'traces/Ana.json'))]);
  expect([students.map(({ entries }) => entries.length), strays]).toEqual([[2, 1], []]);
});
