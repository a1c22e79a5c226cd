import { add, type Branch, type Chain } from '../../builder/chain.ts';
import { js, text, type Expression } from '../../builder/expression.ts';
import { together, type Flow } from '../../builder/flow.ts';
import { is } from '../../builder/nodes/conditions.ts';
import { pauseNode } from '../../builder/nodes/plain.ts';
import { note } from '../../builder/starts.ts';
import type { Untyped } from '../../builder/types.ts';
import { askTwice, type AnyChain } from '../attempts.ts';
import { sourceOf, type Question } from '../prompts.ts';
import type { QueueNames } from '../queues.ts';
import { checkStore } from '../stores/operations.ts';
import type { Store } from '../stores/store.ts';
import { askPeople, type Approval } from './approval.ts';
import { digestRoute, type Digest } from './digest.ts';
import { doubting, type Check } from './doubts.ts';
import { identified, type Batch, type Signals } from './intake.ts';
import { LOOP, outcomes } from './outcomes.ts';
import { hardenedQueues, ifUndecided } from './rows.ts';

export interface Hardening<Parsed, Signal extends string, Field extends string> {
  /** The fields that can hold an item's id, the best first. An item with none is known by a digest of all of it. */
  readonly idFrom: readonly string[];
  /** Facts that code works out about each item, for the prompt and the checks. */
  readonly signals: Signals<Signal>;
  /** What a valid reply must also meet, to become a candidate. */
  readonly checks: readonly Check<Parsed & Record<NoInfer<Signal>, boolean>>[];
  /** Asks a person about each ambiguous item, and acts on a yes. */
  readonly approval: Approval<Parsed, NoInfer<Field>>;
  /** Other fields of the item, such as `title`, for the prompt and the rows. */
  readonly fields: readonly Field[];
  /** Other fields for the rows alone, which the default prompt leaves out. */
  readonly rowFields: readonly Field[];
  /** Where the queues are: postgres(), googleSheets() or operations of your own. By default, in Data Tables. */
  readonly queues: Store;
  /** Sums up the queues on a schedule. */
  readonly digest: Digest;
}

type Options = Partial<Hardening<Untyped, string, string>> & { readonly tables?: QueueNames };

export function hardenedRoute(question: Question, batch: Batch, options: Options): Flow {
  const { contract } = question;
  const { idFrom = ['item_id'], signals = {}, checks = [], approval, digest, queues: store } = options;
  if (store !== undefined) checkStore(store, digest !== undefined);
  const fields = [...new Set([...(options.fields ?? []), ...(options.rowFields ?? [])])];
  const names = Object.keys(signals);
  const queues = hardenedQueues(contract, {
    names: options.tables,
    store,
    fields,
    hasForm: approval !== undefined,
  });
  const { candidate, confident, doubtful, invalid, failed, unreadable } = outcomes(question, queues);

  const valid: Branch = (passed) =>
    passed
      .code('Check Answer', doubting(contract, names, checks), { eachItem: true })
      .if('Trusted?', (item) => item.trusted, {
        true: approval?.askAboutAll ? confident : candidate,
        false: doubtful,
      });

  const ask: Branch = (readable) =>
    askTwice(withoutOldRow(readable), withSignals(question, names), {
      from: LOOP,
      carry: (item) => ({ ...sourceOf(item, fields), signals: item.signals }),
      valid,
      invalid,
      failed,
    });

  const sort = (one: Chain): Flow => {
    const { open, decided } = ifUndecided(paced(one, store), LOOP, 'Item', queues);
    const asked = open.if('Readable?', (_, $) => is.string.empty($(LOOP).problem), {
      true: ask,
      false: unreadable,
    });
    return together([asked, decided]);
  };

  const sorted = identified(batch, { contract, idFrom, signals, fields }).loop(LOOP, sort, { batchSize: 1 });
  const setup = store?.setup?.([queues.candidates, queues.review]);
  return together([
    approval ? askPeople(sorted, contract, queues, approval) : sorted,
    ...(digest ? [digestRoute(digest, queues)] : []),
    ...(setup
      ? [note('Set Up the Queues', `## Before the first run\n${setup}`, { width: 480, height: 720 })]
      : []),
  ]);
}

/** A failed call passes its input on, and that would be the row of an earlier run. */
function withoutOldRow(items: Chain): Chain {
  return (items as AnyChain).set('Item to Sort', (_, $) => ({ item_id: $(LOOP).item_id }));
}

function paced(one: Chain, store: Store | undefined): Chain {
  return store?.secondsPerItem ? add(one, 'Keep to the Rate Limit', pauseNode(store.secondsPerItem)) : one;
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
