import type { Comparison, Line } from '../compare/comparison.ts';
import {
  clearedText,
  isEmpty,
  sectionsOf,
  shiftOf,
  SIGNS,
  tallyText,
  type Row,
  type Section,
  type Shift,
} from './diff-outline.ts';
import { plain, printable, type Paint, type Style } from './terminal.ts';
import { verdictLines } from './verdict-text.ts';

const COLOURS: Record<Shift, Style> = { added: 'green', removed: 'red', changed: 'yellow' };

export function diffText(title: string, comparisons: readonly Comparison[], paint: Paint = plain): string {
  const blocks = [
    [paint('bold', printable(title)), tallyText(comparisons)],
    ...comparisons
      .filter((comparison) => !isEmpty(comparison))
      .flatMap((comparison) => blocksOf(comparison, paint)),
    verdictsOf(comparisons, paint).map((lines) => lines.join('\n  ')),
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}

/** The lines of the verdict on each new workflow. */
export function verdictsOf(comparisons: readonly Comparison[], paint: Paint = plain): string[][] {
  return comparisons.flatMap(({ workflow, verdict }) =>
    verdict ? [verdictLines(verdict, workflow ? `(the new "${workflow}")` : '(the new version)', paint)] : [],
  );
}

function blocksOf(comparison: Comparison, paint: Paint): string[][] {
  const { workflow, concerns, newFindings, changes } = comparison;
  const cleared = clearedText(comparison);
  return [
    workflow === undefined ? [] : [paint('bold', printable(`== ${workflow} ==`))],
    [
      ...concerns.map(({ message }) => `${paint('red', '!')} ${paint('bold', printable(message))}`),
      ...newFindings.map(
        ({ severity, rule, message }) =>
          `${paint(severity === 'error' ? 'red' : 'yellow', `! new ${severity}[${rule}]`)}: ${printable(message)}`,
      ),
    ],
    ...sectionsOf(changes).map((section) => sectionLines(section, paint)),
    cleared ? [printable(cleared)] : [],
  ];
}

/** Every line that says what came or went starts with its sign, so that a pager or a code host colours it. */
export function sectionLines({ shift, title, note, rows }: Section, paint: Paint = plain): string[] {
  const heading = `${paint(COLOURS[shift], SIGNS[shift])} ${paint('bold', printable(title))} ${paint('dim', printable(`(${note})`))}`;
  return [heading, ...rows.flatMap((row) => rowLines(row, paint))];
}

function rowLines({ label, before, after, remark, hunks }: Row, paint: Paint): string[] {
  const signed = (shift: Shift | undefined, text: string): string =>
    shift ? paint(COLOURS[shift], `${SIGNS[shift]}   ${printable(text)}`) : `    ${printable(text)}`;
  const start = (hunk: readonly Line[]): number => hunk.find(({ after }) => after)?.after ?? 1;
  if (hunks) {
    return hunks.flatMap((hunk) => [
      signed(undefined, start(hunk) > 1 ? `${label}, from line ${start(hunk)}:` : `${label}:`),
      ...hunk.map((line) => signed(shiftOf(line), `| ${line.text}`)),
    ]);
  }
  if (remark) return [signed(undefined, `${label}: ${remark}`)];
  return [
    ...(before === undefined ? [] : [signed('removed', `${label}: ${before}`)]),
    ...(after === undefined ? [] : [signed('added', `${label}: ${after}`)]),
  ];
}
