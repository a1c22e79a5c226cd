import type { Level } from '../../grade/remarks.ts';
import type { Graded } from '../../grade/submission.ts';
import { sentence } from '../sentence.ts';
import { printable } from '../terminal.ts';
import { fileText, headlineOf, pointsOf, routeOf } from './wording.ts';

const LABELS: Record<Level, string> = { fail: 'To mend', review: 'For the instructor', note: 'Note' };

/** What one student is told. It names no other student. */
export function feedbackText(graded: Graded): string {
  const { student, verdict, reasons, files } = graded.submission;
  const route = routeOf(graded);
  const blocks = [
    [`${student}: ${verdict}`, headlineOf(graded.submission)],
    ...pointsOf(reasons).map(({ level, title, messages, advice, revisit }) => [
      `${LABELS[level]}: ${title}`,
      ...messages.map((message) => `  - ${sentence(message)}`),
      `  What to do: ${advice}`,
      `  Revisit: ${revisit}`,
    ]),
    route ? [`The route with ${graded.shown!.outcome!.given}:`, `  ${route}`] : [],
    files.length > 0
      ? ['Files:', ...files.map((file) => `  ${basename(file.path)} (${fileText(file)})`)]
      : [],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.map(printable).join('\n')}\n`)
    .join('\n');
}

function basename(path: string): string {
  return path.split(/[/\\]/).at(-1)!;
}

/** What Gradescope reads from an autograder. It has no state for "undecided", so the test's name says so. */
export function gradescopeResults(graded: Graded): object {
  const { verdict } = graded.submission;
  const score = verdict === 'pass' ? 1 : 0;
  const test = {
    name: verdict === 'review' ? 'Exit check (an instructor will review it)' : 'Exit check',
    score,
    max_score: 1,
    status: verdict === 'pass' ? 'passed' : 'failed',
    output: feedbackText(graded),
    output_format: 'text',
  };
  return { score, tests: [test], extra_data: { verdict } };
}
