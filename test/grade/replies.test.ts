import { expect, test } from 'vitest';
import { lab, outcomeOf } from './support.ts';

const CATEGORY_CHECK = 'allowed.category.get($json.profile)?.includes(record.category)';

test.each([
  [
    'ignores case',
    CATEGORY_CHECK,
    "['relevant', 'not_relevant', 'needs_review'].includes(record.category.toLowerCase())",
  ],
  ['looks inside the category', CATEGORY_CHECK, '/relevant|needs_review/.test(record.category)'],
  [
    'looks inside a text of categories',
    CATEGORY_CHECK,
    "'relevant not_relevant needs_review'.includes(record.category)",
  ],
  ['checks only an ID that is there', "typeof record.item_id !== 'string' ||", 'record.item_id &&'],
])('a validator that %s fails when strict', async (_, old, now) => {
  expect(await outcomeOf(lab().editCode(1, old, now), true)).toBe('fail bad-reply-accepted');
});

test('an error object is no reason', async () => {
  expect(await outcomeOf(lab().editCode(1, 'error.message', 'error'))).toBe('fail wrong-review-row');
});
