import { describe, expect, test } from 'vitest';
import { lab, type Draft } from '../support/lab.ts';
import { messagesOf, outcomeOf } from './support.ts';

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

describe.each([1, 2])('a gap in validator %i alone', (attempt) => {
  const unchecked = (reason: string) => (draft: Draft) => draft.editCode(attempt, `return '${reason}';`, '');
  const parsing = (code: string) => (draft: Draft) => draft.editCode(attempt, 'JSON.parse($json.raw)', code);
  test.each<[string[], (draft: Draft) => Draft]>([
    [['JSON in a Markdown fence'], parsing('JSON.parse($json.raw.replace(/```(json)?/g, ""))')],
    [
      ['JSON in a Markdown fence', 'JSON after prose', 'JSON before prose', 'a list in place of an object'],
      parsing('JSON.parse(/\\{.*\\}/s.exec($json.raw)?.[0] ?? $json.raw)'),
    ],
    [['JSON after prose'], parsing('JSON.parse($json.raw.slice(Math.max(0, $json.raw.indexOf("{"))))')],
    [['JSON that is cut short'], parsing('JSON.parse($json.raw.replace(/true$/, "true}"))')],
    [['a list in place of an object'], parsing('[JSON.parse($json.raw)].flat()[0]')],
    [['an item_id of null'], parsing('JSON.parse($json.raw, (_, value) => value ?? $json.item_id)')],
    [['an extra field'], unchecked('fields must match the contract exactly')],
    [
      ['an empty item_id', 'an item_id of null', 'another item_id'],
      unchecked('item_id must match the source'),
    ],
    [
      ['a summary of 19 characters', 'a summary of 241 characters', 'a summary that is a number'],
      unchecked('summary must be a 20-240 character string'),
    ],
    [
      [
        'an invented category',
        'a category in capitals',
        'a category with more after it',
        'a part of a category',
        'a category of the other profile',
      ],
      unchecked('category is not allowed for this profile'),
    ],
    [['review_required as text'], unchecked('review_required must be boolean')],
    [['needs_review without review_required'], unchecked('needs_review category requires human review')],
  ])('lets through %j', async (kinds, gap) => {
    const [message, ...others] = await messagesOf(gap(lab()));
    expect(others).toEqual([]);
    expect(message).toContain(`after "Attempt ${attempt} Valid?" takes its "true" output`);
    expect([...message.matchAll(/(?:^|also |; )with ([^,;)]+)/g)].map(([, kind]) => kind)).toEqual(kinds);
  });
});
