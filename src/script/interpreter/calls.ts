import type { ESTree } from 'meriyah';
import { words } from '../../common/words.ts';
import type { Span } from '../../export/location.ts';
import { spanOf, type Tree } from '../tree.ts';
import { union } from '../values/taint.ts';
import { constantIn, fieldOf, join, NOTHING, unknown, UNKNOWN, type Value } from '../values/value.ts';
import { BUILT_IN_FUNCTIONS, BUILT_IN_OBJECTS } from './built-ins.ts';
import { callValue } from './functions.ts';
import { handleOf, handlesOf, standingFor, type Global } from './handles.ts';
import { elementOf, freeze, readSlot, taintsOf, taintsOfAll, thaw, writeField } from './heap.ts';
import { BUILDS_CODE, isRequester, moduleWayOut, noteWayOut, REQUEST, wayOutByMethod } from './host.ts';
import { LIST_METHODS } from './list-methods.ts';
import { ANY_TURNS, repeat } from './loops.ts';
import type { Machine } from './machine.ts';
import { keyName, readField } from './members.ts';
import type { Call } from './method.ts';
import { methodOfNode, N8N_FUNCTIONS } from './n8n-names.ts';
import { TEXT_METHODS } from './text-methods.ts';

type CallTree = ESTree.CallExpression | ESTree.NewExpression;

export function call(machine: Machine, tree: CallTree): Value {
  const callee = tree.callee as Tree;
  const isMethod = callee.type === 'MemberExpression';
  const target = machine.evaluate(isMethod ? callee.object : callee);
  const name = isMethod ? keyName(machine, callee.property, callee.computed) : undefined;
  if (isMethod && callee.optional) machine.expect(target);
  const args = tree.arguments.map((argument) => machine.evaluate(argument));
  const made: Call = { machine, tree, target, name: name ?? '', args };
  const isOfGlobal = isMethod && handleOf(target, 'global');
  if (!isMethod || isOfGlobal)
    return callFunction(
      made,
      isOfGlobal ? readField(machine, target, name ?? UNKNOWN, callee, callee.property) : target,
    );
  if (name === undefined) return callFunction(made, readField(machine, target, UNKNOWN, callee));
  if (args.length > 0) noteMethod(made, callee);
  return callMethod(made);
}

function callFunction(made: Call, callee: Value): Value {
  const global = handleOf(callee, 'global');
  const own = callValue(made.machine, callee, made.args);
  if (own && !global) return own;
  return join(own ?? NOTHING, global ? callGlobal(made, global) : callUnknown(made, true));
}

const RUNS_TEXT = new Map<string, 'code' | 'shell'>([
  ['Function', 'code'],
  ['eval', 'code'],
  ['child_process.exec', 'shell'],
  ['child_process.execSync', 'shell'],
]);

function callGlobal(made: Call, { name, span }: Global): Value {
  const { machine, tree, args } = made;
  const ofN8n = N8N_FUNCTIONS.get(name);
  if (ofN8n) return ofN8n(machine, args, [...tree.arguments, tree].map(spanOf));
  const builtIn = BUILT_IN_FUNCTIONS.get(name);
  if (builtIn) return builtIn(made);
  if (isRequester(name)) return request(made);
  if (name === 'require' || name === 'module.require')
    return loaded(machine, args[0] && constantIn(args[0]), span);
  const runs = RUNS_TEXT.get(name);
  if (runs)
    machine.reach(
      runs,
      BUILDS_CODE,
      span,
      args.slice(0, runs === 'shell' ? 1 : undefined).map((value) => freeze(machine, value)),
    );
  else if (args.length > 0) noteWayOut(machine, wayOutByMethod(name.slice(name.lastIndexOf('.') + 1)), span);
  machine.remembers ||= name.endsWith('getWorkflowStaticData');
  machine.varies ||=
    /^(?:Date(?:Time)?\.now|Math\.random|crypto\.random\w+)$/.test(name) ||
    (name === 'Date' && args.length === 0);
  return callUnknown(made, !BUILT_IN_OBJECTS.has(name.split('.')[0]!));
}

function loaded(machine: Machine, module: unknown, span: Span): Value {
  noteWayOut(machine, moduleWayOut(module), span);
  return standingFor({
    is: 'global',
    name: typeof module === 'string' ? module.replace(/^node:/, '') : 'module',
    span,
  });
}

function request({ machine, tree, name, args }: Call): Value {
  const given = args.map((value) => freeze(machine, value));
  const written = given
    .map((value) => constantIn(fieldOf(value, 'method')))
    .find((one) => typeof one === 'string');
  const method = written ?? (/^(?:post|put|patch|delete)$/.test(name) ? name : undefined);
  machine.reach('request', REQUEST, spanOf(tree), given, method?.toUpperCase());
  return thaw(machine, UNKNOWN);
}

/** The methods of LangChain's models and chains that put a question. */
const ASKS = words('invoke call predict predictMessages generate stream batch run');

function noteMethod({ machine, tree, name }: Call, callee: Tree): void {
  noteWayOut(machine, wayOutByMethod(name), spanOf(callee));
  if (machine.hasModel && ASKS.has(name)) machine.reach('model', 'asks a model', spanOf(tree));
}

function callMethod(made: Call): Value {
  const { machine, target, name, args } = made;
  let result: Value | undefined;
  for (const handle of handlesOf(target)) {
    if (handle.is === 'node') result = join(result ?? NOTHING, methodOfNode(machine, handle, name));
    else if (handle.is === 'function') return callValue(machine, target, argumentsOfApply(made)) ?? UNKNOWN;
    else if (handle.is === 'object' && handle.slots?.has(name)) {
      const own = callValue(machine, readSlot(machine, handle, name), args);
      if (own) result = join(result ?? NOTHING, own);
    }
  }
  return result ?? (LIST_METHODS.get(name) ?? TEXT_METHODS.get(name))?.(made) ?? callUnknown(made, true);
}

/** The arguments of `f.call(that, a)` and `f.apply(that, [a])`. */
function argumentsOfApply({ machine, name, args }: Call): readonly Value[] {
  if (name !== 'apply' || !args[1]) return args.slice(1);
  const element = elementOf(machine, args[1]);
  return [element, element, element];
}

/** What we do not know gives something made of all that went in, and can keep that in its object or first argument. */
function callUnknown({ machine, target, args }: Call, mayChange: boolean): Value {
  const plain = args.filter((value) => !handleOf(value, 'function'));
  let taints = union(
    handleOf(target, 'global') ? target.taints : taintsOf(machine, target),
    taintsOfAll(machine, plain),
  );
  for (const callback of plain.length < args.length ? args : []) {
    if (!handleOf(callback, 'function')) continue;
    repeat(machine, ANY_TURNS, () => {
      const argument = thaw(machine, unknown(taints));
      taints = union(
        taints,
        taintsOf(machine, callValue(machine, callback, [argument, argument, argument])!),
      );
    });
  }
  const [holder, ...kept] = handleOf(target, 'object') ? [target, ...plain] : plain;
  if (
    mayChange &&
    kept.length > 0 &&
    handleOf(holder!, 'object') &&
    (holder !== target || !handleOf(target, 'object')!.reference)
  )
    writeField(machine, holder!, undefined, unknown(taintsOfAll(machine, kept)));
  return thaw(machine, unknown(taints));
}
