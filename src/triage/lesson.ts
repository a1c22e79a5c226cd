import type { Chain } from '../builder/chain.ts';
import { concat } from '../builder/expression.ts';
import type { Flow } from '../builder/flow.ts';
import { manual } from '../builder/starts.ts';
import { HUMAN_REVIEW, ID_SUFFIXES, NODES, PENDING } from '../lesson/workflow.ts';
import { askTwice, type FailedTwice, type Passed } from './attempts.ts';
import { sourceOf, type Question, type Source } from './prompts.ts';
import { recordCells, type Queues } from './queues.ts';

/** The lesson's 15 nodes: one synthetic item, two attempts, and a new row in one of two queues. */
export function lessonRoute(question: Question, input: Source, queues: Queues): Flow {
  const valid = (passed: Chain<Passed>): Flow =>
    passed
      .set(NODES.candidateRow, (item) => ({
        queue_id: concat(item.item_id, ID_SUFFIXES.candidates),
        ...sourceOf(item),
        ...recordCells(question.contract, item.record),
        status: PENDING,
        attempt_count: item.attempt_count,
        validation_reason: item.reason,
      }))
      .insert(NODES.writeCandidate, queues.candidates, (item) => item);

  const invalid = (rejected: Chain<FailedTwice>): Flow =>
    rejected
      .set(NODES.reviewRow, (item) => ({
        queue_id: concat(item.item_id, ID_SUFFIXES.review),
        ...sourceOf(item),
        status: HUMAN_REVIEW,
        attempt_count: item.attempt_count,
        reason_attempt_1: item.reason_attempt_1,
        reason_attempt_2: item.reason,
        raw_attempt_1: item.raw_attempt_1,
        raw_attempt_2: item.raw_attempt_2,
      }))
      .insert(NODES.writeReview, queues.review, (item) => item);

  const from = NODES.input;
  return askTwice(manual().set(from, input), question, {
    from,
    carry: (item) => sourceOf(item),
    valid,
    invalid,
  });
}
