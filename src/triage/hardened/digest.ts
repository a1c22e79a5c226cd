import { add, type Branch } from '../../builder/chain.ts';
import { NOTHING, type Flow } from '../../builder/flow.ts';
import { literal } from '../../builder/javascript.ts';
import { scheduleNode } from '../../builder/nodes/plain.ts';
import { checkKeys } from '../../builder/options.ts';
import type { Described } from '../../builder/types.ts';
import { UserError } from '../../common/user-error.ts';
import { HUMAN_REVIEW, PENDING } from '../../lesson/workflow.ts';
import { onQueue } from '../stores/operations.ts';
import { ACTION_FAILED, NEEDS_ATTENTION, type Queues } from './rows.ts';

const SUMMARY = {
  stored: 'number',
  in_review: 'number',
  needs_attention: 'number',
  reasons: 'array',
  text: 'string',
} as const;

export interface Digest {
  /** When, in the workflow's time zone. By default `0 8 * * *`, which is 8:00 each day. */
  readonly cron?: string;
  /** The nodes that deliver it. `text` is the whole digest in words. */
  readonly send: Branch<Described<typeof SUMMARY>>;
}

/** Counts the rows that no person has decided on. It quotes no item and no reply, so it is safe to send anywhere. */
export function digestRoute(digest: Digest, queues: Queues): Flow {
  checkKeys(digest, ['cron', 'send'], "triage()'s `digest` has no key");
  const { cron = '0 8 * * *', send } = digest;
  if (typeof send !== 'function' || !/^\S+(?: +\S+){4,5}$/.test(cron))
    throw new UserError(
      "triage()'s `digest` needs `send`, a branch, and its `cron` is one such as '0 8 * * 1-5'",
    );
  const start = add(NOTHING, 'Digest Schedule', scheduleNode(cron));
  const candidates = onQueue(start, queues, 'list', { name: 'Digest: Read Candidates', queue: 'candidates' });
  const counted = candidates.code(COUNT_CANDIDATES, COUNTING_CANDIDATES);
  return onQueue(counted, queues, 'list', { name: 'Digest: Read Review', queue: 'review' })
    .code('Digest', SUMMING_UP, { returns: SUMMARY })
    .to(send);
}

const COUNT_CANDIDATES = 'Digest: Count Candidates';

const COUNTING_CANDIDATES = `const count = (status) => $input.all().filter(({ json }) => json.status === status).length;
return [{ json: { stored: count(${literal(PENDING)}), failed: count(${literal(ACTION_FAILED)}) }, pairedItem: 0 }];`;

const SUMMING_UP = `const { stored, failed } = $(${literal(COUNT_CANDIDATES)}).first().json;
const rows = $input.all().map(({ json }) => json);

function reasonsFor(status) {
  const counts = new Map();
  for (const row of rows.filter((row) => row.status === status)) {
    // A doubt is in the words of the checks. Any other reason can quote a reply.
    const reason = row.reason_code === 'doubtful_answer' ? row.reason : row.reason_code;
    counts.set(reason, (counts.get(reason) ?? 0) + 1);
  }
  return [...counts].map(([reason, count]) => ({ status, reason, count })).sort((a, b) => b.count - a.count);
}

const review = reasonsFor(${literal(HUMAN_REVIEW)});
const attention = reasonsFor(${literal(NEEDS_ATTENTION)});
if (failed > 0) attention.push({ status: ${literal(ACTION_FAILED)}, reason: ${literal(ACTION_FAILED)}, count: failed });

const total = (reasons) => reasons.reduce((sum, { count }) => sum + count, 0);
const lines = (title, reasons) => [title + ': ' + total(reasons), ...reasons.map(({ reason, count }) => '- ' + reason + ': ' + count)];
const text = ['Stored: ' + stored, ...lines('In review', review), ...lines('Need attention', attention)].join('\\n');
return [{ json: { stored, in_review: total(review), needs_attention: total(attention), reasons: [...review, ...attention], text }, pairedItem: 0 }];`;
