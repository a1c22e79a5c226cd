// Tests and comparisons.
import type { ESTree } from 'meriyah';
import { keyOf, type Tree } from '../tree.ts';
import { isNullish, isTruthy, type Kind } from '../values/cases.ts';
import {
  asBoolean,
  boundsOf,
  EITHER_WAY,
  equal,
  fits,
  isAmong,
  isOfKind,
  less,
  not,
  present,
  truthy,
  type Outcome,
} from '../values/tests.ts';
import { canBe, constantIn, isOnly, join, range, withCases, type Value } from '../values/value.ts';
import { handleOf } from './handles.ts';
import { freeze } from './heap.ts';
import type { Machine } from './machine.ts';
import { asChoice } from './members.ts';

/** Evaluates the condition of an `if`, a loop or a `?:`. */
export function test(machine: Machine, tree: Tree): Outcome {
  const value = machine.evaluate(tree);
  machine.examine(value);
  return truthy(value);
}

export function conditional(
  machine: Machine,
  { test: condition, consequent, alternate }: ESTree.ConditionalExpression,
): Value {
  const choice = choiceIn(condition);
  // `allowed.includes(x) ? x : 'other'` can only give one of the code's own values.
  const isChoice = !!choice && sourceOf(machine, choice) === sourceOf(machine, consequent);
  const value = machine.branch(
    test(machine, condition),
    () => (isChoice ? asChoice(machine.evaluate(consequent)) : machine.evaluate(consequent)),
    () => machine.evaluate(alternate),
  );
  machine.expect(value);
  return value;
}

function sourceOf({ script }: Machine, { start, end }: Tree): string {
  return script.text.slice(start, end);
}

/** The `x` of `list.includes(x)` or `set.has(x)`. */
export function choiceIn(tree: Tree): Tree | undefined {
  if (tree.type !== 'CallExpression' || tree.callee.type !== 'MemberExpression') return undefined;
  const method = keyOf(tree.callee as ESTree.MemberExpression);
  const [argument] = tree.arguments;
  const isPlace = argument?.type === 'Identifier' || argument?.type === 'MemberExpression';
  return (method === 'includes' || method === 'has') && isPlace ? argument : undefined;
}

/** `a && b`, `a || b` and `a ?? b`. */
export function logical(machine: Machine, operator: string, left: Value, evaluateRight: () => Value): Value {
  machine.expect(left);
  const isTest = operator === '&&' || isOnly(left, 'boolean');
  // A default that stands in for a missing value is no check of it.
  const tested = isTest ? left : withoutTaints(left);
  const outcome = operator === '??' ? present(tested) : truthy(tested);
  const stays = operator === '&&' ? not(outcome) : outcome;
  const kept = left.cases.filter((one) =>
    operator === '??' ? !isNullish(one.kind) : isTruthy(one) !== (operator === '&&'),
  );
  const value = machine.branch(stays, () => withCases(left, kept), evaluateRight);
  machine.expect(value);
  if (isTest) machine.examine(left);
  return machine.inputs.turn && !isTest ? startingAtDefault(value, left) : value;
}

function withoutTaints(value: Value): Value {
  return value.taints.length === 0 ? value : { ...value, taints: [] };
}

/** In `$json.tries || 0`, a count that comes from outside is taken to be no less than its default. */
function startingAtDefault(value: Value, left: Value): Value {
  const figures = value.cases.filter(({ kind }) => kind !== 'any');
  if (!canBe(left, 'any') || figures.length === 0 || figures.some(({ kind }) => kind !== 'number'))
    return value;
  return join(withCases(value, figures), range(boundsOf(withCases(value, figures))[0], Infinity));
}

const KINDS: readonly unknown[] = ['undefined', 'boolean', 'number', 'string'];

/** Undefined for an operator that compares nothing. */
export function comparison(machine: Machine, operator: string, left: Value, right: Value): Value | undefined {
  const outcome = compare(machine, operator, left, right);
  if (!outcome) return undefined;
  for (const side of [left, right]) machine.examine(handleOf(side, 'typeof')?.value ?? side);
  machine.counts ||= isBounded(left) && isBounded(right);
  return asBoolean(outcome);
}

export function isBounded(value: Value): boolean {
  return canBe(value, 'number') && boundsOf(value).some(Number.isFinite);
}

function compare(machine: Machine, operator: string, left: Value, right: Value): Outcome | undefined {
  const position = handleOf(left, 'index');
  const limit = constantIn(right);
  if (position && (limit === -1 || limit === 0)) {
    const isIn = isAmong(position.value, freeze(machine, position.list));
    if (operator.startsWith('>') || (operator.startsWith('!') && limit === -1)) return isIn;
    if (operator === '<' || limit === -1) return not(isIn);
  }
  switch (operator) {
    case '==':
    case '===':
      return equality(left, right, operator === '==');
    case '!=':
    case '!==':
      return not(equality(left, right, operator === '!='));
    case '<':
    case '<=':
      return less(left, right, operator === '<=');
    case '>':
    case '>=':
      return not(less(left, right, operator === '>'));
    case 'in':
      return left.taints.length > 0 ? isAmong(left, freeze(machine, right)) : fits(right);
    case 'instanceof':
      return EITHER_WAY;
    default:
      return undefined;
  }
}

function equality(left: Value, right: Value, isLoose: boolean): Outcome {
  const typed = handleOf(left, 'typeof') ?? handleOf(right, 'typeof');
  if (!typed) return equal(left, right, isLoose);
  const name = constantIn(right) ?? constantIn(left);
  if (KINDS.includes(name)) return isOfKind(typed.value, name as Kind);
  return typed.value.taints.some(({ form }) => form === 'parsed') ? fits(typed.value) : EITHER_WAY;
}
