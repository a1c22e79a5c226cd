import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { code } from '../../support/nodes.ts';

function found(steps, filler, source) {
  const nodes = Object.fromEntries(Array.from({ length: steps - 1 }, (_, at) => [`Step ${at}`, filler]));
  return findingsOf('outgrown-canvas', { nodes: { ...nodes, Code: code(source) } });
}

test('gives both figures', () => {
  expect(found(31, 'noOp', '1;\n'.repeat(601))).toMatchObject([
    { message: expect.stringContaining('31 nodes and 601 lines') },
  ]);
});

test.each([
  [30, 'noOp', '1;\n', 601],
  [31, 'noOp', '1;\n\n', 600],
  [31, 'stickyNote', '1;\n', 601],
])('passes %i nodes of %s with %j %i times', (steps, filler, line, times) =>
  expect(found(steps, filler, line.repeat(times))).toEqual([]),
);
