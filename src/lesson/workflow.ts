/** The lesson's workflow. Students and instructors know it by these names, so they stay exact. */
export const WORKFLOW_NAME = 'Structured triage - synthetic test';

export const MODEL = { provider: 'OpenAi', name: 'gpt-4.1-mini' } as const;

export const NODES = {
  input: 'Synthetic Input',
  model1: 'Model Attempt 1',
  normalise1: 'Normalise Attempt 1',
  validate1: 'Validate Attempt 1',
  isValid1: 'Attempt 1 Valid?',
  model2: 'Model Attempt 2',
  normalise2: 'Normalise Attempt 2',
  validate2: 'Validate Attempt 2',
  isValid2: 'Attempt 2 Valid?',
  candidateRow: 'Candidate Row',
  writeCandidate: 'Write Candidate',
  reviewRow: 'Human Review Row',
  writeReview: 'Write Human Review',
} as const;

/** A row's `queue_id` is its `item_id` and one of these. */
export const ID_SUFFIXES = { candidates: '-candidate', review: '-human-review' } as const;

/** The statuses of new rows. */
export const PENDING = 'pending_human_approval';
export const HUMAN_REVIEW = 'human_review';
