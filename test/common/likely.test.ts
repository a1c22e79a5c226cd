import { expect, test } from 'vitest';
import { likelyMeant } from '../../src/common/likely.ts';

test.each([
  ['txet', 'text'],
  ['emial', 'Email'],
  ['naem', 'name'],
  ['tent', 'text'],
  ['mane', undefined],
  ['task', undefined],
])('%s is a slip for %s', (wrong, meant) => {
  expect(likelyMeant(wrong, ['text', 'Email', 'name'])).toBe(meant);
});
