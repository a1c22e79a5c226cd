import { add, type Branch, type Chain } from '../../builder/chain.ts';
import { cast, js, text } from '../../builder/expression.ts';
import { together, type Flow } from '../../builder/flow.ts';
import { noOpNode } from '../../builder/nodes/plain.ts';
import type { Untyped } from '../../builder/types.ts';
import { HUMAN_REVIEW, PENDING } from '../../lesson/workflow.ts';
import type { AnyChain } from '../attempts.ts';
import { sourceOf, type Question } from '../prompts.ts';
import { recordCells, type Queues } from '../queues.ts';
import { explainingFailure } from './failures.ts';
import { ifUndecided, moveTo, NEEDS_ATTENTION, reviewRow, type ReviewCells } from './rows.ts';

/** With several items at once, a chain's error output breaks the links from the others to their inputs. */
export const LOOP = 'One at a Time';

type Outcome = 'candidate' | 'doubtful' | 'invalid' | 'failed' | 'unreadable';

/** Every way that an item can end, each as a row. */
export function outcomes({ contract, model }: Question, queues: Queues): Record<Outcome, Branch> {
  // A person can decide while the model is being asked, so the queues are read once more before each write.
  const write = (rows: Chain, queue: keyof Queues, label: string): Flow => {
    const { open, decided } = ifUndecided(rows, `${label} Row`, label, queues);
    return together([moveTo(open, `${label} Row`, queue, label, queues), decided]);
  };
  const writeReview: Branch = (rows) => write(add(rows, 'Review Row', noOpNode()), 'review', 'Review');
  const review = (items: Chain, name: string, cells: (item: Untyped, source: Untyped) => ReviewCells): Flow =>
    (items as AnyChain)
      .set(name, (item, $) => reviewRow(queues, { ...sourceOf($(LOOP)), ...cells(item, $(LOOP)) }))
      .to(writeReview);

  return {
    candidate(trusted) {
      const rows = trusted.set('Candidate Row', (item) => ({
        ...sourceOf(item),
        ...recordCells(contract, item.record),
        status: PENDING,
        attempt_count: cast.number(item.attempt_count),
        validation_reason: item.reason,
      }));
      return write(rows, 'candidates', 'Candidate');
    },
    doubtful: (items) =>
      review(items, 'Doubtful Answer', (item) => ({
        status: HUMAN_REVIEW,
        attempt_count: cast.number(item.attempt_count),
        reason_code: 'doubtful_answer',
        reason: item.doubts,
        proposal: js`JSON.stringify(${item.record})`,
        raw_attempt_1: item.raw_attempt_1,
        raw_attempt_2: js`${item.raw_attempt_2} ?? ''`,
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
      review(
        items.code('Explain Failure', explainingFailure(model.givesJson), { eachItem: true }),
        'Failed Call',
        (item) => ({
          status: NEEDS_ATTENTION,
          attempt_count: cast.number(item.attempt_count),
          reason_code: item.reason_code,
          reason: item.reason,
          raw_attempt_1: item.raw_attempt_1,
        }),
      ),
    unreadable: (items) =>
      review(items, 'Unreadable Item', (_, source) => ({
        status: NEEDS_ATTENTION,
        attempt_count: 0,
        reason_code: 'unreadable_item',
        reason: source.problem,
      })),
  };
}
