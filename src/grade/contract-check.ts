// What a workflow does with replies other than prose: valid ones, and each kind of bad one.
import { valueAt, type JsonObject } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import { tableOf } from '../nodes/tables.ts';
import { attemptsText, endOf, remarkOn } from './exit-check.ts';
import type { Outcome } from './outcome.ts';
import { decides, straightAfter, typedFieldsOf } from './places.ts';
import type { Rehearse } from './rehearsal.ts';
import { quoted, type Remark } from './remarks.ts';
import { badReplies, PROSE, validReplies, type TriageRecord } from './replies.ts';
import { candidateRow, faultsOf, queueIn, rowsIn } from './rows.ts';
import type { Source } from './source.ts';

export interface ValidRun {
  readonly outcome: Outcome;
  readonly record: TriageRecord;
  readonly attempt: 1 | 2;
}

export interface Queues {
  readonly review: string | undefined;
  readonly candidate: string | undefined;
}

export async function validRuns(rehearse: Rehearse, source: Source): Promise<ValidRun[]> {
  const runs: ValidRun[] = [];
  for (const { kind, record, text } of validReplies(source)) {
    runs.push({ record, attempt: 1, outcome: await rehearse(kind, [text]) });
    runs.push({ record, attempt: 2, outcome: await rehearse(`prose and then ${kind}`, [PROSE[0], text]) });
  }
  return runs;
}

export function candidateTableOf(
  runs: readonly ValidRun[],
  source: Source,
  review: string | undefined,
): string | undefined {
  for (const { outcome, record, attempt } of runs) {
    const table = queueIn(outcome, 'candidate', candidateRow(source, record, attempt), review);
    // Where no candidate is written, a log that holds nothing of the record would be the closest table.
    const holdsRecord = (row: JsonObject): boolean =>
      'summary' in row ||
      Object.values(row).some((value) => value === record.summary || value === record.category);
    if (rowsIn(outcome, table).some(holdsRecord)) return table;
  }
  return undefined;
}

/** One remark for each attempt at most, since the runs mostly go wrong for one cause. */
export function validRemarks(runs: readonly ValidRun[], source: Source, queues: Queues): Remark[] {
  const remarks = runs.map((run) => validRemark(run, source, queues));
  const reviewed = remarks.find((remark) => remark?.topic === 'valid-to-review');
  if (reviewed) return [reviewed];
  return [1, 2].flatMap(
    (attempt) => remarks.find((remark, at) => remark && runs[at]!.attempt === attempt) ?? [],
  );
}

function validRemark(
  { outcome, record, attempt }: ValidRun,
  source: Source,
  { review, candidate }: Queues,
): Remark | undefined {
  const [reviewed] = rowsIn(outcome, review);
  if (reviewed) {
    const reason = reviewed[`reason_attempt_${attempt}`];
    const why = reason ? `, with the reason ${quoted(reason)}` : '';
    return remarkOn(outcome, 'valid-to-review', `a row is written to "${review}"${why}`);
  }
  const [row, ...more] = rowsIn(outcome, candidate);
  if (!row)
    return remarkOn(outcome, 'no-candidate-row', `${endOf(outcome)}, and no candidate row is written`);
  if (more.length > 0)
    return remarkOn(outcome, 'wrong-candidate-row', `${more.length + 1} rows are written to "${candidate}"`);
  const faults = faultsOf(row, candidateRow(source, record, attempt));
  if (faults.length > 0)
    return remarkOn(
      outcome,
      'wrong-candidate-row',
      `the row in "${candidate}" is wrong: ${faults.join('; ')}`,
    );
  const asked = outcome.replies.length;
  return asked > attempt ? remarkOn(outcome, 'hidden-model-calls', attemptsText(asked)) : undefined;
}

/** One run tries a bad reply on both attempts. Only where the first attempt ends that run does the second need its own. */
export async function badRemarks(
  workflow: Workflow,
  rehearse: Rehearse,
  source: Source,
  queues: Queues,
): Promise<Remark[]> {
  const remarks: Remark[] = [];
  for (const { kind, text } of badReplies(source)) {
    const twice = await rehearse(kind, [text]);
    const endsEarly = twice.replies.length < 2;
    const second = endsEarly ? await rehearse(`prose and then ${kind}`, [PROSE[0], text]) : twice;
    const onFirst = endsEarly && isAccepted(workflow, twice, queues);
    const onSecond = isAccepted(workflow, second, queues);
    if (!onFirst && !onSecond) continue;
    const outcome = onFirst ? twice : second;
    const when = onFirst && onSecond ? 'both attempts' : `the ${onFirst ? 'first' : 'second'} attempt`;
    remarks.push({
      topic: 'bad-reply-accepted',
      message: `${kind} gets through on ${when}`,
      node: outcome.route.at(-1)?.node,
      outcome,
    });
  }
  return remarks;
}

/** A reply that passed the check can still break the row that is made of it, such as with a value of the wrong type. */
function isAccepted(workflow: Workflow, outcome: Outcome, { candidate }: Queues): boolean {
  if (rowsIn(outcome, candidate).length > 0) return true;
  const stopped = outcome.error && workflow.byName.get(outcome.error.node);
  if (!stopped || decides(stopped) || candidate === undefined) return false;
  return [stopped, ...straightAfter([stopped])].some((node) => tableOf(node)?.name === candidate);
}

/** Fixed text is no parse reason if a reply that parses, and fails for another cause, is given the same. */
export async function typedReasonRemarks(
  workflow: Workflow,
  rehearse: Rehearse,
  prose: Outcome,
  source: Source,
  { review }: Queues,
): Promise<Remark[]> {
  const [row] = rowsIn(prose, review);
  const typed = new Set(
    workflow.nodes.flatMap((node) => [
      ...typedFieldsOf(node).map(([, value]) => value),
      ...(tableOf(node) ? Object.values(valueAt(node.parameters, ['columns', 'value']) ?? {}) : []),
    ]),
  );
  const suspects = ['reason_attempt_1', 'reason_attempt_2'].filter((column) => typed.has(row?.[column]));
  if (suspects.length === 0) return [];
  const [{ record }] = validReplies(source);
  const incomplete = JSON.stringify({ ...record, category: undefined });
  const [other] = rowsIn(await rehearse('a record without a category', [incomplete]), review);
  return suspects
    .filter((column) => other?.[column] === row![column])
    .map((column) =>
      remarkOn(
        prose,
        'wrong-review-row',
        `${column} holds the fixed text ${quoted(row![column])}, and not the reason that the validator gave`,
      ),
    );
}
