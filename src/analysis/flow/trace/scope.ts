import type { ESTree } from 'meriyah';
import { keyOf, type Tree } from '../../../script/tree.ts';
import { fieldOf, type Value } from '../value.ts';

export type Callable =
  ESTree.FunctionDeclaration | ESTree.FunctionExpression | ESTree.ArrowFunctionExpression;

/** What each name in a script stands for. Blocks share one scope, since a name is declared before it is used. */
export class Scope {
  readonly variables = new Map<string, Value>();
  readonly functions = new Map<string, Callable>();
  /** The texts and regular expressions that have a name. */
  readonly patterns = new Map<string, Tree>();

  declare({ id, init }: ESTree.VariableDeclarator, value: Value): void {
    if (id.type === 'Identifier' && init) {
      if (isCallable(init)) this.functions.set(id.name, init);
      if (init.type === 'Literal' || init.type === 'NewExpression') this.patterns.set(id.name, init);
    }
    this.bind(id, value);
  }

  bind(pattern: Tree | null, value: Value): void {
    if (pattern?.type === 'Identifier') this.variables.set(pattern.name, value);
    else if (pattern?.type === 'AssignmentPattern') this.bind(pattern.left, value);
    else if (pattern?.type === 'RestElement') this.bind(pattern.argument, value);
    else if (pattern?.type === 'ArrayPattern') for (const one of pattern.elements) this.bind(one, value);
    else if (pattern?.type === 'ObjectPattern') {
      for (const one of pattern.properties) {
        if (one.type === 'Property') this.bind(one.value, fieldOf(value, String(keyOf(one))));
        else this.bind(one, value);
      }
    }
  }
}

export function isCallable(tree: Tree): tree is ESTree.FunctionExpression | ESTree.ArrowFunctionExpression {
  return tree.type === 'ArrowFunctionExpression' || tree.type === 'FunctionExpression';
}
