import type { ColumnType } from '../nodes/tables.ts';

export const CANDIDATE_QUEUE = 'AI candidate queue';
export const REVIEW_QUEUE = 'AI review queue';

/** The fields of an item to sort. */
export const SOURCE_COLUMNS = { item_id: 'string', profile: 'string', source_text: 'string' } as const;
export const STATUS_COLUMNS = { status: 'string', attempt_count: 'number' } as const;

/** The columns that both queues start with, and those that each ends with. A candidate's record goes between. */
export const QUEUE_LAYOUT = {
  leading: { queue_id: 'string', ...SOURCE_COLUMNS },
  candidates: { ...STATUS_COLUMNS, validation_reason: 'string' },
  review: {
    ...STATUS_COLUMNS,
    reason_attempt_1: 'string',
    reason_attempt_2: 'string',
    raw_attempt_1: 'string',
    raw_attempt_2: 'string',
  },
} as const;

/** The two tables that the lesson has every student create. */
export const LESSON_TABLES: Readonly<Record<string, Readonly<Record<string, ColumnType>>>> = {
  [CANDIDATE_QUEUE]: {
    ...QUEUE_LAYOUT.leading,
    summary: 'string',
    category: 'string',
    review_required: 'boolean',
    ...QUEUE_LAYOUT.candidates,
  },
  [REVIEW_QUEUE]: { ...QUEUE_LAYOUT.leading, ...QUEUE_LAYOUT.review },
};
