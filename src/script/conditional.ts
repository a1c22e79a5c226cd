import type { Span } from '../export/location.ts';
import { syntaxOf, type Script } from './script.ts';
import { spanOf, walk, type Tree } from './tree.ts';

/** Whether a test in the script may keep it from getting to a place. */
export function isConditional(script: Script, { start }: Span): boolean {
  if (script.plain) return false;
  const { tree: root } = syntaxOf(script);
  if (!root) return true;
  let found = false;
  walk(root, ({ tree }) => {
    const span = skippableIn(tree);
    found ||= !!span && span.start <= start && start < span.end;
    return !found && tree.start! <= start;
  });
  return found;
}

/** A statement can return early, and so skip all that follows it. */
function skippableIn(tree: Tree): Span | undefined {
  switch (tree.type) {
    case 'IfStatement':
      return { start: tree.test.end!, end: Infinity };
    case 'SwitchStatement':
    case 'TryStatement':
      return { start: tree.start!, end: Infinity };
    case 'ConditionalExpression':
      return { start: tree.test.end!, end: tree.end! };
    case 'LogicalExpression':
      return spanOf(tree.right);
    case 'CallExpression':
      return (tree.callee as Tree & { name?: string }).name === '$if' ? spanOf(tree) : undefined;
    default:
      return undefined;
  }
}
