// Moodle's grading worksheet. The facts are from mod/assign in Moodle's source: gradingtable.php writes the worksheet,
// feedback/offline/importgradeslib.php reads it, and feedback/file/importziplib.php reads the zip.
import { UserError } from '../../common/user-error.ts';
import { feedbackStem, scaled, type Form, type Mark } from './form.ts';
import { numberIn, plain, tableFrom, type Row, type Sheet } from './sheet.ts';

/** "Participant 11", with the word in the site's language. */
const IDENTIFIER = /^\s*\p{L}[^\d@]*(\d+)\s*$/u;

const widthOf = (row: Row): number => row.filter(Boolean).length;

export function moodleForm(sheet: Sheet, heading: string | undefined): Form | undefined {
  // A title may stand above the headings, and has fewer cells.
  const start = sheet.rows.findIndex((row) => widthOf(row) > 3);
  if (start < 0) return undefined;
  const table = tableFrom(sheet, start);
  const headings = table[0]!.map(plain);
  const idColumn = Math.max(0, headings.indexOf('identifier'));
  const idIn = (row: Row): string | undefined => IDENTIFIER.exec(row[idColumn]!)?.[1];
  const rows = table.slice(1).filter(idIn);
  if (rows.length === 0 || idIn(table[0]!)) return undefined;
  const column = gradeColumn(sheet.path, table[0]!, rows, heading);
  // With anonymous submissions the status comes second, and there is no name.
  const nameColumn = headings.includes('full name') ? headings.indexOf('full name') : Number(column > 2);
  const range = rows[0]![rangeColumn(table[0]!, column)]!;
  const steps = stepsIn(range);
  return {
    platform: 'Moodle',
    table,
    people: rows.map((row) => ({
      id: idIn(row)!,
      name: row[nameColumn]!,
      aliases: row.slice(2, column - 1),
      row,
    })),
    column,
    delimiter: ',',
    steps,
    // Moodle reads a decimal point in every language, and a comma only in some.
    gradeFor: (mark) => (steps ? stepFor(mark, steps) : scaled(mark, numberIn(range)!)),
    // Moodle splits the name at underscores. Every version takes this form, and older ones take no other.
    feedbackName: (_, { name, id }) =>
      `${feedbackStem(name.replaceAll('_', ' ')) || 'Participant'}_${id}_assignsubmission_file_feedback.txt`,
  };
}

/** A scale has a grade on each line, the lowest first. */
function stepsIn(cell: string): string[] | undefined {
  const steps = cell.trim().split(/\s*[\r\n]\s*/);
  return steps.length > 1 ? steps : undefined;
}

function stepFor({ verdict, points }: Mark, steps: readonly string[]): string {
  const share = steps.length === 2 ? Number(verdict === 'pass') : points.earned / points.possible;
  return steps[Math.round(share * (steps.length - 1))]!;
}

/** Where the maximum or the scale is. Moodle puts it just after the grade. */
function rangeColumn(headings: Row, grade: number): number {
  const named = headings.findIndex((heading) => ['maximum grade', 'scale'].includes(plain(heading)));
  return named < 0 ? grade + 1 : named;
}

/** Headings are in the site's language. In any, the grade is known by the maximum or the scale, which all rows share. */
function gradeColumn(path: string, headings: Row, rows: readonly Row[], heading: string | undefined): number {
  const holdsRange = (column: number): boolean => {
    const ranges = new Set(rows.map((row) => numberIn(row[column] ?? '') ?? row[column] ?? ''));
    const [range] = ranges;
    return ranges.size === 1 && (typeof range === 'number' ? range > 0 : stepsIn(range!) !== undefined);
  };
  const holdsGrades = (column: number): boolean => {
    const range = rangeColumn(headings, column);
    const steps = stepsIn(rows[0]![range] ?? '');
    const isGrade = (cell: string): boolean =>
      !cell || (steps?.includes(cell) ?? numberIn(cell) !== undefined);
    return column !== range && rows.every((row) => isGrade(row[column]!.trim()));
  };
  const columns = [...headings.keys()];
  const headed = (wanted: string): number[] =>
    columns.filter((column) => plain(headings[column]!) === plain(wanted));
  const english = headed('Grade');
  const likely = heading
    ? headed(heading).filter(holdsGrades)
    : english.length > 0
      ? english
      : columns.filter(holdsGrades);
  const found = likely.filter((column) => holdsRange(rangeColumn(headings, column)));
  if (found.length === 1) return found[0]!;
  throw new UserError(
    found.length > 1
      ? `cannot tell which column of ${path} holds the grade: give its heading with --column`
      : `${path} has no column ${heading ? `"${heading}" of grades` : 'for the grade'} with the assignment's maximum or scale just after it, the same in every row: download the grading worksheet again`,
  );
}
