import { expect, test } from 'vitest';
import { withReferencesRenamed } from '../../src/compare/references.ts';

test.each([
  ["$('Old').item", "$('It\\'s new').item"],
  ['$ ( "Old" ).item', '$ ( "It\'s new" ).item'],
  ['$node.Old.json', '$node["It\'s new"].json'],
  ["$('Older').item + 'Old'", "$('Older').item + 'Old'"],
])('renames in %s', (before, after) => {
  expect(withReferencesRenamed(before, (name) => (name === 'Old' ? "It's new" : undefined))).toBe(after);
});
