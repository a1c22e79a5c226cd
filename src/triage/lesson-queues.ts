import type { Contract } from '../builder/contract/contract.ts';
import { UserError } from '../common/user-error.ts';
import { CANDIDATE_QUEUE, LESSON_TABLES, QUEUE_LAYOUT, REVIEW_QUEUE } from '../lesson/tables.ts';
import { checkDataTableNames, queuesFor, type QueueNames, type Queues } from './queues.ts';

export function lessonQueues(contract: Contract, tables: QueueNames = {}): Queues {
  const queues = queuesFor(
    contract,
    { candidates: CANDIDATE_QUEUE, review: REVIEW_QUEUE, ...tables },
    QUEUE_LAYOUT,
  );
  checkDataTableNames(queues);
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
