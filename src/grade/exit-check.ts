// Section 9 of the lesson: prose twice ends, unattended, in one complete row of the review table.
import { CANDIDATE_QUEUE } from '../lesson/tables.ts';
import type { Outcome } from './outcome.ts';
import type { Remark, TopicId } from './remarks.ts';
import { faultsOf, queueIn, reviewRow, rowsIn } from './rows.ts';
import type { Source } from './source.ts';

export function remarkOn(
  outcome: Outcome,
  topic: TopicId,
  happened: string,
  node = outcome.route.at(-1)?.node,
): Remark {
  return { topic, message: `with ${outcome.given}, ${happened}`, node, outcome };
}

/** An ending that settles the matter in any run: one that we cannot follow, or one that never comes. */
export function cutShort(outcome: Outcome): Remark | undefined {
  const { unsupported, error } = outcome;
  if (unsupported) {
    const { node, feature } = unsupported;
    return {
      topic: 'cannot-run',
      message: `the run got as far as "${node}", and flowlatch does not model ${feature}`,
      node,
      outcome,
    };
  }
  if (error?.kind !== 'limit') return undefined;
  return remarkOn(outcome, 'endless-run', `${error.message}, and was stopped at "${error.node}"`, error.node);
}

/** Where a run stopped, as the end of a sentence. */
export function endOf({ error, status, route }: Outcome): string {
  if (error) return `"${error.node}" stops the run: ${error.message}`;
  return `the run ${status === 'waiting' ? 'waits' : 'ends'} at "${route.at(-1)?.node}"`;
}

export function reviewTableOf(outcome: Outcome, source: Source): string | undefined {
  return queueIn(outcome, 'review', reviewRow(source, outcome.replies));
}

/** What is wrong with a run on prose. Only the first thing that goes wrong is told, since the rest follows from it. */
export function exitRemarks(
  outcome: Outcome,
  source: Source | undefined,
  candidateTable = CANDIDATE_QUEUE,
): Remark[] {
  const { status, error, replies } = outcome;
  const remark = (topic: TopicId, happened: string, node?: string): Remark[] => [
    remarkOn(outcome, topic, happened, node),
  ];
  if (rowsIn(outcome, candidateTable).length > 0)
    return remark('prose-accepted', `a row is written to "${candidateTable}"`);
  if (status === 'error') return remark('run-stops', endOf(outcome), error?.node);
  if (status === 'waiting') return remark('needs-a-person', `${endOf(outcome)} until someone moves it on`);
  if (replies.length !== 2)
    return remark('attempt-count', `${attemptsText(replies.length)}, and ${endOf(outcome)}`);
  if (!source)
    return remark('wrong-review-row', 'no row can hold the source ID, since no item_id reaches the model');

  const table = reviewTableOf(outcome, source);
  const [row, ...more] = rowsIn(outcome, table);
  if (!row) return remark('no-review-row', `${endOf(outcome)}, and no review row is written`);
  if (more.length > 0) return remark('no-review-row', `${more.length + 1} rows are written to "${table}"`);
  const faults = faultsOf(row, reviewRow(source, replies));
  return faults.length > 0
    ? remark('wrong-review-row', `the row in "${table}" is wrong: ${faults.join('; ')}`)
    : [];
}

export function attemptsText(attempts: number): string {
  return (
    ['no model is asked', 'the model is asked once', 'the model is asked twice'][attempts] ??
    `the model is asked ${attempts} times`
  );
}
