import type { Chain } from '../../builder/chain.ts';
import type { Contract } from '../../builder/contract/contract.ts';
import type { Value } from '../../builder/expression.ts';
import { allOf, is } from '../../builder/nodes/conditions.ts';
import type { Untyped } from '../../builder/types.ts';
import { QUEUE_LAYOUT, SOURCE_COLUMNS, STATUS_COLUMNS } from '../../lesson/tables.ts';
import { HUMAN_REVIEW, PENDING } from '../../lesson/workflow.ts';
import type { AnyChain } from '../attempts.ts';
import { queuesFor, type QueueNames, type Queues } from '../queues.ts';

export const NEEDS_ATTENTION = 'needs_attention';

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

export function hardenedQueues(contract: Contract, names: QueueNames | undefined, hasForm: boolean): Queues {
  const prefix = hasForm ? 'Approval' : 'Triage';
  return queuesFor(
    contract,
    { candidates: `${prefix} candidates`, review: `${prefix} review`, ...names },
    {
      leading: SOURCE_COLUMNS,
      candidates: QUEUE_LAYOUT.candidates,
      review: { ...REVIEW_COLUMNS, ...(hasForm && FORM_COLUMNS) },
    },
  );
}

/** A whole review row, so that an upsert leaves nothing of an earlier run. */
export function reviewRow({ review }: Queues, cells: object): Record<string, Value<string | number>> {
  return { ...Object.fromEntries(Object.keys(review.columns).map((column) => [column, ''])), ...cells };
}

/** Inside a loop, a node that matches no row must still give an item, or the loop ends early. */
export const GO_ON = { alwaysOutputData: true } as const;

/** Looks in both queues for a person's decision on the item of the node `from`. Later nodes must read it there too. */
export function ifUndecided(
  chain: Chain,
  from: string,
  label: string,
  queues: Queues,
): Record<'open' | 'decided', AnyChain> {
  const find = (before: AnyChain, name: string, queue: keyof Queues): AnyChain =>
    before.rows(
      name,
      queues[queue],
      {
        operation: 'get',
        where: (_, $) => ({ item_id: $(from).item_id, status: { not: UNDECIDED[queue] } }),
      },
      { ...GO_ON, executeOnce: true },
    );
  const [candidate, review] = [`${label}: Find Decided Candidate`, `${label}: Find Decided Review`];
  const fork = find(find(chain as AnyChain, candidate, 'candidates'), review, 'review').if(
    `${label}: Undecided?`,
    (row, $) => allOf(is.string.notExists($(candidate).item_id), is.string.notExists(row.item_id)),
  );
  return { open: fork.on('true'), decided: fork.on('false') };
}

/** Makes the item of the node `from` the one row of its id. It is written first, so that a failure in between loses nothing. */
export function moveTo(
  chain: Chain,
  from: string,
  queue: keyof Queues,
  label: string,
  queues: Queues,
): Chain {
  const other = queue === 'review' ? queues.candidates : queues.review;
  return (chain as AnyChain)
    .upsert(`Write ${label}`, queues[queue], {
      where: (_, $) => ({ item_id: $(from).item_id }),
      row: (_, $) => $(from),
    })
    .rows(
      `${label}: Clear Other Queue`,
      other,
      { operation: 'deleteRows', where: (row: Untyped) => ({ item_id: row.item_id }) },
      GO_ON,
    );
}
