import { stringify } from 'csv-stringify/sync';
import type { Submission } from '../../grade/result.ts';
import { printable } from '../terminal.ts';

function csvLine(cells: readonly string[]): string {
  const visible = cells.map((cell) => printable(cell).trim());
  return stringify([visible], { escape_formulas: true, quoted_match: ';', record_delimiter: 'windows' });
}

/** Excel reads accents as UTF-8 only after a byte-order mark. */
export const GRADEBOOK_HEADER = `\uFEFF${csvLine(['student', 'id', 'verdict', 'score', 'late', 'reasons', 'notes', 'feedback'])}`;

export function gradebookLine(
  { student, id = '', verdict, points, late, reasons, decision }: Submission,
  feedbackPath: string,
): string {
  const messages = (areNotes: boolean): string =>
    reasons
      .filter(({ level }) => (level === 'note') === areNotes)
      .map(({ message }) => message)
      .join(' | ');
  return csvLine([
    student,
    id,
    verdict,
    // A submission that is to be reviewed has no score yet, and a zero would count as one.
    verdict === 'review' ? '' : `${points.earned}`,
    late ? 'late' : '',
    [
      decision && `decided by the instructor${decision.comment ? `: ${decision.comment}` : ''}`,
      messages(false),
    ]
      .filter(Boolean)
      .join(' | '),
    messages(true),
    feedbackPath,
  ]);
}
