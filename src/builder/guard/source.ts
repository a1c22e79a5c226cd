// Code that `build` did not instrument, such as a template in a test runner, is read instead.
import type { Variable } from 'eslint-scope';
import type { ESTree } from 'meriyah';
import { isObject, own } from '../../common/json.ts';
import { keyOf } from '../../script/tree.ts';
import { OF_ENTRIES, OF_RESULTS, questionOfArgument } from './built-ins.ts';
import { variableOf } from './closure.ts';
import { deferredOf, isOwn, refuse, resultOf, type Deferred, type Question } from './deferred.ts';
import { kindOf } from './function-text.ts';
import { isFunction, parseFunction, type FunctionTree, type ParsedFunction } from './parse-function.ts';
import type { Asked } from './questions.ts';

/** Stands for the `$` of `(item, $)`, whose calls give items. */
const EARLIER: Deferred = { name: '$', settled: ['presence', 'truth', 'list', 'value'] };
export const ITEM: Deferred = { name: 'the item', settled: EARLIER.settled };
/** Its shape may well show that it is no list. */
const FIELD: Deferred = { name: 'a field', settled: ['list'] };

function holding(members: Deferred['members'] = {}): Deferred | undefined {
  return Object.values(members).some(Boolean)
    ? { name: 'an object', settled: EARLIER.settled, members }
    : undefined;
}

/** Describes an argument, and what a plain object holds directly. */
export function describeValue(value: unknown): Deferred | undefined {
  if (deferredOf(value) || !isObject(value)) return deferredOf(value);
  const properties = Object.entries(Object.getOwnPropertyDescriptors(value));
  return holding(Object.fromEntries(properties.map(([key, property]) => [key, deferredOf(property.value)])));
}

let isReading = true;

/** Saves the reading, for a workflow whose nodes are all this package's own. */
export function withoutReading<Result>(build: () => Result): Result {
  isReading = false;
  try {
    return build();
  } finally {
    isReading = true;
  }
}

export function checkReader(reader: object): void {
  if (isReading) checkSource(reader, [ITEM, EARLIER]);
}

type Arguments = readonly (Deferred | undefined)[];
type Tree = ESTree.Node | null | undefined;

/** Refuses a function that looks at one of these arguments or at a field of one, or hands it to a helper that does. */
export function checkSource(callee: object, values: Arguments, callers: readonly object[] = []): void {
  const parsed = callers.includes(callee) || isOwn(callee) ? undefined : parseFunction(callee);
  if (parsed) new Reading(callee, parsed, new Map([[parsed.root, values]]), [...callers, callee]).check();
}

/** One function's text, with what is known of its arguments and of those of the functions inside it. */
class Reading {
  readonly #callee: object;
  readonly #parsed: ParsedFunction;
  readonly #arguments: ReadonlyMap<ESTree.Node, Arguments>;
  readonly #callers: readonly object[];
  readonly #open = new Set<Variable>();

  constructor(
    callee: object,
    parsed: ParsedFunction,
    given: ReadonlyMap<ESTree.Node, Arguments>,
    callers: readonly object[],
  ) {
    this.#callee = callee;
    this.#parsed = parsed;
    this.#arguments = given;
    this.#callers = callers;
  }

  check(within: ESTree.Node = this.#parsed.root): void {
    const isWithin = (tree: ESTree.Node): boolean => holds(within, tree);
    for (const asked of this.#parsed.asked) if (isWithin(asked.operand)) this.#ask(asked);
    for (const call of this.#parsed.calls.filter(isWithin)) this.#checkCall(call);
  }

  #ask({ operand, question, use }: Asked): void {
    const description = this.#describe(operand);
    if (!description || description.settled.includes(question)) return;
    const { code, root } = this.#parsed;
    const [line] = code.slice(code.lastIndexOf('\n', operand.start) + 1 || root.start, root.end).split('\n');
    refuse(use, {
      ...description,
      name: `in \`${line!.trim()}\`, ${code.slice(operand.start, operand.end)}`,
    });
  }

  #checkCall({ callee, arguments: operands }: ESTree.CallExpression): void {
    const tree = callee as ESTree.Node;
    const list =
      tree.type === 'MemberExpression' && tree.object.type === 'ArrayExpression' ? tree.object.elements : [];
    const entries = list.filter((entry) => this.#describe(entry)?.isCondition === undefined) as ESTree.Node[];
    if (tree.type === 'MemberExpression' && this.#describe(tree.object))
      this.#ask({ operand: tree.object, question: 'value', use: 'a method' });
    const values = operands.map((operand) => this.#describe(operand));
    if (!values.some(Boolean) && !entries.some((entry) => this.#describe(entry))) return;

    const inner = this.#innerFunction(tree);
    if (inner) return this.#enter(inner, values);
    const helper = this.#valueOf(tree);
    // A bound function has no text, and is no built-in either.
    if (typeof helper !== 'function' || helper.name.startsWith('bound ')) return;
    if (kindOf(helper) !== 'built-in') return checkSource(helper, values, this.#callers);
    const askOf = (operand: ESTree.Node, question: Question | undefined): void =>
      question && this.#ask({ operand, question, use: `${helper.name}()` });
    operands.forEach((operand, index) => askOf(operand, questionOfArgument(helper, index)));
    const isTested = OF_RESULTS.get(helper) === 'truth' && this.#valueOf(operands[0]) === Boolean;
    for (const entry of entries) {
      askOf(entry, isTested ? 'truth' : OF_ENTRIES.get(helper));
      this.#enter(this.#innerFunction(operands[0]), [this.#describe(entry)]);
    }
  }

  #enter(inner: FunctionTree | undefined, values: Arguments): void {
    if (!inner || this.#arguments.has(inner)) return;
    new Reading(
      this.#callee,
      this.#parsed,
      new Map([...this.#arguments, [inner, values]]),
      this.#callers,
    ).check(inner);
  }

  #innerFunction(tree: Tree): FunctionTree | undefined {
    const definition = this.#parsed.variables.get(tree)?.defs[0];
    if (definition?.type === 'Parameter') return undefined;
    const declared = definition?.node as Tree;
    const value = declared?.type === 'VariableDeclarator' ? declared.init : (declared ?? tree);
    return value && isFunction(value) ? value : undefined;
  }

  /** The value of a name from outside the function, or of a path from one. */
  #valueOf(tree: Tree): unknown {
    if (tree?.type === 'ArrayExpression') return [];
    // A compiled import is called as `(0, module.name)`.
    if (tree?.type === 'SequenceExpression') return this.#valueOf(tree.expressions.at(-1));
    if (tree?.type === 'Identifier')
      return this.#parsed.variables.get(tree) ? undefined : variableOf(this.#callee, tree.name);
    if (tree?.type !== 'MemberExpression') return undefined;
    const key = keyOf(tree);
    return key === undefined
      ? undefined
      : (this.#valueOf(tree.object) as Record<PropertyKey, unknown> | undefined)?.[key];
  }

  /** Undefined unless the expression gives something that has no value during the build. */
  #describe(tree: Tree): Deferred | undefined {
    switch (tree?.type) {
      case 'ChainExpression':
        return this.#describe(tree.expression);
      case 'MemberExpression':
        return memberOf(this.#describe(tree.object), keyOf(tree));
      case 'ObjectExpression': {
        const members = tree.properties.flatMap((one) =>
          one.type === 'Property' ? [[String(keyOf(one)), this.#describe(one.value)] as const] : [],
        );
        return holding(Object.fromEntries(members));
      }
      case 'ConditionalExpression':
        return this.#describe(tree.consequent) ?? this.#describe(tree.alternate);
      case 'CallExpression':
        return this.#describe(tree.callee as Tree) === EARLIER
          ? ITEM
          : resultOf(this.#valueOf(tree.callee as Tree));
      case 'TaggedTemplateExpression': {
        const result = resultOf(this.#valueOf(tree.tag));
        const isFilledText =
          result?.settled.includes('presence') && tree.quasi.quasis.some(({ value }) => value.raw);
        return isFilledText ? { ...result!, settled: [...result!.settled, 'truth'] } : result;
      }
      default:
        return this.#describeVariable(this.#parsed.variables.get(tree));
    }
  }

  #describeVariable(variable: Variable | null | undefined): Deferred | undefined {
    const definition = variable?.defs[0];
    if (!definition || this.#open.has(variable)) return undefined;
    const owner = definition.node as ESTree.Node;
    const parameters = isFunction(owner) ? owner.params : [];
    const index = parameters.findIndex((one) => holds(one, definition.name as ESTree.Node));
    this.#open.add(variable);
    const [pattern, whole] =
      owner.type === 'VariableDeclarator'
        ? [owner.id, this.#describe(owner.init)]
        : [parameters[index], this.#arguments.get(owner)?.[index]];
    this.#open.delete(variable);
    return boundIn(pattern, definition.name as ESTree.Node, whole);
  }
}

function memberOf(owner: Deferred | undefined, key: string | number | undefined): Deferred | undefined {
  return owner?.members ? own(owner.members, String(key)) : owner && FIELD;
}

/** What a pattern gives to one of its names. */
function boundIn(pattern: Tree, name: ESTree.Node, whole: Deferred | undefined): Deferred | undefined {
  if (pattern?.type === 'AssignmentPattern') return boundIn(pattern.left, name, whole);
  if (pattern?.type !== 'ObjectPattern') return pattern?.type === 'Identifier' ? whole : undefined;
  const property = pattern.properties.find((one) => holds(one, name));
  return property?.type === 'Property'
    ? boundIn(property.value, name, memberOf(whole, keyOf(property)))
    : undefined;
}

function holds(outer: ESTree.Node, inner: ESTree.Node): boolean {
  return outer.start! <= inner.start! && inner.end! <= outer.end!;
}
