import type { ESTree } from 'meriyah';
import type { Tree } from '../tree.ts';
import { joinCases } from '../values/cases.ts';
import { both, MISFIT } from '../values/evidence.ts';
import { union, UNTAINTED } from '../values/taint.ts';
import { boundsOf, EITHER_WAY, equal, type Outcome } from '../values/tests.ts';
import { constantIn, join, openObject, text, UNKNOWN, withCases, type Value } from '../values/value.ts';
import { choiceIn, test } from './conditions.ts';
import { closureOf, declare, initialise, returnValue } from './functions.ts';
import { freeze, thaw } from './heap.ts';
import { ANY_TURNS, repeat, someElement, turnsOver, type Turns } from './loops.ts';
import type { Machine } from './machine.ts';
import { asChoice, assign } from './members.ts';
import { Scope } from './scope.ts';

export function execute(machine: Machine, tree: Tree): void {
  switch (tree.type) {
    case 'BlockStatement':
      return inScope(machine, () => runAll(machine, tree.body));
    case 'VariableDeclaration':
      return declaration(machine, tree);
    case 'ReturnStatement':
      return returnValue(machine, machine.evaluate(tree.argument));
    case 'ThrowStatement':
      machine.evaluate(tree.argument);
      machine.isLive = false;
      return;
    case 'IfStatement':
      return ifStatement(machine, tree);
    case 'SwitchStatement':
      return inScope(machine, () => switchStatement(machine, tree));
    case 'TryStatement':
      return tryStatement(machine, tree);
    case 'ForOfStatement':
    case 'ForInStatement':
      return forEach(machine, tree);
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return inScope(machine, () => loopWhile(machine, tree));
    case 'BreakStatement':
    case 'ContinueStatement':
      return jump(machine, tree);
    case 'LabeledStatement':
      return void machine.evaluate(tree.body);
    case 'FunctionDeclaration':
    case 'EmptyStatement':
      return;
    default:
      return unfollowed(machine, tree);
  }
}

function inScope(machine: Machine, run: () => void): void {
  const outer = machine.scope;
  machine.scope = new Scope(outer);
  run();
  machine.scope = outer;
}

function runAll(machine: Machine, statements: readonly Tree[]): void {
  for (const statement of statements) hoist(machine, statement);
  // What follows a `return` changes nothing, and is still looked into for its ways out.
  for (const statement of statements) if (machine.isLive || !machine.inputs.turn) machine.evaluate(statement);
}

/** A name hides an outer one from the start of its block. */
function hoist(machine: Machine, statement: Tree): void {
  const { scope } = machine;
  if (statement.type === 'VariableDeclaration') {
    const { kind, declarations } = statement;
    for (const { id } of declarations)
      declare(machine, kind === 'var' ? scope.ofFunction : scope, id, kind === 'const');
  } else if (statement.type === 'FunctionDeclaration' || statement.type === 'ClassDeclaration') {
    declare(machine, scope, statement.id, true);
    if (statement.id)
      initialise(
        machine,
        statement.id,
        statement.type === 'ClassDeclaration' ? UNKNOWN : closureOf(machine, statement),
      );
  }
}

function declaration(machine: Machine, tree: ESTree.VariableDeclaration): void {
  for (const { id, init } of tree.declarations) {
    if (tree.kind === 'var') declare(machine, machine.scope.ofFunction, id, false);
    if (init) (tree.kind === 'var' ? assign : initialise)(machine, id, machine.evaluate(init));
  }
}

function ifStatement(machine: Machine, { test: condition, consequent, alternate }: ESTree.IfStatement): void {
  const outcome = test(machine, condition);
  // In `if (!allowed.includes(x)) x = 'other'`, an `x` that stays is one of the list.
  const kept = !alternate && condition.type === 'UnaryExpression' ? choiceIn(condition.argument) : undefined;
  let isReplaced = false;
  machine.branch(
    outcome,
    () => {
      machine.evaluate(consequent);
      isReplaced = machine.isLive;
    },
    () =>
      kept && isReplaced
        ? assign(machine, kept, asChoice(machine.evaluate(kept)))
        : void machine.evaluate(alternate),
  );
}

function switchStatement(machine: Machine, { discriminant, cases }: ESTree.SwitchStatement): void {
  const value = machine.evaluate(discriminant);
  machine.examine(value);
  for (const { consequent } of cases) for (const statement of consequent) hoist(machine, statement);
  const runFrom = (first: number): void => {
    for (let at = first; at >= 0 && at < cases.length && machine.isLive; at++)
      for (const statement of cases[at]!.consequent) if (machine.isLive) machine.evaluate(statement);
  };
  jumpingTo(machine, 'break', () => {
    cases.forEach(({ test: label }, at) => {
      if (label) machine.branch(equal(value, machine.evaluate(label)), () => endCase(machine, runFrom, at));
    });
    runFrom(cases.findIndex(({ test: label }) => !label));
  });
}

function endCase(machine: Machine, runFrom: (first: number) => void, at: number): void {
  runFrom(at);
  machine.jump(machine.frame.jumps.at(-1)!.target);
}

function jumpingTo(machine: Machine, kind: 'break' | 'continue', run: () => void): void {
  const { jumps } = machine.frame;
  const target = machine.target();
  jumps.push({ kind, target });
  run();
  jumps.pop();
  machine.arrive(target);
}

function jump(machine: Machine, { type, label }: ESTree.BreakStatement | ESTree.ContinueStatement): void {
  const kind = type === 'BreakStatement' ? 'break' : 'continue';
  const found = machine.frame.jumps.findLast((one) => one.kind === kind);
  // A jump to a label is taken as one that may not happen, which only adds ways.
  if (found && !label) machine.jump(found.target);
  else if (found) machine.branch(EITHER_WAY, () => machine.jump(found.target));
}

/** A `catch` can be reached from anywhere in its block, so it has the old values, with the taints of the new. */
function tryStatement(machine: Machine, { block, handler, finalizer }: ESTree.TryStatement): void {
  if (handler) {
    const { memory, evidence, atRisk, isLive } = machine;
    const target = machine.target();
    machine.tries++;
    machine.atRisk = UNTAINTED;
    machine.evaluate(block);
    machine.tries--;
    const risked = machine.atRisk;
    const writes = memory.writesSince(target.mark);
    machine.jump(target);
    memory.undo(target.mark);
    for (const [cell, value] of writes) memory.write(cell, halfWritten(cell.value, value));

    machine.isLive = isLive;
    machine.atRisk = union(atRisk, risked);
    const failed = risked
      .filter(({ source }) => source.origin === 'reply')
      .map(({ source }) => ({ source: source.root, flags: MISFIT }));
    machine.evidence = failed.reduce((all, one) => both(all, [one]), evidence);
    inScope(machine, () => {
      declare(machine, machine.scope, handler.param, false);
      if (handler.param) initialise(machine, handler.param, thaw(machine, ERROR));
      machine.evaluate(handler.body);
    });
    machine.arrive(target);
  } else machine.evaluate(block);
  if (finalizer) finallyBlock(machine, finalizer);
}

const ERROR = openObject(UNTAINTED, [['message', text()]]);

function halfWritten(before: Value, after: Value): Value {
  const objects = after.cases.filter(({ kind }) => kind === 'any' || kind === 'object' || kind === 'array');
  const mayBeObject = after.handles && before.cases.length === 0;
  return withCases(join(before, after), mayBeObject ? joinCases(before.cases, objects) : before.cases);
}

function finallyBlock(machine: Machine, block: Tree): void {
  const { isLive } = machine;
  machine.isLive = true;
  machine.evaluate(block);
  machine.isLive &&= isLive;
}

function forEach(machine: Machine, tree: ESTree.ForOfStatement | ESTree.ForInStatement): void {
  const list = machine.evaluate(tree.right);
  const isOverKeys = tree.type === 'ForInStatement';
  runLoop(machine, isOverKeys ? ANY_TURNS : turnsOver(machine, list), () =>
    inScope(machine, () => {
      const element = isOverKeys ? text(freeze(machine, list).taints) : someElement(machine, list);
      const { left } = tree;
      if (left.type === 'VariableDeclaration') hoist(machine, left);
      const pattern = left.type === 'VariableDeclaration' ? left.declarations[0]!.id : left;
      initialise(machine, pattern, element);
      machine.evaluate(tree.body);
    }),
  );
}

type TestedLoop = ESTree.ForStatement | ESTree.WhileStatement | ESTree.DoWhileStatement;

function loopWhile(machine: Machine, tree: TestedLoop): void {
  if (tree.type === 'ForStatement' && tree.init) runAll(machine, [tree.init]);
  const turns = turnsOf(machine, tree);
  const enters = (): Outcome => (tree.test ? test(machine, tree.test) : EITHER_WAY);
  runLoop(machine, turns, () => {
    if (tree.type !== 'DoWhileStatement') enters();
    jumpingTo(machine, 'continue', () => machine.evaluate(tree.body));
    machine.evaluate(
      tree.type === 'ForStatement' ? tree.update : tree.type === 'DoWhileStatement' ? tree.test : null,
    );
  });
}

/** `for (let i = 0; i < list.length; i++)` goes through a list, and `i < 3` has a known number of turns. */
function turnsOf(machine: Machine, tree: TestedLoop): Turns {
  const endless: Turns = { least: tree.type === 'DoWhileStatement' ? 1 : 0, most: Infinity, kind: 'repeat' };
  const { test: condition } = tree;
  if (condition?.type !== 'BinaryExpression' || condition.operator[0] !== '<') return endless;
  const { left, right } = condition;
  const start = constantIn(machine.evaluate(left));
  if (
    right.type === 'MemberExpression' &&
    right.property.type === 'Identifier' &&
    right.property.name === 'length'
  ) {
    const turns = turnsOver(machine, machine.evaluate(right.object));
    return { ...turns, least: start === 0 ? turns.least : 0 };
  }
  const update = tree.type === 'ForStatement' ? tree.update : undefined;
  const countsUp =
    update?.type === 'UpdateExpression' && update.operator === '++' && typeof start === 'number';
  if (!countsUp) return endless;
  const most = boundsOf(machine.evaluate(right))[1] - start + Number(condition.operator === '<=');
  return { least: 0, most: Math.max(1, Math.ceil(most)), kind: 'repeat' };
}

function runLoop(machine: Machine, turns: Turns, body: () => void): void {
  jumpingTo(machine, 'break', () => repeat(machine, turns, () => jumpingTo(machine, 'continue', body)));
}

/** A class, or syntax that is as rare. Its functions are still looked into, for what they reach. */
export function unfollowed(machine: Machine, tree: Tree): void {
  machine.isOpaque = true;
  if (tree.type === 'WithStatement') machine.isCutShort = true;
  if (tree.type !== 'ClassDeclaration' && tree.type !== 'ClassExpression') return;
  freeze(machine, machine.evaluate(tree.superClass));
  for (const part of tree.body.body) {
    if (part.type === 'StaticBlock') inScope(machine, () => runAll(machine, part.body));
    else if ('value' in part) freeze(machine, machine.evaluate(part.value));
  }
}
