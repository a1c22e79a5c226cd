import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

const named = (...names) => ({
  nodes: Object.fromEntries(names.map((name, at) => [at, { type: 'noOp', name }])),
});

test('reports each later node of a name', () => {
  expect(findingsOf('duplicate-name', named('A', 'B', 'A', 'A'))).toMatchObject([
    { marked: '"A"' },
    { node: 'A' },
  ]);
});

test.each([[['A', 'a']], [[undefined, undefined]], [['constructor', '__proto__']]])('passes %j', (names) => {
  expect(findingsOf('duplicate-name', named(...names))).toEqual([]);
});
