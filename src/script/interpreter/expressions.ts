import type { ESTree } from 'meriyah';
import { spanOf, type Tree } from '../tree.ts';
import { joinCases, rangeCase, type Cases } from '../values/cases.ts';
import { both } from '../values/evidence.ts';
import { EMPTY_OBJECT, spread } from '../values/objects.ts';
import { afterStep, placedAfter, union, UNTAINTED } from '../values/taint.ts';
import { asBoolean, not, rangeOf, truthy } from '../values/tests.ts';
import {
  BOOLEAN,
  constant,
  constantIn,
  fieldOf,
  isOnly,
  join,
  NOTHING,
  number,
  text,
  UNDEFINED,
  unknown,
  UNKNOWN,
  valueOf,
  type Value,
} from '../values/value.ts';
import { call } from './calls.ts';
import { comparison, conditional, logical } from './conditions.ts';
import { closureOf } from './functions.ts';
import { standingFor, withHandle } from './handles.ts';
import {
  elementOf,
  freeze,
  lengthOf,
  make,
  makeList,
  noteWholeRead,
  taintsOf,
  taintsOfAll,
  writeField,
} from './heap.ts';
import { moduleWayOut, noteWayOut } from './host.ts';
import type { Machine } from './machine.ts';
import { assign, keyName, member, variable } from './members.ts';
import { execute, unfollowed } from './statements.ts';

export function evaluate(machine: Machine, tree: Tree): Value {
  switch (tree.type) {
    case 'Identifier':
      return variable(machine, tree);
    case 'Literal':
      return literal(tree);
    case 'MemberExpression':
      return member(machine, tree);
    case 'CallExpression':
    case 'NewExpression':
      return call(machine, tree);
    case 'ExpressionStatement':
    case 'ChainExpression':
      return machine.evaluate(tree.expression);
    case 'LogicalExpression':
      return logical(machine, tree.operator, machine.evaluate(tree.left), () => machine.evaluate(tree.right));
    case 'BinaryExpression':
      return binary(machine, tree.operator, machine.evaluate(tree.left), machine.evaluate(tree.right));
    case 'ObjectExpression':
      return objectLiteral(machine, tree);
    case 'ArrayExpression':
      return listLiteral(machine, tree);
    case 'TemplateLiteral':
      return template(machine, tree);
    case 'ConditionalExpression':
      return conditional(machine, tree);
    case 'AssignmentExpression':
      return assignment(machine, tree);
    case 'UpdateExpression':
      return update(machine, tree);
    case 'UnaryExpression':
      return unary(machine, tree);
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return closureOf(machine, tree);
    case 'AwaitExpression':
    case 'YieldExpression':
      return machine.evaluate(tree.argument);
    case 'SpreadElement':
      return elementOf(machine, machine.evaluate(tree.argument));
    case 'SequenceExpression':
      return tree.expressions.map((one) => machine.evaluate(one)).at(-1)!;
    case 'TaggedTemplateExpression':
      return unknown(taintsOfAll(machine, [machine.evaluate(tree.tag), template(machine, tree.quasi)]));
    case 'ThisExpression':
      return standingFor({ is: 'global', name: 'this', span: spanOf(tree) });
    case 'ImportExpression':
      noteWayOut(machine, moduleWayOut(constantIn(machine.evaluate(tree.source))), spanOf(tree));
      return UNKNOWN;
    case 'ClassExpression':
      unfollowed(machine, tree);
      return UNKNOWN;
    default:
      execute(machine, tree);
      return UNKNOWN;
  }
}

function literal(tree: ESTree.Literal): Value {
  if ('regex' in tree)
    return standingFor({ is: 'pattern', source: tree.regex.pattern, flags: tree.regex.flags });
  return 'bigint' in tree ? number() : constant(tree.value);
}

function template(machine: Machine, { quasis, expressions }: ESTree.TemplateLiteral): Value {
  let known: string | undefined = quasis[0]!.value.cooked ?? '';
  let taints = UNTAINTED;
  for (let at = 0; at < expressions.length; at++) {
    const part = machine.evaluate(expressions[at]);
    taints = union(taints, placedAfter(known, taintsOf(machine, part)));
    const middle: unknown =
      known === undefined || known.length > LONGEST_CONSTANT ? undefined : constantIn(part);
    known = middle === undefined ? undefined : `${known}${middle as string}${quasis[at + 1]!.value.cooked}`;
  }
  return known === undefined || taints.length > 0 ? text(taints) : constant(known);
}

const LONGEST_CONSTANT = 2000;

function concatenated(machine: Machine, left: Value, right: Value): Value {
  const [start, end] = [constantIn(left), constantIn(right)];
  if (start !== undefined && end !== undefined && String(start).length < LONGEST_CONSTANT)
    return constant(`${start}${end}`);
  return text(union(taintsOf(machine, left), placedAfter(start?.toString(), taintsOf(machine, right))));
}

function binary(machine: Machine, operator: string, left: Value, right: Value): Value {
  const result = comparison(machine, operator, left, right);
  if (result) return result;
  if (operator === '+' && (isOnly(left, 'string') || isOnly(right, 'string')))
    return concatenated(machine, left, right);
  const taints = union(taintsOf(machine, left), taintsOf(machine, right));
  const isSum = isOnly(left, 'number') && isOnly(right, 'number');
  if (operator === '+' && !isSum) return unknown(taints);
  const figures = afterStep(taints, { form: 'figure' });
  return operator === '+' || operator === '-'
    ? valueOf(sum(left.cases, right.cases, operator === '-'), figures)
    : number(figures);
}

function sum(left: Cases, right: Cases, subtracts: boolean): Cases {
  let cases: Cases = [];
  for (const a of left) {
    for (const b of right) {
      const [[min, max], [low, high]] = [rangeOf(a), rangeOf(b)];
      const evidence = both(a.evidence, b.evidence);
      cases = joinCases(cases, [
        subtracts ? rangeCase(min - high, max - low, evidence) : rangeCase(min + low, max + high, evidence),
      ]);
    }
  }
  return cases;
}

function unary(machine: Machine, { operator, argument }: ESTree.UnaryExpression): Value {
  // Asking whether a global exists does not use it.
  if (operator === 'typeof' && argument.type === 'Identifier' && !machine.scope.find(argument.name)) {
    machine.written.add(argument.name);
    return text();
  }
  const value = machine.evaluate(argument);
  switch (operator) {
    case '!':
      machine.examine(value);
      return asBoolean(not(truthy(value)));
    case 'typeof':
      machine.expect(value);
      return withHandle(text(), { is: 'typeof', value });
    case 'delete':
      machine.expect(value);
      if (argument.type === 'MemberExpression') assign(machine, argument, UNDEFINED);
      return BOOLEAN;
    case 'void':
      return UNDEFINED;
    default:
      return binary(
        machine,
        operator === '~' ? '*' : '-',
        operator === '+' ? value : constant(0),
        operator === '+' ? constant(0) : value,
      );
  }
}

function assignment(machine: Machine, { operator, left, right }: ESTree.AssignmentExpression): Value {
  const combines = operator.slice(0, -1);
  const evaluateRight = (): Value => machine.evaluate(right);
  let value: Value;
  if (!combines) value = evaluateRight();
  else if (['&&', '||', '??'].includes(combines))
    value = logical(machine, combines, machine.evaluate(left), evaluateRight);
  else value = binary(machine, combines, machine.evaluate(left), evaluateRight());
  assign(machine, left, value);
  return value;
}

function update(machine: Machine, { operator, argument, prefix }: ESTree.UpdateExpression): Value {
  const before = machine.evaluate(argument);
  const after = binary(machine, '-', before, constant(operator === '++' ? -1 : 1));
  assign(machine, argument, after);
  return prefix ? after : before;
}

function listLiteral(machine: Machine, { elements }: ESTree.ArrayExpression): Value {
  let element = NOTHING;
  let length = constant(elements.filter((one) => one?.type !== 'SpreadElement').length);
  for (const one of elements) {
    if (one?.type !== 'SpreadElement') element = join(element, machine.evaluate(one));
    else {
      const list = machine.evaluate(one.argument);
      element = join(element, elementOf(machine, list));
      length = valueOf(sum(length.cases, lengthOf(machine, list).cases, false));
    }
  }
  return makeList(machine, element, length);
}

function objectLiteral(machine: Machine, { properties }: ESTree.ObjectExpression): Value {
  let base = EMPTY_OBJECT;
  const fields = new Map<string, Value>();
  let unnamed = NOTHING;
  for (const property of properties) {
    if (property.type === 'Property') {
      const key = keyName(machine, property.key, property.computed);
      const value = machine.evaluate(property.value);
      machine.isOpaque ||= property.kind !== 'init';
      if (key === undefined) unnamed = join(unnamed, value);
      else fields.set(key, value);
    } else if (property.type === 'SpreadElement') {
      const value = machine.evaluate(property.argument);
      if (machine.script.language === 'expression') noteWholeRead(machine, value);
      machine.expect(value);
      const other = freeze(machine, value);
      base = spread(base, other);
      for (const [key, field] of fields) fields.set(key, afterSpread(field, other, key));
    }
  }
  const made = make(machine, base, fields);
  if (unnamed.cases.length > 0) writeField(machine, made, undefined, unnamed);
  return made;
}

/** A field that is written before a spread, which may replace it. */
function afterSpread(field: Value, other: Value, key: string): Value {
  const later = fieldOf(other, key);
  return isOnly(later, 'undefined') ? field : join(field, later.fields ? unknown(later.allTaints) : later);
}
