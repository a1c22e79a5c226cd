// What an instructor should know before they upload the grades. No list is cut short, since each name is a task.
import type { Change } from '../../grade/gradebook/gradebook.ts';
import type { ClassSummary } from '../../grade/tally.ts';
import { RESULTS } from '../../grade/uploads/results.ts';
import { count } from '../terminal.ts';

export interface FollowUp {
  readonly title: string;
  readonly lines: readonly string[];
}

export function filledText({ gradebook }: ClassSummary): string | undefined {
  return (
    gradebook &&
    `${RESULTS.upload} has ${count(gradebook.filled, 'grade')} for ${gradebook.platform}, in "${gradebook.column}".`
  );
}

export function followUpsOf({ gradebook, outdatedDecisions = [] }: ClassSummary): FollowUp[] {
  const {
    unmatched = [],
    toReview = [],
    absent = [],
    kept = [],
    replaced = [],
    withoutFeedback = [],
  } = gradebook ?? {};
  const change = (verb: string) => (one: Change) => `${one.student}: ${one.old} ${verb} ${one.new}`;
  const all: FollowUp[] = [
    {
      title: 'Not matched, so enter these grades yourself',
      lines: unmatched.map(({ student, reason }) => `${student}: ${reason}`),
    },
    { title: `Left for you to decide in ${RESULTS.decisions}`, lines: toReview },
    { title: 'Handed in other work since your decision, which no longer counts', lines: outdatedDecisions },
    {
      title: 'Had a grade, which stays (--overwrite replaces a number)',
      lines: kept.map(change('stays, and this run gave')),
    },
    { title: 'Had a grade, which is replaced', lines: replaced.map(change('becomes')) },
    {
      title: `Not in ${RESULTS.feedbackZip}, since Canvas takes a file only in answer to one that it named`,
      lines: withoutFeedback,
    },
    { title: 'No upload, so left as they were', lines: absent },
  ];
  return all.filter(({ lines }) => lines.length > 0);
}
