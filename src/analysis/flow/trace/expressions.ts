import type { ESTree } from 'meriyah';
import { keyOf, type Tree } from '../../../script/tree.ts';
import {
  asItem,
  becoming,
  CLEAN,
  failingAs,
  fieldOf,
  join,
  marked,
  objectOf,
  OWN,
  testOf,
  union,
  type Value,
} from '../value.ts';
import { assign } from './assignments.ts';
import { numberOf, textOf, verdictOn } from './builtins.ts';
import { invoke } from './calls.ts';
import { execute, runTest } from './statements.ts';
import type { Tracer } from './tracer.ts';

export function evaluate(tracer: Tracer, tree: Tree): Value {
  switch (tree.type) {
    case 'Literal':
      return tracer.caught?.length ? failingAs(tree.value, OWN) : OWN;
    case 'Identifier':
      return tracer.scope.variables.get(tree.name) ?? givenByN8n(tracer, tree.name);
    case 'MemberExpression':
      return member(tracer, tree);
    case 'CallExpression':
    case 'NewExpression':
      return invoke(tracer, tree);
    case 'ObjectExpression':
      return objectLiteral(tracer, tree);
    case 'ArrayExpression':
      return tree.elements.reduce((list, one) => join(list, tracer.visit(one)), OWN);
    case 'TemplateLiteral':
      return textOf(tree.expressions.map((part) => tracer.visit(part)));
    case 'LogicalExpression':
      return join(tracer.visit(tree.left), tracer.visit(tree.right));
    case 'BinaryExpression':
      return binary(tracer, tree);
    case 'ConditionalExpression':
      return choice(tracer, tree);
    case 'AssignmentExpression':
      return assign(tracer, tree.left, tracer.visit(tree.right), tree.operator !== '=');
    case 'UnaryExpression':
      return unary(tracer, tree);
    case 'ChainExpression':
    case 'ExpressionStatement':
      return tracer.visit(tree.expression);
    case 'AwaitExpression':
    case 'SpreadElement':
      return tracer.visit(tree.argument);
    default:
      execute(tracer, tree);
      return CLEAN;
  }
}

function givenByN8n({ item }: Tracer, name: string): Value {
  if (name === '$json') return item;
  return name === '$input' || name === 'items' || name === 'item' ? asItem(item) : CLEAN;
}

function member(tracer: Tracer, tree: ESTree.MemberExpression): Value {
  const key = keyOf(tree);
  if (tree.object.type === 'Identifier' && tree.object.name === '$node')
    return asItem(tracer.inputs.itemOf(String(key)));
  const object = tracer.visit(tree.object);
  if (key === undefined) {
    // Looking a reply up in a table of the code's own tests it.
    return object.marks.length > 0
      ? object
      : join(object, marked(becoming('verdict', tracer.visit(tree.property).marks)));
  }
  if (key === 'length') return failingAs(object.failure, marked(testOf(object, 'verdict'), object.own));
  return typeof key === 'number' || (key === 'item' && object.fields?.has('json'))
    ? object
    : fieldOf(object, key);
}

function objectLiteral(tracer: Tracer, { properties }: ESTree.ObjectExpression): Value {
  const fields = new Map<string, Value>();
  let { marks } = CLEAN;
  for (const property of properties) {
    if (property.type === 'Property') fields.set(String(keyOf(property)), tracer.visit(property.value));
    else {
      const other = tracer.visit(property);
      marks = union(marks, other.marks);
      other.fields?.forEach((field, key) => fields.set(key, field));
    }
  }
  return objectOf(fields, marks);
}

function unary(tracer: Tracer, { operator, argument }: ESTree.UnaryExpression): Value {
  const value = tracer.visit(argument);
  const result = marked(testOf(value), true);
  return operator === '!' && value.failure !== undefined ? failingAs(!value.failure, result) : result;
}

const COMPARISONS = new Set(['==', '===', '!=', '!==', '<', '<=', '>', '>=', 'in']);
const NOTHING = /^(?:null|undefined|''|"")$/;

function binary(tracer: Tracer, tree: ESTree.BinaryExpression): Value {
  const left = tracer.visit(tree.left);
  const sides = [left, tracer.visit(tree.right)];
  if (!COMPARISONS.has(tree.operator)) return tree.operator === '+' ? textOf(sides) : numberOf(sides);
  const subject = presenceSubject(tracer, tree, left);
  const verdict = subject ? marked(testOf(subject), true) : verdictOn(sides);
  tracer.noteTest(testOf(verdict));
  return failingAs(comparedOnFailure(left, tree), verdict);
}

/** The value of which a comparison only asks whether it is there, as `x !== ''` and `x.length > 0` do. */
function presenceSubject(
  tracer: Tracer,
  { left, right }: ESTree.BinaryExpression,
  value: Value,
): Value | undefined {
  const other = tracer.source(right);
  if (NOTHING.test(other)) return value;
  const isLength = other === '0' && left.type === 'MemberExpression' && keyOf(left) === 'length';
  return isLength ? tracer.visit(left.object) : undefined;
}

/** What a comparison such as `problems.length === 0` gives for a reply that failed its check. */
function comparedOnFailure(
  { failure }: Value,
  { operator, right }: ESTree.BinaryExpression,
): boolean | undefined {
  if (failure === undefined || right.type !== 'Literal') return undefined;
  if (operator.startsWith('=')) return failure === right.value;
  const isDifference = operator.startsWith('!') || (operator === '>' && right.value === 0);
  return isDifference ? failure !== right.value : undefined;
}

function choice(tracer: Tracer, { test, consequent, alternate }: ESTree.ConditionalExpression): Value {
  const tested = runTest(tracer, test);
  // `allowed.includes(x) ? x : 'other'` can only give one of the code's own values.
  const isFromList =
    tested.length > 0 && tracer.source(test).endsWith(`.includes(${tracer.source(consequent)})`);
  const chosen = join(isFromList ? OWN : tracer.visit(consequent), tracer.visit(alternate));
  return chosen === OWN ? marked(tested, true) : chosen;
}
