import { createRequire } from 'node:module';
import type * as Scopes from 'eslint-scope';
import { parse, type ESTree } from 'meriyah';
import { walk } from '../../script/tree.ts';
import { kindOf, textOf } from './function-text.ts';
import { defaultedIn, isTestForFunction, questionsIn, type Asked } from './questions.ts';

export type FunctionTree =
  ESTree.FunctionExpression | ESTree.FunctionDeclaration | ESTree.ArrowFunctionExpression;

export function isFunction(tree: ESTree.Node): tree is FunctionTree {
  return 'params' in tree;
}

export interface ParsedFunction {
  readonly code: string;
  readonly root: FunctionTree;
  readonly asked: readonly Asked[];
  readonly calls: readonly ESTree.CallExpression[];
  /** By identifier. Null for a name from outside the function. */
  readonly variables: ReadonlyMap<unknown, Scopes.Variable | null>;
}

const parsed = new Map<string, ParsedFunction | undefined>();

/** Undefined for a function that guards itself, that looks at nothing, or that has no text, as a built-in has none. */
export function parseFunction(callee: object): ParsedFunction | undefined {
  if (kindOf(callee) !== 'unguarded') return undefined;
  const text = textOf(callee);
  if (!parsed.has(text)) {
    const asFunction = `(${text})`;
    parsed.set(text, parseExpression(treeOf(asFunction) ? asFunction : `({${text}})`));
  }
  return parsed.get(text);
}

function treeOf(code: string): ESTree.Program | undefined {
  try {
    return parse(code, { module: true, next: true, ranges: true });
  } catch {
    return undefined;
  }
}

function parseExpression(code: string): ParsedFunction | undefined {
  const program = treeOf(code);
  if (!program) return undefined;
  let root: FunctionTree | undefined;
  const asked: Asked[] = [];
  const calls: ESTree.CallExpression[] = [];
  walk(program, ({ tree, parent }) => {
    if (isFunction(tree)) root ??= tree;
    if (tree.type === 'CallExpression') calls.push(tree);
    if (!isTestForFunction(parent?.tree)) asked.push(...questionsIn(tree));
    if (tree.type !== 'AssignmentPattern') return;
    for (const operand of defaultedIn(tree))
      asked.push({ operand, question: 'presence', use: 'a default value' });
  });
  if (!root || asked.length + calls.length === 0) return undefined;
  // Most builds read no function.
  const { analyze } = createRequire(import.meta.url)('eslint-scope') as typeof Scopes;
  const { scopes } = analyze(program as never, { ecmaVersion: 2022, sourceType: 'module' });
  const references = scopes.flatMap((scope) => scope.references);
  return {
    code,
    root,
    asked,
    calls,
    variables: new Map(references.map((one) => [one.identifier, one.resolved])),
  };
}
