// Canvas's gradebook. The facts are from Canvas's source: lib/gradebook_importer.rb reads the gradebook, and
// `infer_comment_context_from_filename` reads the names in the zip.
import { UserError } from '../../common/user-error.ts';
import { attachmentOf } from '../uploads/names.ts';
import type { Student } from '../uploads/students.ts';
import { feedbackStem, scaled, type Form } from './form.ts';
import { numberIn, plain, tableFrom, type Row, type Sheet } from './sheet.ts';

/** Canvas writes these in English everywhere. */
function isHeadings(row: Row): boolean {
  const headings = row.map(plain);
  return headings.includes('id') && (headings.includes('student') || headings.includes('lastname'));
}

export function canvasForm(sheet: Sheet, heading: string | undefined): Form | undefined {
  const start = sheet.rows.findIndex(isHeadings);
  if (start < 0) return undefined;
  const table = tableFrom(sheet, start);
  const headings = table[0]!.map(plain);
  const cells = (row: Row, ...names: string[]): string[] =>
    names.flatMap((name) => row[headings.indexOf(name)]?.trim() || []);

  const points = table.find((row) => row.some((cell) => plain(cell).includes('points possible')));
  if (!points)
    throw new UserError(`${sheet.path} has no row "Points Possible": export the gradebook from Canvas again`);
  const column = assignmentColumn(sheet.path, table[0]!, points, heading);
  const maximum = numberIn(points[column]!);
  if (!maximum)
    throw new UserError(
      `in ${sheet.path}, "${table[0]![column]}" has no points to scale to: its "Points Possible" is "${points[column]}"`,
    );
  const mark = /,\d+\s*$/.test(points[column]!) ? ',' : '.';
  return {
    platform: 'Canvas',
    table,
    people: table.flatMap((row) => {
      const [id = ''] = cells(row, 'id');
      const name = cells(row, 'student', 'lastname', 'firstname').join(', ');
      return /^\d+$/.test(id) ? { id, name, aliases: cells(row, 'sis user id', 'sis login id'), row } : [];
    }),
    column,
    delimiter: sheet.delimiter === ';' ? ';' : ',',
    gradeFor: (result) => scaled(result, maximum).replace('.', mark),
    feedbackName,
  };
}

/** An assignment's heading is its title and its id, as in "Exit check (1234)". */
function assignmentColumn(path: string, headings: Row, points: Row, wanted: string | undefined): number {
  const assignments = headings.flatMap((heading, column) => {
    const [whole, title, id] = /^(.*) \((\d+)\)$/.exec(plain(heading)) ?? [];
    return whole && !/read\s+only/.test(points[column]!) ? { column, names: [whole, title, id] } : [];
  });
  if (assignments.length === 0) throw new UserError(`${path} has no column for an assignment`);
  const found = assignments.filter(({ names }) => wanted === undefined || names.includes(plain(wanted)));
  if (found.length === 1) return found[0]!.column;
  const choices = (found.length > 0 ? found : assignments).map(({ column }) => `"${headings[column]}"`);
  const cause = found.length > 0 ? 'several assignments' : `no assignment "${wanted}"`;
  throw new UserError(
    `${path} has ${cause}: give --column the title or number of one of ${choices.join(', ')}`,
  );
}

/** Canvas takes a file only as the answer to one that the student uploaded, and shows it under that one's name. */
function feedbackName({ entries }: Student): string | undefined {
  const names = entries.filter(({ name }) => attachmentOf(name)).map(({ name }) => feedbackStem(name));
  return names.find((name) => /\.(?:json|txt)$/i.test(name)) ?? (names[0] && `${names[0]}.txt`);
}
