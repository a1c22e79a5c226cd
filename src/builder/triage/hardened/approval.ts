import { UserError } from '../../../workflow/user-error.ts';
import { Chain, type Branch } from '../../chain.ts';
import type { Contract } from '../../contract/contract.ts';
import { cast, js, text, type Value } from '../../expression.ts';
import { together, withDefaults, type Flow } from '../../flow.ts';
import { literal } from '../../javascript.ts';
import { is } from '../../nodes/conditions.ts';
import type { Untyped } from '../../types.ts';
import { sourceOf, type AnyChain } from '../attempts.ts';
import type { Source } from '../prompts.ts';
import { recordCells, type Queues } from '../queues.ts';
import { formFor, readingAnswer } from './form.ts';
import { IDENTIFY } from './intake.ts';
import { GO_ON, HUMAN_REVIEW, ifUndecided, moveTo, reviewRow } from './rows.ts';

export interface Approval<Record> {
  /** How long each item waits for its answer. */
  readonly hours: number;
  /** The nodes that act outside n8n, after a yes. `record` is the person's answer. */
  readonly act: (approved: Chain<Source & { record: Record }>) => Chain<Untyped, never>;
}

const POST_LINK = 'Post Link';
const FORM = 'Ask a Person';
const VALIDATE = 'Validate Answer';
const OWN_FORM = js`$execution.resumeFormUrl`;

/**
 * Asks about the batch's ambiguous items. A form pauses the whole execution and its answer replaces every item, so this
 * comes after all the rows are written, and takes one item at a time.
 */
export function askPeople(
  sorted: Chain,
  contract: Contract,
  queues: Queues,
  approval: Approval<Untyped>,
): Flow {
  if (!(approval.hours > 0 && Number.isFinite(approval.hours)) || typeof approval.act !== 'function')
    throw new UserError("triage()'s `approval` needs `hours`, a number above 0, and `act`, a function");

  const ask = (rows: Chain): Flow =>
    follow(rows.node(FORM, 'wait@1.1', formFor(contract, approval.hours)), contract, queues, approval);

  const ids = `return $(${literal(IDENTIFY)}).all().map(({ json }) => ({ json: { item_id: json.item_id, form_note: '' } }));`;
  return sorted.code('List the Batch', ids).loop(
    'One Question at a Time',
    (one) => {
      const fork = one
        .update(
          POST_LINK,
          queues.review,
          {
            where: (item) => ({ item_id: item.item_id, status: HUMAN_REVIEW }),
            row: (item) => ({ form_url: OWN_FORM, form_note: item.form_note }),
          },
          GO_ON,
        )
        .if('Needs an Answer?', (row: Untyped) => is.string.exists(row.item_id));
      return together([ask(fork.on('true')), fork.on('false')]);
    },
    { batchSize: 1 },
  );
}

function follow(answers: Chain, contract: Contract, queues: Queues, approval: Approval<Untyped>): Flow {
  // A later run may have put its own link in the row.
  const closeLink = (items: Chain, name: string, form_note: string): Flow =>
    (items as AnyChain).update(
      name,
      queues.review,
      {
        where: (_, $) => ({ item_id: $(POST_LINK).item_id, form_url: OWN_FORM }),
        row: () => ({ form_url: '', form_note }),
      },
      GO_ON,
    );
  const askAgain = (items: Chain, name: string, note: (item: Untyped) => Value<string>): Flow =>
    (items as AnyChain)
      .set(name, (item) => ({ item_id: item.item_id, form_note: note(item) }))
      .backTo(POST_LINK);

  const yes: Branch = (items) =>
    items.validate(VALIDATE, contract).if('Answer Valid?', (item) => item.valid, {
      true: (valid) => approve(valid, contract, queues, approval),
      false: (invalid) =>
        askAgain(invalid, 'Invalid Answer', (item) => text`Your answer was not accepted: ${item.reason}`),
    });
  const no: Branch = (items) => {
    const rows = items.set('Rejected Row', (item) =>
      reviewRow(queues, {
        ...Object.fromEntries(Object.keys(queues.review.columns).map((column) => [column, item[column]])),
        status: 'rejected',
        attempt_count: cast.number(item.attempt_count),
        form_url: '',
        form_note: 'A person said no.',
      }),
    );
    return moveTo(rows, 'Rejected Row', 'review', 'Rejection', queues);
  };

  const decided = (decision: string) => (item: Untyped) => is.string.equals(item.decision, decision);
  const row = ifUndecided(answers, POST_LINK, 'Answer', queues);
  return together([
    row.open
      .code('Read Answer', readingAnswer(contract, { row: POST_LINK, form: FORM }))
      .switch(
        'Decision',
        { yes: decided('yes'), no: decided('no'), none: decided('none') },
        { otherwise: true },
      )
      .to({
        yes,
        no,
        none: (items) => closeLink(items, 'Leave in Review', 'No answer came in time.'),
        otherwise: (items) =>
          askAgain(items, 'Stray Answer', () => 'The last answer was not a yes or no about this item.'),
      }),
    closeLink(row.decided, 'Close Link', 'It was decided elsewhere.'),
  ]);
}

/** The yes is written before the action, so that no rerun can act a second time. */
function approve(valid: Chain, contract: Contract, queues: Queues, { act }: Approval<Untyped>): Flow {
  const rows = valid.set('Approved Row', (item) => ({
    ...sourceOf(item),
    ...recordCells(contract, item.record),
    status: 'approved',
    attempt_count: cast.number(item.attempt_count),
    validation_reason: 'a person said yes',
  }));
  const approved = (moveTo(rows, 'Approved Row', 'candidates', 'Approval', queues) as AnyChain).set(
    'Approved Item',
    (_, $) => ({
      ...sourceOf($(VALIDATE)),
      record: cast.object($(VALIDATE).record),
    }),
  );
  const acted = act(approved as Untyped);
  if (!(acted instanceof Chain))
    throw new UserError("triage()'s `approval.act` must return the chain that it adds to");

  // One failed action must not keep the other items from their turn.
  return (new Chain(withDefaults(acted, { ...GO_ON, onError: 'continueRegularOutput' })) as AnyChain).update(
    'Record Outcome',
    queues.candidates,
    {
      where: { item_id: js`$(${VALIDATE}).first().json.item_id` },
      row: ({ error }) => ({
        status: js`${error} ? 'action_failed' : 'done'`,
        validation_reason: js`'a person said yes' + (${error} ? ', and the action failed: ' + (${error}.message ?? ${error}) : '')`,
      }),
    },
    { ...GO_ON, executeOnce: true },
  );
}
