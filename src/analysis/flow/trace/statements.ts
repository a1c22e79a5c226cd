import type { ESTree } from 'meriyah';
import type { Tree } from '../../../script/tree.ts';
import { join, OWN, testOf, union, type Mark } from '../value.ts';
import type { Tracer } from './tracer.ts';

export function execute(tracer: Tracer, tree: Tree): void {
  const { scope } = tracer;
  switch (tree.type) {
    case 'BlockStatement':
      for (const one of tree.body)
        if (one.type === 'FunctionDeclaration') scope.functions.set(one.id!.name, one);
      for (const one of tree.body) tracer.visit(one);
      return;
    case 'VariableDeclaration':
      for (const one of tree.declarations) scope.declare(one, tracer.visit(one.init));
      return;
    case 'ReturnStatement':
      tracer.result = join(tracer.result, tracer.visit(tree.argument));
      return;
    case 'ThrowStatement':
      return tracer.enforce(tracer.condition ?? []);
    case 'IfStatement':
      return runUnder(tracer, runTest(tracer, tree.test), [tree.consequent, tree.alternate]);
    case 'SwitchStatement': {
      const cases = tree.cases.flatMap((one) => one.consequent);
      return runUnder(tracer, runTest(tracer, tree.discriminant), cases);
    }
    case 'TryStatement':
      return attempt(tracer, tree);
    case 'ForOfStatement': {
      const element = tree.left.type === 'VariableDeclaration' ? tree.left.declarations[0]!.id : tree.left;
      scope.bind(element, tracer.visit(tree.right));
      return runUnder(tracer, [], [tree.body]);
    }
    case 'ForStatement':
    case 'ForInStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return runUnder(tracer, [], [tree.body]);
    default:
  }
}

/** The marks that decide a condition. */
export function runTest(tracer: Tracer, tree: Tree): readonly Mark[] {
  const value = tracer.visit(tree);
  const marks = testOf(value);
  tracer.noteTest(marks);
  // A list of problems stands for the tests before it.
  return marks.length === 0 && value.own && tracer.source(tree).includes('.length') ? tracer.tested : marks;
}

const SKIPS_ITEM = /^(?:\{\s*)?(?:continue|return \[\])/;

function runUnder(
  tracer: Tracer,
  condition: readonly Mark[],
  branches: readonly (Tree | null | undefined)[],
): void {
  const outer = tracer.condition;
  tracer.condition = union(outer ?? [], condition);
  if (condition.length > 0 && branches[0] && SKIPS_ITEM.test(tracer.source(branches[0])))
    tracer.enforce(condition);
  for (const branch of branches) tracer.visit(branch);
  tracer.condition = outer;
}

function attempt(tracer: Tracer, { block, handler, finalizer }: ESTree.TryStatement): void {
  const { enforced, caught } = tracer;
  tracer.visit(block);
  if (handler) {
    tracer.caught = tracer.enforced;
    tracer.enforced = enforced;
    if (handler.param) tracer.scope.bind(handler.param, OWN);
    runUnder(tracer, tracer.caught, [handler.body]);
    tracer.caught = caught;
  }
  tracer.visit(finalizer);
}
