// What the rows of the two queues must hold. Tables and columns may have other names, so both are also known by their values.
import type { Json, JsonObject } from '../common/json.ts';
import { CANDIDATE_QUEUE, REVIEW_QUEUE } from '../lesson/tables.ts';
import { SYSTEM_COLUMNS } from '../nodes/tables.ts';
import type { Outcome } from './outcome.ts';
import { quoted } from './remarks.ts';
import { PROSE, type TriageRecord } from './replies.ts';
import type { Source } from './source.ts';

export interface Expected {
  /** The lesson's name for it. */
  readonly column: string;
  /** Completes "should hold". */
  readonly what: string;
  readonly fits: (value: Json | undefined) => boolean;
  /** A table of the student's own design can do without it. */
  readonly optional?: boolean;
}

function textOf(value: Json | undefined): string {
  return value == null || typeof value === 'object' ? '' : String(value).trim();
}

function exactly(column: string, wanted: string | number | boolean, what = quoted(wanted)): Expected {
  return { column, what, fits: (value) => textOf(value) === textOf(wanted) };
}

/** A reply that went through `JSON.stringify` is still whole. */
function rawReply(column: string, what: string, reply: string): Expected {
  const forms = [reply.trim(), JSON.stringify(reply)];
  return { column, what, fits: (value) => forms.includes(textOf(value)) };
}

/** What n8n leaves where an expression went wrong, or was not switched on. */
function isFilled(value: Json | undefined): boolean {
  return (
    typeof value === 'string' && !/^(?:|undefined|null|\[object Object\]|\{\}|\[\])$|\{\{/.test(value.trim())
  );
}

/** JavaScript's parse error quotes about this much of the reply. */
export const isAbout = (reason: string, reply: string): boolean => reason.includes(reply.slice(0, 8));

function parseReason(column: string, what: string, own: string, other: string): Expected {
  const fits = (value: Json | undefined): boolean => {
    const reason = textOf(value);
    const isNoReason =
      /^(?:ok|true|false|\d+)$/i.test(reason) || reason === own.trim() || reason === other.trim();
    return isFilled(value) && !isNoReason && (isAbout(reason, own) || !isAbout(reason, other));
  };
  return { column, what, fits };
}

export function reviewRow({ id }: Source, [first = '', second = '']: readonly string[]): Expected[] {
  return [
    exactly('item_id', id, `the source ID, ${quoted(id)}`),
    exactly('status', 'human_review'),
    exactly('attempt_count', 2),
    rawReply('raw_attempt_1', 'the first reply', first),
    rawReply('raw_attempt_2', 'the second reply', second),
    parseReason('reason_attempt_1', 'why the first reply did not parse', first, second),
    parseReason('reason_attempt_2', 'why the second reply did not parse', second, first),
  ];
}

export function candidateRow(
  { id, profile, text }: Source,
  record: TriageRecord,
  attempts: number,
): Expected[] {
  const isSuccess = (value: Json | undefined): boolean =>
    isFilled(value) && !isAbout(textOf(value), PROSE[0]);
  const extras: Expected[] = [
    {
      column: 'queue_id',
      what: 'an ID for the row',
      fits: (value) => isFilled(value) && !/^(?:undefined|null)?-/.test(textOf(value)),
    },
    { column: 'validation_reason', what: '"OK"', fits: isSuccess },
    ...(profile ? [exactly('profile', profile)] : []),
    ...(text ? [exactly('source_text', text, 'the source text')] : []),
  ];
  return [
    exactly('item_id', id, `the source ID, ${quoted(id)}`),
    exactly('summary', record.summary, 'the summary of the reply'),
    exactly('category', record.category),
    exactly('review_required', record.review_required),
    exactly('status', 'pending_human_approval'),
    exactly('attempt_count', attempts),
    ...extras.map((extra) => ({ ...extra, optional: true })),
  ];
}

const DESCRIPTIVE = ['queue_id', 'profile', 'source_text'];

/** A sentence for each thing that a row lacks. No cell counts twice. */
export function faultsOf(row: JsonObject, expected: readonly Expected[]): string[] {
  const taken = new Set([...SYSTEM_COLUMNS, ...DESCRIPTIVE, ...expected.map(({ column }) => column)]);
  return expected.flatMap(({ column, what, fits, optional }) => {
    if (Object.hasOwn(row, column)) {
      // The source text may be a real person's, so it is never repeated.
      const held = column === 'source_text' && row[column] ? 'other text' : quoted(row[column]);
      return fits(row[column]) ? [] : `${column} should hold ${what}, and holds ${held}`;
    }
    if (optional) return [];
    const renamed = Object.keys(row).find((name) => !taken.has(name) && fits(row[name]));
    if (renamed === undefined) return `no column holds ${what}`;
    taken.add(renamed);
    return [];
  });
}

const LESSON_NAMES = { review: REVIEW_QUEUE, candidate: CANDIDATE_QUEUE };

/** The table that serves as one of the queues: the lesson's, or else the one whose row comes closest to that queue's. */
export function queueIn(
  { rows }: Outcome,
  queue: keyof typeof LESSON_NAMES,
  expected: readonly Expected[],
  not?: string,
): string | undefined {
  if (rows.get(LESSON_NAMES[queue])?.length) return LESSON_NAMES[queue];
  const own = [...rows]
    .filter(
      ([name, written]) => written.length > 0 && name !== not && !Object.values(LESSON_NAMES).includes(name),
    )
    .map(([name, [row]]) => ({ name, faults: faultsOf(row!, expected).length }));
  return own.sort((a, b) => a.faults - b.faults || (a.name < b.name ? -1 : 1))[0]?.name;
}

export function rowsIn({ rows }: Outcome, table: string | undefined): readonly JsonObject[] {
  return (table !== undefined && rows.get(table)) || [];
}
