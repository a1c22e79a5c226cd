import type { Contract } from '../builder/contract/contract.ts';
import { UserError } from '../common/user-error.ts';
import { CANDIDATE_QUEUE, LESSON_TABLES, REVIEW_QUEUE } from '../lesson/tables.ts';
import { queuesFor, SOURCE_COLUMNS, STATUS_COLUMNS, type QueueNames, type Queues } from './queues.ts';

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

export function lessonQueues(contract: Contract, tables: QueueNames = {}): Queues {
  const queues = queuesFor(
    contract,
    { candidates: CANDIDATE_QUEUE, review: REVIEW_QUEUE, ...tables },
    LAYOUT,
  );
  if (tables.candidates === undefined) checkLessonColumns(queues.candidates.columns);
  return queues;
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
