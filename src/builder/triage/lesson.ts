import { CANDIDATE_QUEUE, LESSON_TABLES, REVIEW_QUEUE } from '../../run/tables/lesson.ts';
import { UserError } from '../../workflow/user-error.ts';
import type { Chain } from '../chain.ts';
import type { Contract } from '../contract/contract.ts';
import { concat } from '../expression.ts';
import type { Flow } from '../flow.ts';
import { manual } from '../starts.ts';
import { askTwice, sourceOf, type FailedTwice, type Passed, type Question } from './attempts.ts';
import type { Source } from './prompts.ts';
import { queuesFor, recordCells, SOURCE_COLUMNS, STATUS_COLUMNS, type QueueNames } from './queues.ts';

const LAYOUT = {
  leading: { queue_id: 'string', ...SOURCE_COLUMNS },
  candidates: { ...STATUS_COLUMNS, validation_reason: 'string' },
  review: {
    ...STATUS_COLUMNS,
    reason_attempt_1: 'string',
    reason_attempt_2: 'string',
    raw_attempt_1: 'string',
    raw_attempt_2: 'string',
  },
} as const;

/** The lesson's 15 nodes: one synthetic item, two attempts, and a new row in one of two queues. */
export function lessonRoute(question: Question, input: Source, tables: QueueNames = {}): Flow {
  const { contract } = question;
  checkProfile(contract, input);
  const queues = queuesFor(
    contract,
    { candidates: CANDIDATE_QUEUE, review: REVIEW_QUEUE, ...tables },
    LAYOUT,
  );
  if (tables.candidates === undefined) checkLessonColumns(queues.candidates.columns);

  const valid = (passed: Chain<Passed>): Flow =>
    passed
      .set('Candidate Row', (item) => ({
        queue_id: concat(item.item_id, '-candidate'),
        ...sourceOf(item),
        ...recordCells(contract, item.record),
        status: 'pending_human_approval',
        attempt_count: item.attempt_count,
        validation_reason: item.reason,
      }))
      .insert('Write Candidate', queues.candidates, (item) => item);

  const invalid = (rejected: Chain<FailedTwice>): Flow =>
    rejected
      .set('Human Review Row', (item) => ({
        queue_id: concat(item.item_id, '-human-review'),
        ...sourceOf(item),
        status: 'human_review',
        attempt_count: item.attempt_count,
        reason_attempt_1: item.reason_attempt_1,
        reason_attempt_2: item.reason,
        raw_attempt_1: item.raw_attempt_1,
        raw_attempt_2: item.raw_attempt_2,
      }))
      .insert('Write Human Review', queues.review, (item) => item);

  const from = 'Synthetic Input';
  return askTwice(manual().set(from, input), question, { from, carry: sourceOf, valid, invalid });
}

/** With a profile that the contract lacks, no reply could ever pass. */
function checkProfile({ fields }: Contract, { profile }: Source): void {
  for (const { name, byProfile } of fields) {
    if (!byProfile || Object.hasOwn(byProfile, profile)) continue;
    throw new UserError(
      `node "Synthetic Input": the contract lists no ${name} for the profile "${profile}": it has ${Object.keys(byProfile).join(', ')}`,
    );
  }
}

/** The lesson's table has the lesson's columns, in an offline run as on a student's instance. */
function checkLessonColumns(columns: Readonly<Record<string, string>>): void {
  const stranger = Object.keys(columns).find(
    (name) => LESSON_TABLES[CANDIDATE_QUEUE]![name] !== columns[name],
  );
  if (stranger)
    throw new UserError(
      `the lesson's table "${CANDIDATE_QUEUE}" has no ${columns[stranger]} column "${stranger}": give triage() tables of your own, such as tables: { candidates: 'Sorted items', review: 'Items to review' }`,
    );
}
