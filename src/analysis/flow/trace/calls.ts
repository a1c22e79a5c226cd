import type { ESTree } from 'meriyah';
import { constantOf, keyOf, type Tree } from '../../../script/tree.ts';
import { asItem, becoming, CLEAN, failingAs, join, marked, testOf, union, type Value } from '../value.ts';
import { assign } from './assignments.ts';
import { builtin } from './builtins.ts';
import { cutBy, type Call } from './cuts.ts';
import { isCallable, type Callable } from './scope.ts';
import type { Tracer } from './tracer.ts';

const ITERATORS = new Set(['map', 'flatMap', 'forEach', 'filter', 'find', 'some', 'every', 'sort', 'reduce']);

export function invoke(tracer: Tracer, tree: Call['tree']): Value {
  const callee = tree.callee as Tree;
  const [first] = tree.arguments;
  const object = callee.type === 'MemberExpression' ? callee.object : undefined;
  const name = callee.type === 'MemberExpression' ? String(keyOf(callee)) : tracer.source(callee);
  if (name === '$' || name === '$items')
    return asItem(first ? tracer.inputs.itemOf(String(constantOf(first))) : tracer.item);
  if (isDeepCopy(name, first)) return tracer.visit(first.arguments[0]);
  const target = tracer.visit(object);
  if (object && ITERATORS.has(name)) return iterate(tracer, name, target, tree.arguments);

  const args = tree.arguments.map((arg) => tracer.visit(arg));
  const own = object ? undefined : functionAt(tracer, callee);
  if (own) return runFunction(tracer, own, args);
  if (name === 'parse' || name === 'parseJson') return parse(tracer, tree, args[0] ?? target);
  if (object && (name === 'push' || name === 'add')) return push(tracer, object, args.reduce(join, CLEAN));
  return runBuiltin(tracer, { tree, name, object, target, args });
}

/** `JSON.parse(JSON.stringify(x))` only copies `x`. */
function isDeepCopy(name: string, argument: Tree | undefined): argument is ESTree.CallExpression {
  if (name !== 'parse' || argument?.type !== 'CallExpression') return false;
  const callee = argument.callee as Tree;
  return callee.type === 'MemberExpression' && keyOf(callee) === 'stringify';
}

function functionAt({ scope }: Tracer, tree: Tree | undefined): Callable | undefined {
  if (tree?.type === 'Identifier') return scope.functions.get(tree.name);
  return tree && isCallable(tree) ? tree : undefined;
}

export function runFunction(tracer: Tracer, callable: Callable, args: readonly Value[]): Value {
  const { running, scope, result: outer } = tracer;
  if (running.has(callable)) return args.reduce(join, CLEAN);
  running.add(callable);
  const hidden = callable.params.map((param) => scope.variables.get(tracer.source(param)));
  callable.params.forEach((param, at) => scope.bind(param, args[at] ?? CLEAN));
  tracer.result = CLEAN;
  const body = tracer.visit(callable.body);
  const returned = join(tracer.result, body);
  tracer.result = outer;
  callable.params.forEach((param, at) => hidden[at] && scope.bind(param, hidden[at]));
  running.delete(callable);
  return returned;
}

function iterate(tracer: Tracer, name: string, list: Value, [callback, start]: readonly Tree[]): Value {
  const callable = functionAt(tracer, callback);
  if (!callable) return list;
  const result = runFunction(tracer, callable, name === 'reduce' ? [tracer.visit(start), list] : [list]);
  if (name === 'map' || name === 'flatMap' || name === 'reduce') return result;
  const tests = testOf(result);
  tracer.noteTest(tests);
  if (name === 'filter' && list.fields) tracer.enforce(tests);
  return name === 'some' || name === 'every' ? marked(tests, true) : join(list, marked(tests));
}

function parse(tracer: Tracer, tree: Tree, text: Value): Value {
  const mark = text.marks.find(({ kind }) => kind === 'cut');
  if (mark) tracer.fished ??= { tree, mark };
  tracer.parsed = union(tracer.parsed, text.marks);
  return marked(becoming('field', text.marks));
}

/** A list that a `catch` adds a text to is a list of problems, so after a failure it has a length. */
function push(tracer: Tracer, list: Tree, element: Value): Value {
  const isProblem = tracer.caught && !element.fields;
  return assign(tracer, list, isProblem ? failingAs(1, element) : element, true);
}

const REQUEST = /^(?:fetch$|httpRequest|request$)/;
const CHANGING_METHOD = /\b(?:POST|PUT|PATCH|DELETE)\b/i;

function runBuiltin(tracer: Tracer, call: Call): Value {
  const result = builtin(call.name)(call.target, call.args);
  if (REQUEST.test(call.name)) {
    if (CHANGING_METHOD.test(tracer.source(call.tree))) tracer.sent = union(tracer.sent, result.marks);
    return CLEAN;
  }
  if (result.marks.length === 0) return result;
  const piece = cutBy(tracer, call, result);
  if (!piece) tracer.noteTest(result.marks.filter(({ kind }) => kind === 'verdict'));
  return piece ?? result;
}
