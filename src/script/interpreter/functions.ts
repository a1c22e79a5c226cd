import type { ESTree } from 'meriyah';
import type { Tree } from '../tree.ts';
import { given, join, joinAll, NOTHING, UNDEFINED, unknown, UNKNOWN, type Value } from '../values/value.ts';
import { handlesOf, standingFor, type Callable, type Closure } from './handles.ts';
import { makeList, taintsOfAll } from './heap.ts';
import type { Frame, Machine } from './machine.ts';
import { assign } from './members.ts';
import { Scope } from './scope.ts';

export function closureOf(machine: Machine, tree: Callable): Value {
  const closure: Closure = { is: 'function', tree, scope: machine.scope };
  if (!machine.uncalled.has(tree)) machine.uncalled.set(tree, closure);
  machine.isOpaque ||= !!tree.generator;
  return standingFor(closure);
}

/** Declares the names in a pattern, without a value yet. */
export function declare(machine: Machine, scope: Scope, pattern: Tree | null, isConstant: boolean): void {
  switch (pattern?.type) {
    case 'Identifier':
      if (!scope.own(pattern.name))
        scope.declare(pattern.name, { cell: machine.cell(UNDEFINED), isConstant });
      return;
    case 'AssignmentPattern':
      return declare(machine, scope, pattern.left, isConstant);
    case 'RestElement':
      return declare(machine, scope, pattern.argument, isConstant);
    case 'ArrayPattern':
      for (const one of pattern.elements) declare(machine, scope, one, isConstant);
      return;
    case 'ObjectPattern':
      for (const one of pattern.properties)
        declare(machine, scope, one.type === 'Property' ? one.value : one, isConstant);
      return;
    default:
  }
}

/** Gives a name its first value. That needs no log, since the name does not exist on any other way. */
export function initialise(machine: Machine, pattern: Tree, value: Value): void {
  const cell = pattern.type === 'Identifier' && machine.scope.own(pattern.name)?.cell;
  if (cell) cell.value = value;
  else assign(machine, pattern, value);
}

export function callClosure(
  machine: Machine,
  { tree, scope }: Closure,
  args: readonly Value[],
  onReturn?: Frame['onReturn'],
): Value {
  if (machine.running.has(tree)) return recursion(machine, tree, args);
  const { scope: outerScope, frame: outerFrame, isLive } = machine;
  const frame: Frame = { target: machine.target(), result: NOTHING, onReturn, jumps: [] };
  machine.uncalled.set(tree, undefined);
  machine.running.add(tree);
  machine.scope = new Scope(scope, true);
  machine.frame = frame;
  bindArguments(machine, tree, args);

  const { length } = machine.reaches;
  const value = machine.evaluate(tree.body);
  returnValue(machine, tree.body?.type === 'BlockStatement' ? UNDEFINED : value);
  if (machine.recursive.delete(tree)) repeatReaches(machine, length);

  machine.arrive(frame.target);
  machine.isLive &&= isLive;
  machine.running.delete(tree);
  machine.scope = outerScope;
  machine.frame = outerFrame;
  return frame.result;
}

function bindArguments(machine: Machine, { type, params }: Callable, args: readonly Value[]): void {
  if (type !== 'ArrowFunctionExpression' && args.length > params.length)
    machine.scope.declare('arguments', {
      cell: machine.cell(makeList(machine, joinAll(args))),
      isConstant: true,
    });
  for (let at = 0; at < params.length; at++) {
    const param: ESTree.Parameter = params[at]!;
    declare(machine, machine.scope, param, false);
    initialise(
      machine,
      param,
      param.type === 'RestElement' ? makeList(machine, joinAll(args.slice(at))) : (args[at] ?? UNDEFINED),
    );
  }
}

export function returnValue(machine: Machine, value: Value): void {
  const { frame, isLive, evidence } = machine;
  if (!isLive) return;
  if (frame.onReturn) frame.onReturn(value);
  else frame.result = join(frame.result, given(value, evidence));
  machine.jump(frame.target);
}

function recursion(machine: Machine, tree: Callable, args: readonly Value[]): Value {
  machine.recursive.add(tree);
  return unknown(taintsOfAll(machine, args));
}

/** What a function that calls itself reaches, it can reach any number of times. */
function repeatReaches({ reaches }: Machine, from: number): void {
  for (let at = from; at < reaches.length; at++)
    reaches[at] = { ...reaches[at]!, times: Infinity, isRepeated: true };
}

/** Calls whichever of the script's own functions a value is. Undefined if it is none. */
export function callValue(
  machine: Machine,
  callee: Value | undefined,
  args: readonly Value[],
): Value | undefined {
  let result: Value | undefined;
  for (const handle of callee ? handlesOf(callee) : []) {
    if (handle.is === 'function') result = join(result ?? NOTHING, callClosure(machine, handle, args));
  }
  return result;
}

/** Looks into the functions that nothing was seen to call, since something that we cannot follow may. */
export function callTheRest(machine: Machine): void {
  machine.ruledOut++;
  for (const closure of machine.uncalled.values()) {
    machine.isLive = true;
    if (closure)
      callClosure(
        machine,
        closure,
        closure.tree.params.map(() => UNKNOWN),
      );
  }
}
