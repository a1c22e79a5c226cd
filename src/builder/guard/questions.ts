// The places where JavaScript looks at a value without telling it. A field's proxy notices every other use by itself.
import type { ESTree } from 'meriyah';
import { walk } from '../../script/tree.ts';
import type { Question } from './deferred.ts';

export interface Asked {
  readonly operand: ESTree.Node;
  readonly question: Question;
  readonly use: string;
}

const EQUALITY = ['===', '!==', '==', '!='];

/** What this piece of syntax asks about its operands. */
export function questionsIn(tree: ESTree.Node): Asked[] {
  switch (tree.type) {
    case 'ConditionalExpression':
      return [{ operand: tree.test, question: 'truth', use: '? :' }];
    case 'IfStatement':
      return [{ operand: tree.test, question: 'truth', use: 'if' }];
    case 'WhileStatement':
    case 'DoWhileStatement':
    case 'ForStatement':
      return tree.test ? [{ operand: tree.test, question: 'truth', use: 'a loop' }] : [];
    case 'SwitchStatement':
      return [{ operand: tree.discriminant, question: 'value', use: 'switch' }];
    case 'SwitchCase':
      return tree.test ? [{ operand: tree.test, question: 'value', use: 'switch' }] : [];
    case 'LogicalExpression':
    case 'AssignmentExpression': {
      const use = /^(?:&&|\|\||\?\?)/.exec(tree.operator)?.[0];
      return use ? [{ operand: tree.left, question: use === '??' ? 'presence' : 'truth', use }] : [];
    }
    case 'UnaryExpression':
      if (tree.operator === '!') return [{ operand: tree.argument, question: 'truth', use: '!' }];
      if (tree.operator === 'typeof') return [{ operand: tree.argument, question: 'value', use: 'typeof' }];
      return '+-~'.includes(tree.operator) ? converted(tree.argument) : [];
    case 'MemberExpression':
      return tree.computed ? converted(tree.property) : [];
    case 'BinaryExpression': {
      const { left, right, operator: use } = tree;
      if (use === 'instanceof') return [{ operand: left, question: 'value', use }];
      if (!EQUALITY.includes(use)) return use === '+' || use === 'in' ? [] : converted(left, right);
      const question = [left, right].some(isNullish) ? 'presence' : 'value';
      return [left, right].map((operand) => ({ operand, question, use }));
    }
    default:
      return [];
  }
}

/** The text from `env()` is no proxy, so nothing else would notice that it becomes a number or a key. */
function converted(...operands: ESTree.Node[]): Asked[] {
  return operands.map((operand) => ({ operand, question: 'value', use: 'a conversion' }));
}

function isNullish(tree: ESTree.Node): boolean {
  return tree.type === 'Identifier'
    ? tree.name === 'undefined'
    : tree.type === 'Literal' && tree.value === null;
}

/** `typeof x === 'function'`. No field is a function, so this has the same answer in n8n. */
export function isTestForFunction(tree: ESTree.Node | undefined): boolean {
  return (
    tree?.type === 'BinaryExpression' &&
    [tree.left, tree.right].some((side) => side.type === 'UnaryExpression') &&
    [tree.left, tree.right].some((side) => side.type === 'Literal' && side.value === 'function')
  );
}

/** The targets of a pattern that have a default value. `= {}` gives none to those inside it. */
export function defaultedIn(pattern: ESTree.Node): ESTree.Node[] {
  const found: ESTree.Node[] = [];
  const defaulted = new Set<ESTree.Node>();
  walk(pattern, ({ tree, parent, key }) => {
    if (key === 'right' || key === 'key') return false;
    if (parent && (defaulted.has(parent.tree) || givesDefault(parent.tree))) defaulted.add(tree);
    const isTarget = tree.type === 'Identifier' || tree.type === 'MemberExpression';
    if (isTarget && defaulted.has(tree)) found.push(tree);
    return !isTarget;
  });
  return found;
}

function givesDefault(tree: ESTree.Node): boolean {
  if (tree.type !== 'AssignmentPattern') return false;
  const isEmpty = tree.right?.type === 'ObjectExpression' && tree.right.properties.length === 0;
  return tree.left.type === 'Identifier' || !isEmpty;
}
