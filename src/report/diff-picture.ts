import type { Compared } from '../compare/compare.ts';
import type { Change } from '../compare/comparison.ts';
import { currentNames } from '../compare/match.ts';
import { diagramOf, type Diagram, type DiagramNode, type Link } from './picture/diagram.ts';
import type { Highlight } from './picture/highlight.ts';

/** The new workflow, with the nodes and connections that are gone drawn where they were. */
export function mergedDiagram({ matching, mask }: Compared): Diagram {
  const [before, after] = [diagramOf(matching.before, mask), diagramOf(matching.after, mask)];
  const names = currentNames(matching, mask);
  const olds = before.nodes.map((node) => ({ ...node, name: names.get(node.name)! }));

  const kept = new Map(after.nodes.map((node) => [node.name, node]));
  const [x, y] = [drift(olds, kept, 'x'), drift(olds, kept, 'y')];
  const gone = olds
    .filter(({ name }) => !kept.has(name))
    .map((node) => ({ ...node, x: node.x + x, y: node.y + y }));
  const nodes = [...after.nodes, ...gone];

  const indexes = new Map(nodes.map(({ name }, index) => [name, index]));
  const moved = (index: number): number => indexes.get(olds[index]!.name)!;
  const oldLinks = before.links.map((link) => ({ ...link, from: moved(link.from), to: moved(link.to) }));
  const links = new Map<string, Link>(
    [...after.links, ...oldLinks].map((link) => [JSON.stringify(link), link]),
  );
  return { nodes, links: [...links.values()] };
}

/** How far the typical node has moved, as all do when a workflow is pasted somewhere else. */
function drift(
  olds: readonly DiagramNode[],
  kept: ReadonlyMap<string, DiagramNode>,
  axis: 'x' | 'y',
): number {
  const moves = olds.flatMap((old) => (kept.has(old.name) ? kept.get(old.name)![axis] - old[axis] : []));
  return moves.sort((a, b) => a - b)[moves.length >> 1] ?? 0;
}

export function wiringHighlights(change: Change): Highlight[] {
  if (change.kind !== 'rewired') return [];
  const from = { node: change.node, output: change.output };
  return [
    ...change.disconnected.map((to): Highlight => ({ tone: 'removed', route: [from, to] })),
    ...change.connected.map((to): Highlight => ({ tone: 'added', route: [from, to] })),
  ];
}
