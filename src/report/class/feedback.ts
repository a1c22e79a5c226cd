import type { Graded, Level } from '../../grade/result.ts';
import { basename } from '../../grade/uploads/names.ts';
import { sentence } from '../sentence.ts';
import { printable } from '../terminal.ts';
import { fileText, headlineOf, pointsOf, routeOf, scoreText } from './wording.ts';

const LABELS: Record<Level, string> = { fail: 'To mend', review: 'For the instructor', note: 'Note' };

/** What one student is told. It names no other student. */
export function feedbackText(graded: Graded): string {
  const { student, verdict, files } = graded.submission;
  const route = routeOf(graded);
  const score = scoreText(graded.submission);
  const blocks = [
    [`${student}: ${verdict}${score ? `, ${score}` : ''}`, headlineOf(graded)],
    ...pointsOf(graded.submission).map(({ level, title, messages, fixes, revisit }) => [
      `${LABELS[level]}: ${title}`,
      ...messages.map((message) => `  - ${sentence(message)}`),
      ...fixes.map((fix) => `  What to do: ${fix}`),
      ...(revisit ? [`  Revisit: ${revisit}`] : []),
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

/** What Gradescope reads from an autograder. It has no state for "undecided", so the test's name says so. */
export function gradescopeResults(graded: Graded): object {
  const { verdict, points } = graded.submission;
  const { title } = graded.exercise;
  const score = verdict === 'review' ? 0 : points.earned;
  const test = {
    name: verdict === 'review' ? `${title} (an instructor will review it)` : title,
    score,
    max_score: points.possible,
    status: verdict === 'pass' ? 'passed' : 'failed',
    output: feedbackText(graded),
    output_format: 'text',
  };
  return { score, tests: [test], extra_data: { verdict } };
}
