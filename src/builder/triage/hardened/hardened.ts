import type { Branch, Chain } from '../../chain.ts';
import { cast, js, text, type Expression } from '../../expression.ts';
import { together, type Flow } from '../../flow.ts';
import { is } from '../../nodes/conditions.ts';
import type { Untyped } from '../../types.ts';
import { askTwice, sourceOf, type AnyChain, type Question } from '../attempts.ts';
import { recordCells, type QueueNames, type Queues } from '../queues.ts';
import { askPeople, type Approval } from './approval.ts';
import { doubting, type Check } from './doubts.ts';
import { EXPLAIN_FAILURE } from './failures.ts';
import { identified, type Batch, type Signals } from './intake.ts';
import { hardenedQueues, ifUndecided, moveTo, reviewRow, type ReviewCells } from './rows.ts';
import { HUMAN_REVIEW, NEEDS_ATTENTION, PENDING } from './rows.ts';

export interface Hardening<Reply, Signal extends string> {
  /** The fields that can hold an item's id, the best first. An item with none is known by a digest of all of it. */
  readonly idFrom: readonly string[];
  /** Facts that code works out about each item, for the prompt and the checks. */
  readonly signals: Signals<Signal>;
  /** What a valid reply must also meet, to become a candidate. */
  readonly checks: readonly Check<Reply & Record<NoInfer<Signal>, boolean>>[];
  /** Asks a person about each ambiguous item, and acts on a yes. */
  readonly approval: Approval<Reply>;
}

type Options = Partial<Hardening<Untyped, string>> & { readonly tables?: QueueNames };

/** With several items at once, a chain's error output breaks the links from the others to their inputs. */
const LOOP = 'One at a Time';

export function hardenedRoute(question: Question, batch: Batch, options: Options): Flow {
  const { contract } = question;
  const { idFrom = ['item_id'], signals = {}, checks = [], approval, tables } = options;
  const names = Object.keys(signals);
  const queues = hardenedQueues(contract, tables, approval !== undefined);
  const { candidate, doubtful, invalid, failed, unreadable } = outcomes(question, queues);

  const valid: Branch = (passed) =>
    passed
      .code('Check Answer', doubting(contract, names, checks), { eachItem: true })
      .if('Trusted?', (item) => item.trusted, { true: candidate, false: doubtful });

  const ask: Branch = (readable) =>
    askTwice(readable, withSignals(question, names), {
      from: LOOP,
      carry: (item) => ({ ...sourceOf(item), signals: item.signals }),
      valid,
      invalid,
      failed,
    });

  const sort = (one: Chain): Flow => {
    const { open, decided } = ifUndecided(one, LOOP, 'Item', queues);
    const asked = open.if('Readable?', (_, $) => is.string.empty($(LOOP).problem), {
      true: ask,
      false: unreadable,
    });
    return together([asked, decided]);
  };

  const sorted = identified(batch, { contract, idFrom, signals }).loop(LOOP, sort, { batchSize: 1 });
  return approval ? askPeople(sorted, contract, queues, approval) : sorted;
}

/** They go first, so that they are there whatever the prompt, and the item's own text cannot pass for them. */
function withSignals(question: Question, names: readonly string[]): Question {
  if (names.length === 0) return question;
  const first = (source: Untyped): Expression<string> =>
    text`Code has worked out these facts about the record:
SIGNALS: ${js`JSON.stringify(${source.signals})`}

${question.first(source)}`;
  return { ...question, first };
}

type Outcome = 'candidate' | 'doubtful' | 'invalid' | 'failed' | 'unreadable';

/** Every way that an item can end, each as a row. */
function outcomes({ contract }: Question, queues: Queues): Record<Outcome, Branch> {
  // A person can decide while the model is being asked, so the queues are read once more before each write.
  const write = (rows: Chain, queue: keyof Queues, label: string): Flow => {
    const { open, decided } = ifUndecided(rows, `${label} Row`, label, queues);
    return together([moveTo(open, `${label} Row`, queue, label, queues), decided]);
  };
  const writeReview: Branch = (rows) => write(rows.node('Review Row', 'noOp@1'), 'review', 'Review');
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
      review(items.code('Explain Failure', EXPLAIN_FAILURE, { eachItem: true }), 'Failed Call', (item) => ({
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
