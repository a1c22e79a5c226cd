import { mkdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { uploadsIn } from '../../../src/grade/uploads/files.ts';
import { LIMITS } from '../../../src/grade/uploads/limits.ts';
import { rollOf } from '../../../src/grade/uploads/students.ts';
import { folderWith } from '../../support/cli.ts';

type Files = Record<string, string | Uint8Array>;

const named = (...paths: string[]): Files => Object.fromEntries(paths.map((path) => [path, '{}']));
const zipOf = (files: Files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]))),
  );

/** Each student's files by their last name, with what became of those that were not read. */
async function sorted(...paths: string[]) {
  const { students, strays } = await rollOf(paths);
  const files: Record<string, string[]> = {};
  for (const { label, entries } of students) {
    files[label] = [];
    for await (const upload of uploadsIn(entries)) {
      const fate =
        'reason' in upload
          ? ` ${upload.kind}: ${upload.reason}`
          : upload.kind === 'read'
            ? ''
            : ` ${upload.kind}`;
      files[label].push(upload.path.split(/[/_]/).at(-1) + fate);
    }
  }
  return strays.length > 0
    ? { ...files, strays: strays.map(({ path }) => path.split('/').at(-1)!).sort() }
    : files;
}

const inZip = (files: Files) => join(folderWith({ 'class.zip': zipOf(files) }), 'class.zip');

describe.each([
  ['a folder', (files: Files) => folderWith(files)],
  ['a zip', inZip],
  [
    'a zip with a folder around the class',
    (files: Files) =>
      inZip(
        Object.fromEntries(Object.entries(files).map(([path, content]) => [`Exit check 2/${path}`, content])),
      ),
  ],
  ['a zip in a zip', (files: Files) => inZip({ 'inner.zip': zipOf(files) })],
])('in %s', (_, pack) => {
  test('Moodle', async () => {
    const files = named(
      'Ana Ruiz_11_assignsubmission_file_/a.json',
      'Ana Ruiz_11_assignsubmission_file_/Screenshot_20260301_101500_x.png',
      'Ana Ruiz_11_assignsubmission_onlinetext/text.html',
      'Ana Ruiz_12_assignsubmission_file/b.json',
      'Li_Wei_13_assignsubmission_file_c.txt',
      'Li_Wei_13_assignsubmission_file_d.json',
      '__MACOSX/._Li_Wei_13_assignsubmission_file_c.txt',
      'grades.csv',
    );
    expect(await sorted(pack(files))).toEqual({
      'Ana Ruiz (11)': ['x.png picture', 'a.json', 'text.html'],
      'Ana Ruiz (12)': ['b.json'],
      Li_Wei: ['c.txt', 'd.json'],
      strays: ['__MACOSX', 'grades.csv'],
    });
  });

  test('Canvas', async () => {
    const files = {
      ...named(
        'ruizana_71_901_a.json',
        'ruizana_LATE_71_902_b_1_2_c.json',
        'LATE_anon_x9K2_903_d.json',
        'anon_72_904_e.json',
        'kim_74_link.html',
      ),
      'weili_73_905_work.zip': zipOf({
        'work/f.json': '{}',
        'work/.DS_Store': '',
        'more.zip': zipOf(named('g.json')),
      }),
    };
    expect(await sorted(pack(files))).toEqual({
      'anon (72)': ['e.json'],
      'anon (x9K2)': ['d.json'],
      kim: ['link.html'],
      ruizana: ['a.json', 'c.json'],
      weili: ['g.json', 'Store system', 'f.json'],
    });
  });

  test('a folder or a file per student', async () => {
    const files = {
      ...named(
        'ana/deep/a.json',
        'ana.png',
        'ben.json.txt',
        'ben - trace.json',
        'student-1.json',
        'student-2.json',
        'Zoe\u0308/b.json',
        'Zoë.json',
      ),
      'kim.zip': zipOf(named('c.json', 'd.json')),
    };
    expect(await sorted(pack(files))).toEqual({
      ana: ['ana.png picture', 'a.json'],
      ben: ['ben - trace.json', 'ben.json.txt'],
      kim: ['c.json', 'd.json'],
      'student-1': ['student-1.json'],
      'student-2': ['student-2.json'],
      Zoë: ['Zoë.json', 'b.json'],
    });
  });

  test('students in group folders', async () => {
    const files = named(
      'Monday/Ana Ruiz/a.json',
      'Monday/Ben/workflow.json',
      'Group B/kim.json',
      'Group B/lee.json',
      'Group C/Eli/c.json',
      'Tuesday/Zed_9_assignsubmission_file/d.json',
      'Team 4/triage with retry.json',
    );
    expect(await sorted(pack(files))).toEqual({
      'Ana Ruiz': ['a.json'],
      Ben: ['workflow.json'],
      kim: ['kim.json'],
      lee: ['lee.json'],
      Eli: ['c.json'],
      Zed: ['d.json'],
      'Team 4': ['triage with retry.json'],
    });
  });

  test("the parts and versions of one student's work", async () => {
    const files = named(
      'ana/v1/a.json',
      'ana/v2/b.json',
      'ben/lab/c.json',
      'ben/company/d.json',
      'kim/Ablauf/e.json',
      'kim/Bilder/f.png',
    );
    expect(await sorted(pack(files))).toEqual({
      ana: ['a.json', 'b.json'],
      ben: ['d.json', 'c.json'],
      kim: ['e.json', 'f.png picture'],
    });
  });

  test.each([
    [
      'Ana_1_assignsubmission_file/a.json',
      'Ben_2_assignsubmission_file/b.json',
      'Ana_1_assignsubmission_file/c.json',
    ],
    ['Ana_1_5_a.json', 'Ben_2_6_b.json', 'Ana_1_7_c.json'],
    ['Ana/a.json', 'Ben/b.json', 'Ana/c.json'],
    ['Ana/a.json', 'Ben/b.json', 'ana.json'],
  ])('a resubmission beside %s and %s, as %s', async (ana, ben, again) => {
    const students = await sorted(pack({ ...named(ana, ben), 'round2.zip': zipOf(named(again)) }));
    expect(students).toEqual({
      Ana: [again.split(/[_/]/).at(-1)],
      Ben: ['b.json'],
      strays: [expect.any(String)],
    });
  });

  test.each([
    ['groupA', 'groupB'],
    ['Team Red', 'Team Blue'],
    ['Monday', 'Tuesday'],
    ['Gruppe 1', 'Gruppe 2'],
    ['A', 'B'],
  ])('a file for each student in %s and %s', async (one, other) => {
    const files = named(`${one}/Ana.json`, `${one}/Ben.json`, `${other}/Eli.json`, `${other}/Kim.json`);
    expect(Object.keys(await sorted(pack(files)))).toEqual(['Ana', 'Ben', 'Eli', 'Kim']);
  });

  test('a group in which only one has handed in', async () => {
    const files = named('Group A/Ana.json', 'Group A/Ben.json', 'Group B/Eli.json');
    expect(Object.keys(await sorted(pack(files)))).toEqual(['Ana', 'Ben', 'Eli']);
  });

  test.each([
    ['s1/Intake.json', 's1/Lookup.json', 's2/Intake.json', 's2/Prices.json'],
    ['student 1/Intake.json', 'student 1/Lookup.json', 'student 2/Orders.json', 'student 2/Prices.json'],
    ['Ana/Intake.json', 'Ana/Lookup.json', 'Ben/Orders.json', 'Ben/Prices.json'],
  ])('students with two workflows each, such as %s', async (...paths) => {
    expect(Object.keys(await sorted(pack(named(...paths))))).toHaveLength(2);
  });

  test.each([
    ['round2.zip', 'round2/Ana.json'],
    ['round2.zip', 'Group A/Ana.json'],
    ['fixes.zip', 'fixes/Ana.json'],
    ['Ana v2.zip', 'Ana.json'],
    ['Ana_resubmission.zip', 'Ana.json'],
  ])('a resubmission in %s, as %s', async (zip, again) => {
    const files = { ...named('Group A/Ana/a.json', 'Group A/Ben/b.json'), [zip]: zipOf(named(again)) };
    expect(await sorted(pack(files))).toEqual({ Ana: ['Ana.json'], Ben: ['b.json'], strays: ['Ana'] });
  });

  test('a later round with only a new student in it', async () => {
    const files = { ...named('Ana.json', 'Ben.json'), 'round2.zip': zipOf(named('Eli.json')) };
    expect(Object.keys(await sorted(pack(files)))).toEqual(['Ana', 'Ben', 'Eli']);
  });

  test('several downloads', async () => {
    const files = {
      'a.zip': zipOf(named('ana_1_2_a.json', 'ben_3_4_b.json')),
      ...named('b/Kim_5_assignsubmission_file/c.json', 'b/Eli_6_assignsubmission_file/d.json'),
    };
    expect(await sorted(pack(files))).toEqual({
      ana: ['a.json'],
      ben: ['b.json'],
      Kim: ['c.json'],
      Eli: ['d.json'],
    });
  });
});

test('files that name no one are one student, unless they are copies of one name', async () => {
  const own = join(folderWith(named('ana/workflow.json', 'ana/execution-12.json', 'ana/foto.png')), 'ana');
  expect(Object.keys(await sorted(own))).toEqual(['ana']);
  expect(Object.keys(await sorted(join(own, 'workflow.json'), join(own, 'execution-12.json')))).toEqual([
    'ana',
  ]);
  expect(Object.keys(await sorted(folderWith(named('workflow.json', 'workflow (1).json'))))).toHaveLength(2);
});

test('a file in a folder of its own is that of the folder, whatever its name looks like', async () => {
  const folder = folderWith(named('ana/sheet_2_1_a.json', 'ben/sheet_2_1_a.json'));
  expect(await sorted(folder)).toEqual({ ana: ['a.json'], ben: ['a.json'] });
});

test('a class of one keeps the name of the student', async () => {
  expect(await sorted(folderWith(named('ana/Mein Ablauf.json')))).toEqual({ ana: ['Mein Ablauf.json'] });
});

test('one name in two classes is two students, and one path given twice is one', async () => {
  const root = relative('.', folderWith(named('a/kim.json', 'b/kim.json')));
  const students = await sorted(join(root, 'a'), join(root, 'b'), join(root, 'a'));
  expect(Object.keys(students)).toEqual([`kim (${join(root, 'a')})`, `kim (${join(root, 'b')})`]);
});

test.each([
  ['UTF-8 without the flag, as macOS writes it', [...Buffer.from('Zoe\u0308')]],
  ['the DOS code page, as Windows writes it', [0x5a, 0x6f, 0x89]],
])('a name in a zip in %s', async (_, bytes) => {
  const standIn = 'Q'.repeat(bytes.length);
  const zip = zipOf(named(`${standIn}.json`, 'ben.json'))
    .toString('latin1')
    .replaceAll(standIn, String.fromCharCode(...bytes));
  const folder = folderWith({ 'class.zip': Buffer.from(zip, 'latin1') });
  expect(Object.keys(await sorted(join(folder, 'class.zip')))).toEqual(['ben', 'Zoë']);
});

test('paths in a zip with backslashes, or that lead out of it', async () => {
  const students = await sorted(inZip(named('ana\\a.json', '../../ben/b.json', '/kim/c.json')));
  expect(students).toEqual({ ana: ['a.json'], ben: ['b.json'], kim: ['c.json'] });
});

describe('what cannot be read costs only that student', () => {
  const many = named(...Array.from({ length: LIMITS.entries + 1 }, (_, at) => `${at}.json`));
  const deep = Array.from({ length: LIMITS.nesting + 1 }).reduce<Buffer>(
    (inner) => zipOf({ 'in.zip': inner }),
    zipOf(named('a.json')),
  );
  const large = new Uint8Array(LIMITS.file);
  const understated = zipOf({ 'a.json': new Uint8Array(1e6) });
  understated.writeUInt32LE(10, understated.lastIndexOf('PK\x01\x02') + 24);

  test.each<[string, () => Uint8Array, string]>([
    [
      'too many values',
      () => zipOf({ 'a.json': '[],'.repeat(LIMITS.values) }),
      'refused: the upload holds over the limit of 1000000 JSON values',
    ],
    ['a damaged zip', () => zipOf(named('a.json')).subarray(0, 40), 'unreadable: it is not a zip archive'],
    ['too many entries', () => zipOf(many), 'refused: it holds 501 entries, and the limit is 500'],
    ['too many zips deep', () => deep, 'refused: it is more than 4 zips deep'],
    [
      'a huge file',
      () => zipOf({ 'a.json': new Uint8Array(LIMITS.file + 1) }),
      'refused: it is over the limit of 16 MB',
    ],
    [
      'too much in all',
      () => zipOf({ a: large, b: large, c: large, d: large, e: large }),
      'refused: the upload unpacks to over the limit of 64 MB',
    ],
    ['an entry that is larger than it says', () => understated, 'unreadable: too many bytes'],
  ])('%s', async (_, zip, fate) => {
    const students = (await sorted(folderWith({ 'ana.zip': zip(), 'ben.json': '{}' }))) as Record<
      string,
      string[]
    >;
    expect(students.ana!.at(-1)).toContain(fate);
    expect(students.ben).toEqual(['ben.json']);
  });

  test('an empty folder, a broken link and a link back', async () => {
    const folder = folderWith(named('ben.json'));
    for (const name of ['ana', 'kim']) mkdirSync(join(folder, name));
    symlinkSync('gone', join(folder, 'eli.json'));
    for (const name of ['x', 'y']) symlinkSync('.', join(folder, 'kim', name));
    const { ana, eli, kim } = (await sorted(folder)) as Record<string, string[]>;
    expect([ana, eli]).toEqual([[], ['eli.json unreadable: no such file or directory']]);
    expect(kim!.at(-1)).toContain('refused: the upload holds over the limit of 500');
  });
});
