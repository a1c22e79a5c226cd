import type { Chain } from '../../builder/chain.ts';
import type { Contract } from '../../builder/contract/contract.ts';
import { fieldAt, js, listOf, type Value } from '../../builder/expression.ts';
import { allOf, is, type Comparison } from '../../builder/nodes/conditions.ts';
import { UserError } from '../../common/user-error.ts';
import { QUEUE_LAYOUT, SOURCE_COLUMNS, STATUS_COLUMNS } from '../../lesson/tables.ts';
import { HUMAN_REVIEW, PENDING } from '../../lesson/workflow.ts';
import type { AnyChain } from '../attempts.ts';
import { checkDataTableNames, queuesFor, type QueueNames } from '../queues.ts';
import { DATA_TABLES } from '../stores/data-tables.ts';
import { findRow, onQueue, rowAt, type QueueName, type StoredQueues } from '../stores/operations.ts';
import type { Store } from '../stores/store.ts';

export const NEEDS_ATTENTION = 'needs_attention';
export const ACTION_FAILED = 'action_failed';

/** The statuses that the workflow gives by itself. Any other is a person's decision. */
const UNDECIDED = { candidates: [PENDING], review: [HUMAN_REVIEW, NEEDS_ATTENTION] };

const REVIEW_COLUMNS = {
  ...STATUS_COLUMNS,
  reason_code: 'string',
  reason: 'string',
  proposal: 'string',
  raw_attempt_1: 'string',
  raw_attempt_2: 'string',
} as const;
const FORM_COLUMNS = { form_url: 'string', form_note: 'string' } as const;

export type ReviewCells = { readonly [Name in keyof typeof REVIEW_COLUMNS]?: Value<string | number> };

/** The fields that the workflow puts on an item, besides the queues' columns. */
const WORKING_FIELDS =
  'signals problem raw reason_attempt_1 valid record trusted doubts decision error'.split(' ');

export interface Queues extends StoredQueues {
  /** The item's other fields, which both queues have as columns. */
  readonly fields: readonly string[];
}

export interface QueueOptions {
  readonly names: QueueNames | undefined;
  readonly store: Store | undefined;
  readonly fields: readonly string[];
  readonly hasForm: boolean;
}

export function hardenedQueues(contract: Contract, options: QueueOptions): Queues {
  const { names, store = DATA_TABLES, fields, hasForm } = options;
  const nameOf = (queue: QueueName): string =>
    names?.[queue] ?? (store.tableName ?? String)(`${hasForm ? 'Approval' : 'Triage'} ${queue}`);
  const columns = { ...SOURCE_COLUMNS, ...QUEUE_LAYOUT.candidates, ...REVIEW_COLUMNS, ...FORM_COLUMNS };
  const taken = fields.find((name) => Object.hasOwn(columns, name) || WORKING_FIELDS.includes(name));
  if (taken !== undefined)
    throw new UserError(
      `the workflow has a field "${taken}" of its own: give the item's another name in \`batch\``,
    );
  const tables = queuesFor(
    contract,
    { candidates: nameOf('candidates'), review: nameOf('review') },
    {
      leading: { ...SOURCE_COLUMNS, ...Object.fromEntries(fields.map((name) => [name, 'string'] as const)) },
      candidates: QUEUE_LAYOUT.candidates,
      review: { ...REVIEW_COLUMNS, ...(hasForm && FORM_COLUMNS) },
    },
  );
  if (store === DATA_TABLES) checkDataTableNames(tables);
  return { ...tables, store, fields };
}

/** A whole review row, so that an upsert leaves nothing of an earlier run. */
export function reviewRow({ review }: Queues, cells: object): Record<string, Value<string | number>> {
  return { ...Object.fromEntries(Object.keys(review.columns).map((column) => [column, ''])), ...cells };
}

/** Looks in both queues for a person's decision on the item of the node `from`. Later nodes must read it there too. */
export function ifUndecided(
  chain: Chain,
  from: string,
  label: string,
  queues: Queues,
): Record<'open' | 'decided', AnyChain> {
  const find = (before: Chain, name: string, queue: QueueName): [Chain, Comparison] => {
    const undecided = UNDECIDED[queue];
    const [found, at] = findRow(before, queues, { name, queue, id: fieldAt(from, 'item_id'), undecided });
    const isOpen = js`!String(${fieldAt(at, 'item_id')} ?? '') || ${listOf(undecided)}.includes(${fieldAt(at, 'status')})`;
    return [found, is.boolean.true(isOpen)];
  };
  const [first, candidateIsOpen] = find(chain, `${label}: Find Decided Candidate`, 'candidates');
  const [both, reviewIsOpen] = find(first, `${label}: Find Decided Review`, 'review');
  const fork = (both as AnyChain).if(`${label}: Undecided?`, allOf(candidateIsOpen, reviewIsOpen), {
    executeOnce: true,
  });
  return { open: fork.on('true'), decided: fork.on('false') };
}

/** Makes the item of the node `from` the one row of its id. It is written first, so that a failure in between loses nothing. */
export function moveTo(chain: Chain, from: string, queue: QueueName, label: string, queues: Queues): Chain {
  const id = fieldAt(from, 'item_id');
  const row = rowAt(from, queues[queue]);
  const written = onQueue(chain, queues, 'write', { name: `Write ${label}`, queue, id, row });
  const other = queue === 'review' ? 'candidates' : 'review';
  return onQueue(written, queues, 'remove', { name: `${label}: Clear Other Queue`, queue: other, id });
}
