import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { describe, expect, test } from 'vitest';
import { Gradebook } from '../../../src/grade/gradebook/gradebook.ts';
import { readSheet } from '../../../src/grade/gradebook/sheet.ts';
import { platformOwner } from '../../../src/grade/uploads/names.ts';

const DATE = 'Monday, 1 March 2027, 10:00 AM';
const NOTE = ' She said "=1+1";\nthen, left ';
const moodle = (maximum = '20.00', grades = ['', '', '']) => [
  [
    'Identifier',
    'Full name',
    'Email address',
    'Status',
    'Grade',
    'Maximum grade',
    'Last modified (grade)',
    'Feedback comments',
  ],
  ['Participant 11', 'Ana Núñez', 'an7@example.edu', 'Submitted', grades[0], maximum, DATE, NOTE],
  ['Participant 12', 'Ben Ito', 'bi3@example.edu', 'Submitted', grades[1], maximum, '-', ''],
  ['Participant 13', 'Kim Lee', 'kl1@example.edu', 'No submission', grades[2], maximum, '-', ''],
];
const canvas = (maximum = '20.00', grades = ['', '', '']) => [
  ['Student', 'ID', 'SIS User ID', 'SIS Login ID', 'Section', 'Exit check (77)', 'Current Score'],
  ['', '', '', '', '', 'Manual Posting', ''],
  ['    Points Possible', '', '', '', '', maximum, '(read only)'],
  ['Núñez, Ana', '11', '007', 'an7', 'A', grades[0], '81.50'],
  ['Ito, Ben', '12', '008', 'bi3', 'A', grades[1], ''],
  ['Lee, Kim', '13', '009', 'kl1', 'B', grades[2], ''],
];
const MOODLE = ['Ana Núñez_11_assignsubmission_file', 'Ben Ito_12_assignsubmission_file'];
const CANVAS = ['núñezana_11_501_workflow.json', 'itoben_LATE_12_502_shot.png'];

/** The first student earns 5 of 8 points and passes, and any other gets `second`. */
function filled(content, fileNames: string[], { second = 'fail', ...filling }: Record<string, unknown> = {}) {
  const students = fileNames.map((name) => {
    const owner = platformOwner(name) ?? { name };
    return { ...owner, label: owner.name, entries: [{ name }] };
  });
  const bytes = Buffer.from(Array.isArray(content) ? stringify(content) : content);
  const gradebook = new Gradebook(readSheet('grades.csv', bytes), students, filling);
  const names = students.map((student, at) =>
    gradebook.enter(student, {
      student: student.label,
      verdict: at === 0 ? 'pass' : second,
      points: { earned: at === 0 ? 5 : 0, possible: 8 },
    }),
  );
  const { csv, account } = gradebook;
  return {
    csv,
    account,
    names,
    rows: parse(csv, { bom: true, delimiter: csv.includes('Student;') ? ';' : ',' }),
  };
}

const SAVED = {
  'as downloaded': (rows) => stringify(rows),
  'with a byte-order mark and all in quotes': (rows) =>
    stringify(rows, { bom: true, quoted: true, quoted_empty: true }),
  'with semicolons': (rows) => stringify(rows, { delimiter: ';' }),
  'with a line that names the delimiter': (rows) => `sep=;\r\n${stringify(rows, { delimiter: ';' })}`,
  'in Windows-1252': (rows) => Buffer.from(stringify(rows, { delimiter: ';' }), 'latin1'),
  'in UTF-16 with tabs': (rows) => Buffer.from(`\uFEFF${stringify(rows, { delimiter: '\t' })}`, 'utf16le'),
  'with a title, and empty rows and columns': (rows) =>
    stringify([['Spring, 2027'], [''], ...rows.map((row) => ['', ...row, '']), ['', '']]),
};

describe.each([
  ['Moodle', moodle, MOODLE],
  ['Canvas', canvas, CANVAS],
])('%s', (_, table, uploads) => {
  test.each(Object.entries(SAVED))('%s, only the grades change', (_, save) => {
    const { rows, account } = filled(save(table()), uploads);
    expect(rows).toEqual(table('20.00', ['12.5', '0', '']));
    expect(account).toMatchObject({ filled: 2, absent: [expect.stringContaining('Kim')], unmatched: [] });
  });

  test('a review stays as it was', () => {
    const { rows, account } = filled(table('20', ['', '7', '']), uploads, {
      second: 'review',
      overwrite: true,
    });
    expect([rows, account.toReview.length]).toEqual([table('20', ['12.5', '7', '']), 1]);
  });

  test('a zero is replaced, and another grade only when that is asked for', () => {
    const before = table('20', ['0.00', '15.00', '3']);
    const { rows, account } = filled(before, uploads);
    expect(rows).toEqual(table('20', ['12.5', '15.00', '3']));
    expect(account).toMatchObject({
      replaced: [{ old: '0.00', new: '12.5' }],
      kept: [{ old: '15.00', new: '0' }],
    });
    expect(filled(before, uploads, { overwrite: true }).rows).toEqual(table('20', ['12.5', '0', '3']));
  });

  test.each(['ana_nunez', 'Núñez, Ana', 'AnaNunez', 'an7'])('a file named %s finds its row', (name) => {
    expect(filled(table(), [name]).rows).toEqual(table('20.00', ['12.5', '', '']));
  });

  test('an upload with no row, or whose row another has, is named and enters nothing', () => {
    const others = ['Ana Nunez', 'Eve', 'Ben Ito', 'ito_ben', uploads[1].replace('_12_', '_99_')];
    const { rows, account } = filled(table(), [uploads[0], ...others]);
    expect(rows).toEqual(table('20.00', ['12.5', '', '']));
    expect(account.unmatched.map(({ reason }) => reason)).toEqual([
      expect.stringContaining('fits the same row'),
      'no row has this name',
      '"ito_ben" fits the same row',
      '"Ben Ito" fits the same row',
      'no row has the id 99',
    ]);
  });
});

test('Moodle gets commas and a decimal point, and Canvas what it gave', () => {
  const german = (rows) => stringify(rows, { delimiter: ';' });
  expect(filled(german(moodle('20,00')), MOODLE).csv).toContain('Submitted,12.5,"20,00"');
  expect(filled(german(canvas('1.000,00')), CANVAS).csv).toContain(';A;625;');
  expect(filled(german(canvas('20,00')), CANVAS).csv).toContain(';A;12,5;');
});

test("a worksheet in the site's own language is read by its form", () => {
  const rows = (grades) => [
    ['ID', 'Vollständiger Name', 'Matrikelnummer', 'Status', 'Bewertung', 'Bestwertung', 'Geändert'],
    ['Teilnehmer/in11', 'Ana Núñez', '4711', 'Abgegeben', grades[0], '20,00', '-'],
    ['Teilnehmer/in12', 'Ben Ito', '4712', 'Abgegeben', grades[1], '20,00', '-'],
  ];
  expect(filled(rows(['', '']), MOODLE).rows).toEqual(rows(['12.5', '0']));
  expect(filled(rows(['20,00', '20,00']), MOODLE, { overwrite: true }).rows).toEqual(rows(['12.5', '0']));
});

test.each([
  ['Not yet\n Competent', ['Competent', 'Not yet', '']],
  ['D\nC\nB\nA', ['B', 'D', '']],
])('the scale %j is filled in with its own words', (scale, grades) => {
  expect(filled(moodle(scale), MOODLE).rows).toEqual(moodle(scale, grades));
});

test('an excused student stays excused', () => {
  expect(filled(canvas('20', ['EX', '', '']), CANVAS, { overwrite: true }).rows).toEqual(
    canvas('20', ['EX', '0', '']),
  );
});

test("one platform's id says nothing about a row of the other", () => {
  expect(filled(canvas(), ['Kim Lee_11_assignsubmission_file']).rows).toEqual(
    canvas('20.00', ['', '', '12.5']),
  );
});

test('feedback has names that the platforms take', () => {
  expect(filled(moodle().with(2, moodle()[2].with(1, '.Ben_I/to')), [MOODLE[0], 'bi3']).names).toEqual([
    'Ana Núñez_11_assignsubmission_file_feedback.txt',
    'Ben I to_12_assignsubmission_file_feedback.txt',
  ]);
  const { names, account } = filled(canvas(), [...CANVAS, 'leekim_13_text.html']);
  expect([names, account.withoutFeedback]).toEqual([[CANVAS[0], `${CANVAS[1]}.txt`, undefined], ['leekim']]);
});

const twoAssignments = canvas().map((row, at) => [...row, ['Essay (78)', '', '8'][at] ?? '']);

test.each(['essay', '78', 'Essay (78)'])('--column %s picks an assignment', (column) => {
  expect(filled(twoAssignments, CANVAS, { column }).rows[3].slice(5)).toEqual(['', '81.50', '5']);
});

test.each([
  [twoAssignments, CANVAS, 'give --column the title or number of one of "Exit check (77)", "Essay (78)"'],
  [canvas('0'), CANVAS, '"Exit check (77)" has no points'],
  [canvas().toSpliced(2, 1), CANVAS, 'has no row "Points Possible"'],
  [moodle().map((row) => row.toSpliced(5, 1)), MOODLE, 'download the grading worksheet again'],
  [moodle(), ['Ana Núñez_5_assignsubmission_file'], 'it may be that of another assignment'],
  [[...moodle(), ['Participant 14', ...Array(8).fill('x')]], MOODLE, 'more cells than the headings'],
  ['name,score\nAna,', MOODLE, 'is neither'],
  ['', MOODLE, 'is neither'],
  ['a,"b\n', MOODLE, 'cannot read grades.csv as CSV'],
  ['PK\u0003\u0004\0\0', MOODLE, 'save it as "CSV UTF-8"'],
  [
    Buffer.from(stringify(moodle()).replace('Ana Núñez', '£ucja'), 'latin1'),
    ['Łucja_11_assignsubmission_file'],
    'its letters would be misread',
  ],
])('refusal %#', (content, uploads, message) => {
  expect(() => filled(content, uploads)).toThrow(message);
});

test('columns may be moved, and a row of remarks may stand under the headings', () => {
  const edited = (rows) =>
    rows.map((row) => row.toReversed()).toSpliced(1, 0, ['', '', '', '', 'points', '', '', '']);
  const { rows, account } = filled(edited(moodle()), MOODLE);
  expect([rows, account.absent]).toEqual([edited(moodle('20.00', ['12.5', '0', ''])), ['Kim Lee']]);
});
