import type { ESTree } from 'meriyah';
import { fact } from '../../common/fact.ts';
import { applyEdits, type Edit } from '../../script/edits.ts';
import { FORBIDDEN_NAMES } from '../../script/forbidden-names.ts';
import { syntaxOf, type Script } from '../../script/script.ts';
import { constantOf, keyOf, spanOf, walk, type Tree } from '../../script/tree.ts';
import { LONGEST_QUOTE, withoutArguments } from './wording.ts';
import { NodeError } from '../stops.ts';

/** A name, and then keys and calls that are all written out: `$('A').first().json.x`. It needs no sandbox. */
export interface PlainPath {
  readonly variable: string;
  readonly steps: readonly (string | number | (string | number)[])[];
}

export interface CompiledExpression {
  /** Where the expression is one plain path, or adds such paths and texts up: `$json.id + '-copy'`. */
  readonly terms: readonly (PlainPath | string)[] | undefined;
  /** The source of a function, for the sandbox. */
  readonly source: string;
}

export const compileExpression: (script: Script) => CompiledExpression = fact((script) => {
  const statement = syntaxOf(script).tree?.body[0];
  if (statement?.type !== 'ExpressionStatement') throw new NodeError('invalid syntax');
  const { expression } = statement;
  const edits: Edit[] = [];
  walk(expression, ({ tree }) => {
    refuseForbiddenNames(tree);
    if (tree.type === 'MemberExpression' && !hasWrittenKey(tree))
      edits.push(insertion(tree.property.start!, '$$key(('), insertion(tree.property.end!, '))'));
    if (tree.type === 'CallExpression')
      edits.push(...throughHelpers(script.text, tree.callee as Tree), ...lazyBranches(tree));
  });
  const { start, end } = spanOf(expression);
  const code = applyEdits(script.text.slice(0, end), edits).slice(start);
  return {
    terms: plainTermsOf(expression),
    source: `(function () { with ($$undeclared) return (${code}); })`,
  };
});

/** The source of a function that runs a Code node. Its lines keep their numbers. */
export const compileCode: (script: Script) => string = fact((script) => {
  const { tree, error } = syntaxOf(script);
  if (!tree) throw new NodeError(`the code is not valid JavaScript: ${error!.message}`);
  const edits: Edit[] = [];
  walk(tree, (place) => void edits.push(...forV8Wording(script.text, place.tree)));
  return `(${applyEdits(script.text, edits)})`;
});

function hasWrittenKey({ computed, property }: ESTree.MemberExpression): boolean {
  return !computed || property.type === 'Literal';
}

/** n8n refuses these before it runs an expression, so also in a branch that is not taken. */
function refuseForbiddenNames(tree: Tree): void {
  const refuse = (name: unknown): void => {
    if (FORBIDDEN_NAMES.has(name as string))
      throw new NodeError(`n8n lets no expression use "${name as string}": give the field another name`);
  };
  if (tree.type === 'MemberExpression' && hasWrittenKey(tree)) refuse(keyOf(tree));
  if (tree.type !== 'ObjectPattern') return;
  for (const property of tree.properties) {
    if (property.type !== 'Property') continue;
    if (property.computed) throw new NodeError('n8n lets no expression destructure a name in brackets');
    refuse(keyOf(property));
  }
}

function plainTermsOf(expression: Tree): CompiledExpression['terms'] {
  const trees: Tree[] = [];
  let rest = expression;
  for (; rest.type === 'BinaryExpression' && rest.operator === '+'; rest = rest.left as Tree)
    trees.push(rest.right);
  const terms = [rest, ...trees.reverse()].map((tree) =>
    tree.type === 'Literal' && typeof tree.value === 'string' ? tree.value : plainPathOf(tree),
  );
  return terms.every((term) => term !== undefined) ? terms : undefined;
}

function plainPathOf(expression: Tree): PlainPath | undefined {
  const steps: PlainPath['steps'][number][] = [];
  let tree = expression.type === 'ChainExpression' ? (expression.expression as Tree) : expression;
  while (tree.type === 'MemberExpression' || tree.type === 'CallExpression') {
    const step = tree.type === 'MemberExpression' ? keyOf(tree) : tree.arguments.map(constantOf);
    if ([step].flat().includes(undefined)) return undefined;
    steps.push(step as PlainPath['steps'][number]);
    tree = (tree.type === 'MemberExpression' ? tree.object : tree.callee) as Tree;
  }
  return tree.type === 'Identifier' ? { variable: tree.name, steps: steps.reverse() } : undefined;
}

/** `a.b()` becomes `$$method(a, "b")()`, since n8n's helpers are on no prototype, and some apply to null. */
function throughHelpers(text: string, callee: Tree): Edit[] {
  if (callee.type !== 'MemberExpression' || callee.computed || callee.property.type !== 'Identifier')
    return [];
  const { start, end } = spanOf(callee);
  const dot = text.lastIndexOf('.', spanOf(callee.property).start) - (callee.optional ? 1 : 0);
  return [
    insertion(start, '$$method('),
    { start: dot, end, text: `, ${JSON.stringify(callee.property.name)}, ${isOptional(callee)})` },
  ];
}

/** `$if` works out only the branch that it takes, so the other may read a node that has not run. */
function lazyBranches(call: ESTree.CallExpression): Edit[] {
  const callee = call.callee as Tree;
  if (callee.type !== 'Identifier' || callee.name !== '$if') return [];
  return call.arguments
    .slice(1)
    .flatMap(({ start, end }) => [insertion(start!, '() => ('), insertion(end!, ')')]);
}

function isOptional(callee: ESTree.MemberExpression): boolean {
  let tree: Tree = callee;
  while (tree.type === 'MemberExpression' || tree.type === 'CallExpression') {
    if (tree.optional) return true;
    tree = (tree.type === 'MemberExpression' ? tree.object : tree.callee) as Tree;
  }
  return false;
}

/**
 * Code that catches an error may write its message to a row, so the error gets V8's words first. Where those words
 * quote the source, the value is checked before QuickJS can trip over it.
 */
function forV8Wording(text: string, tree: Tree): Edit[] {
  const sourceOf = (part: Tree): string =>
    text.slice(part.start, Math.min(part.end!, part.start! + LONGEST_QUOTE));
  const quoted = (part: Tree): string => JSON.stringify(withoutArguments(sourceOf(part)));
  const through = (check: string, value: Tree): Edit[] => [
    insertion(value.start!, `${check}(`),
    insertion(value.end!, '))'),
  ];

  if (tree.type === 'CatchClause' && tree.param?.type === 'Identifier')
    return [insertion(tree.body.start! + 1, `$$v8.caught(${tree.param.name});`)];
  if (tree.type === 'ForOfStatement' && !tree.await)
    return through(`$$v8.iterated(${quoted(tree.right)}, `, tree.right);
  if (tree.type === 'BinaryExpression' && tree.operator === 'in') {
    const key = tree.left.type === 'Identifier' ? tree.left.name : JSON.stringify(constantOf(tree.left));
    return key ? through(`$$v8.searched(${key}, `, tree.right) : [];
  }
  if (tree.type !== 'VariableDeclarator' || tree.id.type !== 'ObjectPattern' || !tree.init) return [];
  const [first] = tree.id.properties;
  const key = first?.type === 'Property' ? keyOf(first) : undefined;
  return key === undefined
    ? []
    : through(`$$v8.destructured(${JSON.stringify(key)}, ${quoted(tree.init)}, `, tree.init);
}

function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}
