import type { Branch, Chain } from '../../builder/chain.ts';
import { js, text, type Expression } from '../../builder/expression.ts';
import { together, type Flow } from '../../builder/flow.ts';
import { is } from '../../builder/nodes/conditions.ts';
import type { Untyped } from '../../builder/types.ts';
import { askTwice } from '../attempts.ts';
import { sourceOf, type Question } from '../prompts.ts';
import type { QueueNames } from '../queues.ts';
import { askPeople, type Approval } from './approval.ts';
import { doubting, type Check } from './doubts.ts';
import { identified, type Batch, type Signals } from './intake.ts';
import { LOOP, outcomes } from './outcomes.ts';
import { hardenedQueues, ifUndecided } from './rows.ts';

export interface Hardening<Parsed, Signal extends string> {
  /** The fields that can hold an item's id, the best first. An item with none is known by a digest of all of it. */
  readonly idFrom: readonly string[];
  /** Facts that code works out about each item, for the prompt and the checks. */
  readonly signals: Signals<Signal>;
  /** What a valid reply must also meet, to become a candidate. */
  readonly checks: readonly Check<Parsed & Record<NoInfer<Signal>, boolean>>[];
  /** Asks a person about each ambiguous item, and acts on a yes. */
  readonly approval: Approval<Parsed>;
}

type Options = Partial<Hardening<Untyped, string>> & { readonly tables?: QueueNames };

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
