import { groupBy } from '../../common/group-by.ts';
import type { Graded, Verdict } from '../../grade/result.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { count, printable, type Paint, type Style } from '../terminal.ts';
import { filledText, followUpsOf } from './follow-up.ts';
import { gistOf, passedText, sharingText, someOf, totalsText } from './wording.ts';

const COLOURS: Record<Verdict, Style> = { pass: 'green', review: 'yellow', fail: 'red' };
const NAME_WIDTH = { least: 'Student'.length, most: 36 };
const VERDICT_WIDTH = 'Verdict'.length;

/** The rows are printed as they are graded, so the width comes from the names alone. */
export function nameWidth(names: readonly string[]): number {
  return Math.min(
    NAME_WIDTH.most,
    names.reduce((widest, { length }) => Math.max(widest, length), NAME_WIDTH.least),
  );
}

export function headerText(width: number, paint: Paint): string {
  return `${paint('bold', `${'Student'.padEnd(width)}  Verdict  Why`)}\n`;
}

export function rowText({ exercise, submission }: Graded, width: number, paint: Paint): string {
  const { student, verdict } = submission;
  const why = printable(gistOf(submission)) || paint('dim', printable(passedText(exercise)));
  return `${printable(student).padEnd(width)}  ${paint(COLOURS[verdict], verdict.padEnd(VERDICT_WIDTH))}  ${why}\n`;
}

const COMMONEST = 5;
const NAMES_IN_A_LINE = 8;
const PATHS_IN_A_LINE = 3;

export function summaryText(summary: ClassSummary, paint: Paint): string {
  const { topics, sharedIds, otherFiles } = summary;
  const section = (title: string, lines: readonly string[]): string =>
    lines.length > 0
      ? `\n${paint('bold', title)}\n${lines.map((line) => `  ${printable(line)}\n`).join('')}`
      : '';
  const common = topics
    .filter(({ students }) => students.length > 1)
    .slice(0, COMMONEST)
    .map(({ title, students }) => `${title} (${count(students.length, 'student')})`);
  const sharing = sharedIds.map(
    (group) => `${someOf(group.students, NAMES_IN_A_LINE)}: ${sharingText(group)}`,
  );
  const strays = [...groupBy(otherFiles, ({ reason }) => reason)].map(([reason, files]) => {
    const paths = files.map(({ path }) => path);
    return `${someOf(paths, PATHS_IN_A_LINE)} (${reason})`;
  });
  return [
    section('Commonest', common),
    section('Same origin (this changes no verdict)', sharing),
    section('Not graded', strays),
    ...followUpsOf(summary).map(({ title, lines }) => section(title, lines)),
    `\n${totalsText(summary)}\n`,
    summary.gradebook ? `${printable(filledText(summary)!)}\n` : '',
  ].join('');
}
