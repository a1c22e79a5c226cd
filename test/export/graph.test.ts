import fc from 'fast-check';
import { expect, test } from 'vitest';
import { components, mainOutputs, reach, shortestRoute } from '../../src/export/graph.ts';
import type { WorkflowNode } from '../../src/export/workflow.ts';
import { workflowOf } from '../support/lint.ts';

const graphOf = (size: number, edges: number[][]) =>
  workflowOf({
    nodes: Object.fromEntries(Array.from({ length: size }, (_, at) => [`N${at}`, 'noOp'])),
    routes: edges.map(([from, to]) => `N${from} > N${to}`),
  });

const reaches = (from: WorkflowNode, to: WorkflowNode) =>
  reach([from], (node) => mainOutputs(node).map((c) => c.to)).has(to);

test('groups exactly the nodes that reach one another, upstream first', () => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(7), fc.nat(7)), { maxLength: 14 }), (edges) => {
    const { nodes } = graphOf(8, edges);
    const groups = components(nodes);
    const rank = (node: WorkflowNode) => groups.findIndex((group) => group.includes(node));
    for (const [a, b] of nodes.flatMap((a) => nodes.map((b) => [a, b] as const))) {
      expect(rank(a) === rank(b)).toBe(reaches(a, b) && reaches(b, a));
      expect(reaches(a, b) && rank(a) > rank(b)).toBe(false);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('follows a chain that is longer than the call stack is deep', () => {
  const { nodes } = graphOf(
    20_000,
    Array.from({ length: 20_000 }, (_, at) => [at, (at + 1) % 20_000]),
  );
  expect(components(nodes)).toHaveLength(1);
});

test('finds the shortest way back to a node', () => {
  const [start] = graphOf(4, [
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 0],
    [1, 0],
  ]).nodes;
  expect(shortestRoute(start!, (node) => node === start)?.map(({ to }) => to.name)).toEqual(['N1', 'N0']);
});
