import { add, Chain, type Branch } from '../../builder/chain.ts';
import type { Contract } from '../../builder/contract/contract.ts';
import { cast, fieldAt, js, text, type Value } from '../../builder/expression.ts';
import { together, withDefaults, type Flow } from '../../builder/flow.ts';
import { literal } from '../../builder/javascript.ts';
import { is, type Comparison } from '../../builder/nodes/conditions.ts';
import { formNode } from '../../builder/nodes/form.ts';
import { noOpNode } from '../../builder/nodes/plain.ts';
import { checkKeys } from '../../builder/options.ts';
import type { Untyped } from '../../builder/types.ts';
import { UserError } from '../../common/user-error.ts';
import { HUMAN_REVIEW } from '../../lesson/workflow.ts';
import type { AnyChain } from '../attempts.ts';
import { sourceOf, type Source } from '../prompts.ts';
import { recordCells } from '../queues.ts';
import { onQueue } from '../stores/operations.ts';
import { GO_ON } from '../stores/store.ts';
import { formFor, readingAnswer } from './form.ts';
import { IDENTIFY } from './intake.ts';
import { ACTION_FAILED, ifUndecided, moveTo, type Queues } from './rows.ts';

export interface Approval<Parsed, Field extends string> {
  /** How long each item waits for its answer. */
  readonly hours: number;
  /** Asks about the answers that pass the checks too. */
  readonly askAboutAll?: boolean;
  /** The nodes that act outside n8n, after a yes. `record` is the person's answer. */
  readonly act: (
    approved: Chain<Source & Record<Field, string> & { record: Parsed }>,
  ) => Chain<Untyped, never>;
}

const LIST = 'List the Batch';
const NEXT = 'Next Question';
const POST_LINK = 'Post Link';
const FORM = 'Ask a Person';
const OUTCOME = 'Outcome';
const VALIDATE = 'Validate Answer';

const OWN_FORM = js`$execution.resumeFormUrl`;
const SAID_YES = 'a person said yes';
const LIST_IDS = `return $(${literal(IDENTIFY)})
  .all()
  .map(({ json }) => ({ json: { item_id: json.item_id, form_note: '' } }));`;

/** The questions have rows of their own on the canvas, below the sorting. */
export const APPROVAL_CANVAS = { [LIST]: { at: [896, 1344] } };

/**
 * Asks about the batch's ambiguous items. A form pauses the whole execution and its answer replaces every item, so this
 * comes after all the rows are written, and takes one item at a time.
 */
export function askPeople(
  sorted: Chain,
  contract: Contract,
  queues: Queues,
  approval: Approval<Untyped, string>,
): Flow {
  checkKeys(approval, ['hours', 'act', 'askAboutAll'], "triage()'s `approval` has no key");
  const { hours, act } = approval;
  if (!(hours > 0 && Number.isFinite(hours)) || typeof act !== 'function')
    throw new UserError("triage()'s `approval` needs `hours`, a number above 0, and `act`, a function");

  const yes: Branch = (answers) =>
    answers.validate(VALIDATE, contract).if('Answer Valid?', (item) => item.valid, {
      true: (valid) => carryOut(approve(valid, contract, queues), act, queues),
      false: (invalid) =>
        askAgain(invalid, 'Invalid Answer', (item) => text`Your answer was not accepted: ${item.reason}`),
    });

  const follow = (answers: Chain): Flow =>
    answers
      .code('Read Answer', readingAnswer(contract, { row: POST_LINK, form: FORM }))
      .switch('Decision', { yes: says('yes'), no: says('no'), none: says('none') }, { otherwise: true })
      .to({
        yes,
        no: (items) => reject(items, queues),
        none: (items) => closeLink(items, 'Leave in Review', 'No answer came in time.', queues),
        otherwise: (items) =>
          askAgain(items, 'Stray Answer', () => 'The last answer was not a yes or no about this item.'),
      });

  const ask = (one: Chain): Flow => {
    const posted = postLink(one, queues).if('Needs an Answer?', (row) => is.string.exists(row.item_id));
    const answers = add(posted.on('true'), FORM, formNode(formFor(contract, hours, queues.fields)));
    const { open, decided } = ifUndecided(answers, POST_LINK, 'Answer', queues);
    return together([
      follow(open),
      closeLink(decided, 'Close Link', 'It was decided elsewhere.', queues),
      posted.on('false'),
    ]);
  };

  return sorted.code(LIST, LIST_IDS).loop('One Question at a Time', ask, { batchSize: 1 });
}

function says(decision: string): (item: Untyped) => Comparison {
  return (item) => is.string.equals(item.decision, decision);
}

/** Gives the item's review row, or an empty item if it has none that needs a person. */
function postLink(items: Chain, queues: Queues): Chain {
  return onQueue(add(items, NEXT, noOpNode()), queues, 'update', {
    name: POST_LINK,
    queue: 'review',
    where: { item_id: fieldAt(NEXT, 'item_id'), status: HUMAN_REVIEW },
    row: { form_url: OWN_FORM, form_note: fieldAt(NEXT, 'form_note') },
  });
}

/** A later run may have put its own link in the row, and that one stays. */
function closeLink(items: Chain, name: string, form_note: string, queues: Queues): Flow {
  return onQueue(items, queues, 'update', {
    name,
    queue: 'review',
    where: { item_id: fieldAt(POST_LINK, 'item_id'), form_url: OWN_FORM },
    row: { form_url: '', form_note },
  });
}

function askAgain(items: Chain, name: string, note: (item: Untyped) => Value<string>): Flow {
  return (items as AnyChain)
    .set(name, (item) => ({ item_id: item.item_id, form_note: note(item) }))
    .backTo(NEXT);
}

function reject(items: Chain, queues: Queues): Flow {
  const rows = items.set('Rejected Row', (item) => ({
    ...Object.fromEntries(Object.keys(queues.review.columns).map((column) => [column, item[column]])),
    status: 'rejected',
    attempt_count: cast.number(item.attempt_count),
    form_url: '',
    form_note: 'A person said no.',
  }));
  return moveTo(rows, 'Rejected Row', 'review', 'Rejection', queues);
}

/** The yes is written before the action, so that no rerun can act a second time. */
function approve(valid: Chain, contract: Contract, queues: Queues): Chain {
  const rows = valid.set('Approved Row', (item) => ({
    ...sourceOf(item, queues.fields),
    ...recordCells(contract, item.record),
    status: 'approved',
    attempt_count: cast.number(item.attempt_count),
    validation_reason: SAID_YES,
  }));
  const written = moveTo(rows, 'Approved Row', 'candidates', 'Approval', queues) as AnyChain;
  return written.set(
    'Approved Item',
    (_, $) => ({
      ...sourceOf($(VALIDATE), queues.fields),
      record: cast.object($(VALIDATE).record),
    }),
    { executeOnce: true },
  );
}

/** An action that fails is noted in its row, and does not keep the other items from their turn. */
function carryOut(approved: Chain, act: Approval<Untyped, string>['act'], queues: Queues): Flow {
  const acted = act(approved);
  if (!(acted instanceof Chain))
    throw new UserError("triage()'s `approval.act` must return the chain that it adds to");
  const error = js`$json.error?.message ?? $json.error`;
  const outcome = new Chain(withDefaults(acted, { ...GO_ON, onError: 'continueRegularOutput' })).set(
    OUTCOME,
    {
      item_id: js`$(${VALIDATE}).first().json.item_id`,
      status: js`${error} ? ${ACTION_FAILED} : 'done'`,
      reason: js`${SAID_YES} + (${error} ? ', and the action failed: ' + ${error} : '')`,
    },
    { executeOnce: true },
  );
  return onQueue(outcome, queues, 'update', {
    name: 'Record Outcome',
    queue: 'candidates',
    where: { item_id: fieldAt(OUTCOME, 'item_id') },
    row: { status: fieldAt(OUTCOME, 'status'), validation_reason: fieldAt(OUTCOME, 'reason') },
  });
}
