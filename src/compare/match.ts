import type { Mask } from '../analysis/secrets/mask.ts';
import { fact } from '../common/fact.ts';
import { forEachString, type Json } from '../common/json.ts';
import { inKeyOrder } from '../common/key-order.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { ownParameters } from './essence.ts';
import { pairUp, type Clue, type Pairs } from './pair-up.ts';
import { withReferencesRenamed } from './references.ts';

/** Which node of the new workflow each old node has become. */
export interface Matching extends Pairs<WorkflowNode> {
  readonly before: Workflow;
  readonly after: Workflow;
}

const BY_NEIGHBOURS: Clue<WorkflowNode> = {
  key: (node, pairs) => [node.type, content(node), neighbours(node, pairs)],
};

/** Surest first. An id alone comes after a name, since a paste, a build or a model hands out ids anew. */
const CLUES: readonly Clue<WorkflowNode>[] = [
  { key: ({ type, name, json }) => (json.id ? [type, name, json.id] : undefined) },
  { key: (node) => [node.type, node.name, content(node), node.json.id], inOrder: true },
  {
    key: (node) => (node.json.id ? [node.type, node.json.id, content(node), node.json.position] : undefined),
  },
  { key: (node) => [node.type, node.name, content(node)], inOrder: true },
  { key: (node) => [node.type, node.name], inOrder: true },
  { key: (node) => (node.json.id ? [node.type, node.json.id] : undefined) },
  { key: (node) => [node.type, content(node), node.json.position] },
  { key: (node) => (content(node) === '{}' ? undefined : [node.type, content(node)]) },
  // Each round can tell apart the twins that are one step further from a node that is already paired.
  ...Array.from({ length: 6 }, () => BY_NEIGHBOURS),
  { ...BY_NEIGHBOURS, inOrder: true },
  { key: (node, pairs) => [node.type, neighbours(node, pairs)], confirms: areAlike },
  { key: (node) => [node.name], inOrder: true },
];

export function matchNodes(before: Workflow, after: Workflow): Matching {
  return { before, after, ...pairUp(before.nodes, after.nodes, CLUES) };
}

/** An old node's name in the comparison. A node that is gone is told apart from one that has taken its name. */
export function currentName(old: WorkflowNode, { successors, after }: Matching): string {
  return successors.get(old)?.name ?? (after.byName.has(old.name) ? `${old.name} (old)` : old.name);
}

/** `currentName` by old name, both masked. */
export function currentNames(matching: Matching, mask: Mask): Map<string, string> {
  return new Map(matching.before.nodes.map((old) => [mask(old.name), mask(currentName(old, matching))]));
}

/** A node's parameters, whatever the nodes that they refer to are called. */
const content = fact((node: WorkflowNode): string =>
  JSON.stringify(ownParameters(node), (key, value: Json) =>
    typeof value === 'string' ? withReferencesRenamed(value, () => 'a node') : inKeyOrder(key, value),
  ),
);

/** A neighbour that may have been renamed too is known only by its type. */
function neighbours(node: WorkflowNode, { successors, predecessors }: Pairs<WorkflowNode>): string[] {
  const known = (other: WorkflowNode): string =>
    (predecessors.has(other) ? other : successors.get(other))?.name ?? other.type;
  return [
    ...node.incoming.map(({ from, output, input }) => `from ${output} ${input} ${known(from)}`),
    ...node.outgoing.map(({ to, output, input }) => `to ${output} ${input} ${known(to)}`),
  ].sort();
}

/** Whether most of the words in two nodes' parameters are shared. */
function areAlike(old: WorkflowNode, node: WorkflowNode): boolean {
  const [before, after] = [wordsOf(old), wordsOf(node)];
  const shared = [...before].filter((word) => after.has(word));
  return shared.length * 2 > Math.max(before.size, after.size);
}

function wordsOf(node: WorkflowNode): Set<string> {
  const words = new Set<string>();
  forEachString(ownParameters(node), (text) => text.split(/\s+/).forEach((word) => words.add(word)));
  return words;
}
