// Variables and fields: reading them, and assigning to them.
import type { ESTree } from 'meriyah';
import type { Span } from '../../export/location.ts';
import { FORBIDDEN_NAMES } from '../forbidden-names.ts';
import { isProvided } from '../provided-names.ts';
import { spanOf, type Tree } from '../tree.ts';
import { isNullish } from '../values/cases.ts';
import { afterStep } from '../values/taint.ts';
import { isAmong, present } from '../values/tests.ts';
import {
  canBe,
  constant,
  constantIn,
  fieldOf,
  given,
  isOnly,
  join,
  NOTHING,
  UNDEFINED,
  unknown,
  UNKNOWN,
  withCases,
  type Value,
} from '../values/value.ts';
import { handleOf, handlesOf, standingFor, type Global } from './handles.ts';
import {
  elementOf,
  freeze,
  load,
  makeList,
  noteMissing,
  readAnySlot,
  readSlot,
  thaw,
  writeField,
} from './heap.ts';
import { GLOBAL_OBJECTS, noteWayOut, wayOutByMember, wayOutByMethod, wayOutByName } from './host.ts';
import type { Machine } from './machine.ts';
import { memberOfNode, n8nValue, namedNode } from './n8n-names.ts';

export function variable(machine: Machine, tree: ESTree.Identifier): Value {
  const found = machine.scope.find(tree.name);
  if (found) return found.isConstant ? found.cell.value : load(machine, found.cell);
  const value = globalValue(machine, tree.name, spanOf(tree));
  if (handleOf(value, 'global') && machine.isLive && machine.tries === 0 && !isProvided(tree.name))
    machine.undeclared.push({ name: tree.name, ...spanOf(tree) });
  return value;
}

function globalValue(machine: Machine, name: string, span: Span): Value {
  const value = n8nValue(machine, name, span);
  if (value) return value;
  noteWayOut(machine, wayOutByName(name), span);
  return standingFor({ is: 'global', name, span });
}

/** The key of `a.key`, `a[key]` or `{ key: value }`, as a value. */
export function keyValue(machine: Machine, key: Tree, isComputed: boolean | undefined): Value {
  return !isComputed && key.type === 'Identifier' ? constant(key.name) : machine.evaluate(key);
}

export function keyName(machine: Machine, key: Tree, isComputed: boolean | undefined): string | undefined {
  return !isComputed && key.type === 'Identifier' ? key.name : constantIn(machine.evaluate(key))?.toString();
}

export function member(machine: Machine, tree: ESTree.MemberExpression): Value {
  const object = machine.evaluate(tree.object);
  if (tree.optional) machine.expect(object);
  const { property, computed } = tree;
  const key = !computed && property.type === 'Identifier' ? property.name : machine.evaluate(property);
  return readField(machine, object, key, tree, property);
}

/** Reads a field by its name, or by a value that gives the name. `tree` is the whole read, and `keyTree` its key. */
export function readField(
  machine: Machine,
  object: Value,
  key: string | Value,
  tree: Tree,
  keyTree = tree,
): Value {
  const name = typeof key === 'string' ? key : constantIn(key)?.toString();
  if (name !== undefined && machine.script.language === 'expression' && FORBIDDEN_NAMES.has(name))
    machine.forbidden.push({ name, ...spanOf(keyTree) });
  if (name === 'constructor') return standingFor({ is: 'global', name, span: spanOf(tree) });
  const handles = handlesOf(object);
  const isPlain = object.isOpen || handles.length === 0 || (name === 'length' && canBe(object, 'string'));
  let value = isPlain ? plainField(machine, object, name) : NOTHING;
  for (const handle of handles) {
    let field: Value;
    if (handle.is === 'object')
      field = name === undefined ? readAnySlot(machine, handle) : readSlot(machine, handle, name, tree);
    else if (handle.is === 'node' && name === 'json' && !handle.hasFields)
      field = noteMissing(
        machine,
        memberOfNode(machine, handle, name),
        handle.reference,
        [name],
        tree,
        'item',
      );
    else if (handle.is === 'node') field = memberOfNode(machine, handle, name);
    else if (handle.is === 'global') field = memberOfGlobal(machine, handle, name, tree, keyTree);
    else field = handle.is === 'missing' ? object : unknown(object.taints);
    value = join(value, field);
  }
  // Where the object can be one of several, the script may be ready for each.
  if (handles.length > 1 && !isOnly(value, 'undefined')) machine.expect(value);
  return name === undefined && typeof key !== 'string' ? lookedUp(value, key, object) : value;
}

function plainField(machine: Machine, object: Value, name: string | undefined): Value {
  return name === undefined ? unknown(object.allTaints) : thaw(machine, fieldOf(object, name));
}

/** Looking a reply up in a table of the code's own tests it: only a known key finds something. */
function lookedUp(value: Value, key: Value, table: Value): Value {
  if (key.taints.length === 0 || table.taints.length > 0) return value;
  const { yes, no } = isAmong(key, UNDEFINED);
  const found = withCases(
    value,
    value.cases.filter(({ kind }) => !isNullish(kind)),
  );
  return join(given(found, yes!), given(UNDEFINED, no!));
}

function memberOfGlobal(
  machine: Machine,
  { name, span }: Global,
  key: string | undefined,
  tree: Tree,
  keyTree: Tree,
): Value {
  if (name === '$node')
    return standingFor({
      ...namedNode(machine, key === undefined ? UNKNOWN : constant(key), spanOf(keyTree)),
      hasFields: true,
    });
  if (name === '$parameter' && key !== undefined) machine.parameters.push({ name: key, ...spanOf(tree) });
  noteWayOut(machine, wayOutByMember(name, key), key && wayOutByMethod(key) ? spanOf(tree) : span);
  if (key === undefined) return UNKNOWN;
  if (GLOBAL_OBJECTS.has(name)) return globalValue(machine, key, spanOf(tree));
  return standingFor({ is: 'global', name: `${name}.${key}`, span: name === 'this' ? spanOf(tree) : span });
}

/** Gives a value to a name, a field or a pattern of them. */
export function assign(machine: Machine, target: Tree | null, value: Value): void {
  switch (target?.type) {
    case 'Identifier':
      return assignVariable(machine, target.name, value);
    case 'MemberExpression': {
      const object = machine.evaluate(target.object);
      const name = keyName(machine, target.property, target.computed);
      machine.written.add(name);
      return writeField(machine, object, name, value);
    }
    case 'AssignmentPattern':
      machine.expect(value);
      return assign(machine, target.left, withDefault(machine, value, target.right));
    case 'ArrayPattern':
      for (const one of target.elements) {
        const element = join(elementOf(machine, value), UNDEFINED);
        assign(machine, one, one?.type === 'RestElement' ? makeList(machine, element) : element);
      }
      return;
    case 'ObjectPattern':
      for (const one of target.properties) {
        if (one.type !== 'Property') assign(machine, one, thaw(machine, freeze(machine, value)));
        else
          assign(
            machine,
            one.value,
            readField(machine, value, keyValue(machine, one.key, one.computed), one, one.key),
          );
      }
      return;
    case 'RestElement':
      return assign(machine, target.argument, value);
    default:
  }
}

function withDefault(machine: Machine, value: Value, fallback: Tree | undefined): Value {
  const defined = withCases(
    value,
    value.cases.filter(({ kind }) => kind !== 'undefined'),
  );
  const other = machine.evaluate(fallback);
  return present(value).no ? join(defined, other) : defined;
}

function assignVariable(machine: Machine, name: string, value: Value): void {
  const found = machine.scope.find(name);
  if (found) return machine.memory.write(found.cell, given(value, machine.evidence));
  // Code is not in strict mode, so an assignment declares a global.
  machine.written.add(name);
  let outermost = machine.scope;
  while (outermost.parent) outermost = outermost.parent;
  outermost.declare(name, { cell: machine.cell(value, 0), isConstant: false });
}

/** The value once a test has shown it to be one of a fixed set. */
export function asChoice(value: Value): Value {
  if (value.taints.length === 0) return value;
  return unknown(afterStep(value.taints, { form: 'figure' }));
}
