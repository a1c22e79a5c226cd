import { KEYS } from 'eslint-visitor-keys';
import type { ESTree } from 'meriyah';
import type { Span } from '../export/location.ts';

export type Tree = ESTree.Node;

/** A node of a syntax tree, with the way up to its root. */
export interface Place<T extends Tree = Tree> {
  readonly tree: T;
  readonly parent: Place | undefined;
  /** The property of the parent that holds it. */
  readonly key: string;
}

/** Visits a tree in source order, without recursion. Returning false skips what is inside. */
export function walk(root: Tree, visit: (place: Place) => boolean | void): void {
  const pending: Place[] = [{ tree: root, parent: undefined, key: '' }];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    if (visit(parent) === false) continue;
    const keys = KEYS[parent.tree.type] ?? [];
    for (let k = keys.length - 1; k >= 0; k--) {
      const key = keys[k]!;
      const child = (parent.tree as unknown as Record<string, Tree | (Tree | null)[] | null>)[key];
      if (Array.isArray(child)) {
        for (let at = child.length - 1; at >= 0; at--)
          if (child[at]) pending.push({ tree: child[at]!, parent, key });
      } else if (child) pending.push({ tree: child, parent, key });
    }
  }
}

export function spanOf(tree: Tree): Span {
  return { start: tree.start!, end: tree.end! };
}

/** The value of a string or number that is written out. */
export function constantOf(tree: Tree | null | undefined): string | number | undefined {
  if (tree?.type === 'TemplateLiteral')
    return tree.expressions.length ? undefined : (tree.quasis[0]!.value.cooked ?? undefined);
  if (tree?.type !== 'Literal') return undefined;
  return typeof tree.value === 'string' || typeof tree.value === 'number' ? tree.value : undefined;
}

/** The key of `a.key`, `a['key']` or `{ key: value }`. Undefined where it is computed at run time. */
export function keyOf(tree: ESTree.MemberExpression | ESTree.Property): string | number | undefined {
  const key = tree.type === 'Property' ? tree.key : tree.property;
  return !tree.computed && key.type === 'Identifier' ? key.name : constantOf(key);
}
