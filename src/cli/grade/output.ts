import type { Graded } from '../../grade/result.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { feedbackText } from '../../report/class/feedback.ts';
import { headerText, nameWidth, rowText, summaryText } from '../../report/class/text.ts';
import { printableJson } from '../../report/terminal.ts';
import { paint, print, tell } from '../output.ts';

/** Takes each result as it comes, so that no class is held in memory. */
export interface Output {
  add(graded: Graded, place: number): void;
  finish(summary: ClassSummary): void;
}

/** A student who checks their own work is given their feedback, and an instructor a table. */
export function textOutput(names: readonly string[]): Output {
  const width = nameWidth(names);
  if (names.length > 1) print(headerText(width, paint));
  return {
    add: (graded) => print(names.length > 1 ? rowText(graded, width, paint) : feedbackText(graded)),
    finish: (summary) => print(summaryText(summary, paint)),
  };
}

/** Loose files count as a student each, which surprises one who gives their own export and trace. */
export function hintOutput(paths: readonly string[]): Output {
  const areLooseFiles = paths.length > 1 && paths.every((path) => /\.(?:json|txt)$/i.test(path));
  let hasLoneTrace = false;
  return {
    add({ submission: { id, files } }) {
      hasLoneTrace ||= id === undefined && files.length === 1 && files[0]!.kind === 'trace';
    },
    finish({ sharedIds }) {
      if ((areLooseFiles || hasLoneTrace) && sharedIds.some(({ students }) => students.length > 1))
        tell("Some of these files share node ids. If they are one student's work, add --student NAME.");
    },
  };
}

export function jsonOutput(): Output {
  const nested = (value: unknown, indent: string): string =>
    printableJson(value, 2).replaceAll('\n', `\n${indent}`);
  print('{\n  "version": 1,\n  "submissions": [');
  return {
    add: ({ submission }, place) => print(`${place > 0 ? ',' : ''}\n    ${nested(submission, '    ')}`),
    finish({ verdicts, sharedIds, otherFiles, gradebook, outdatedDecisions }) {
      const rest = Object.entries({ verdicts, sharedIds, otherFiles, gradebook, outdatedDecisions })
        .filter(([, value]) => value)
        .map(([key, value]) => `,\n  "${key}": ${nested(value, '  ')}`);
      print(`\n  ]${rest.join('')}\n}\n`);
    },
  };
}
