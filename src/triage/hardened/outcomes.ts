import { add, type Branch, type Chain } from '../../builder/chain.ts';
import { cast, js, text } from '../../builder/expression.ts';
import { together, type Flow } from '../../builder/flow.ts';
import { noOpNode } from '../../builder/nodes/plain.ts';
import type { Untyped } from '../../builder/types.ts';
import { HUMAN_REVIEW, PENDING } from '../../lesson/workflow.ts';
import type { AnyChain } from '../attempts.ts';
import { sourceOf, type Question } from '../prompts.ts';
import { recordCells } from '../queues.ts';
import type { QueueName } from '../stores/operations.ts';
import { explainFailure } from './failures.ts';
import { ifUndecided, moveTo, NEEDS_ATTENTION, reviewRow, type Queues, type ReviewCells } from './rows.ts';

/** With several items at once, a chain's error output breaks the links from the others to their inputs. */
export const LOOP = 'One at a Time';

type Outcome = 'candidate' | 'confident' | 'doubtful' | 'invalid' | 'failed' | 'unreadable';

/** Every way that an item can end, each as a row. */
export function outcomes({ contract, model }: Question, queues: Queues): Record<Outcome, Branch> {
  // A person can decide while the model is being asked, so the queues are read once more before each write.
  const write = (rows: Chain, queue: QueueName, label: string): Flow => {
    const { open, decided } = ifUndecided(rows, `${label} Row`, label, queues);
    return together([moveTo(open, `${label} Row`, queue, label, queues), decided]);
  };
  const writeReview: Branch = (rows) => write(add(rows, 'Review Row', noOpNode()), 'review', 'Review');
  const review = (items: Chain, name: string, cells: (item: Untyped, source: Untyped) => ReviewCells): Flow =>
    (items as AnyChain)
      .set(name, (item, $) =>
        reviewRow(queues, { ...sourceOf($(LOOP), queues.fields), ...cells(item, $(LOOP)) }),
      )
      .to(writeReview);

  return {
    candidate(trusted) {
      const rows = trusted.set('Candidate Row', (item) => ({
        ...sourceOf(item, queues.fields),
        ...recordCells(contract, item.record),
        status: PENDING,
        attempt_count: cast.number(item.attempt_count),
        validation_reason: item.reason,
      }));
      return write(rows, 'candidates', 'Candidate');
    },
    confident: (items) =>
      review(items, 'Confident Answer', (item) => ({
        ...proposalOf(item),
        reason_code: 'confident_answer',
        reason: 'every answer needs a yes',
      })),
    doubtful: (items) =>
      review(items, 'Doubtful Answer', (item) => ({
        ...proposalOf(item),
        reason_code: 'doubtful_answer',
        reason: item.doubts,
      })),
    invalid: (items) =>
      review(items, 'Invalid Reply', (item) => ({
        status: HUMAN_REVIEW,
        attempt_count: 2,
        reason_code: 'invalid_reply',
        reason: text`attempt 1: ${item.reason_attempt_1}; attempt 2: ${item.reason}`,
        raw_attempt_1: item.raw_attempt_1,
        raw_attempt_2: item.raw_attempt_2,
      })),
    failed: (items) =>
      review(explainFailure(items, model), 'Failed Call', (item) => ({
        status: NEEDS_ATTENTION,
        attempt_count: cast.number(item.attempt_count),
        reason_code: item.reason_code,
        reason: item.reason,
        raw_attempt_1: item.raw_attempt_1,
      })),
    unreadable: (items) =>
      review(items, 'Unreadable Item', (_, source) => ({
        status: NEEDS_ATTENTION,
        attempt_count: 0,
        reason_code: 'unreadable_item',
        reason: source.problem,
      })),
  };
}

/** A valid answer, for a person to look at. */
function proposalOf(item: Untyped): ReviewCells {
  return {
    status: HUMAN_REVIEW,
    attempt_count: cast.number(item.attempt_count),
    proposal: js`JSON.stringify(${item.record})`,
    raw_attempt_1: item.raw_attempt_1,
    raw_attempt_2: js`${item.raw_attempt_2} ?? ''`,
  };
}
