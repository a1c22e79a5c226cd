import type { ColumnType } from '../nodes/tables.ts';

export const CANDIDATE_QUEUE = 'AI candidate queue';
export const REVIEW_QUEUE = 'AI review queue';

const SOURCE = { queue_id: 'string', item_id: 'string', profile: 'string', source_text: 'string' } as const;

/** The two tables that the lesson has every student create. */
export const LESSON_TABLES: Readonly<Record<string, Readonly<Record<string, ColumnType>>>> = {
  [CANDIDATE_QUEUE]: {
    ...SOURCE,
    summary: 'string',
    category: 'string',
    review_required: 'boolean',
    status: 'string',
    attempt_count: 'number',
    validation_reason: 'string',
  },
  [REVIEW_QUEUE]: {
    ...SOURCE,
    status: 'string',
    attempt_count: 'number',
    reason_attempt_1: 'string',
    reason_attempt_2: 'string',
    raw_attempt_1: 'string',
    raw_attempt_2: 'string',
  },
};
