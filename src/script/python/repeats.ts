import type { Names } from './names.ts';
import { ancestorsOf, argumentsOf, callOn, entriesOf, nameOf, type Tree } from './tree.ts';

export interface Repeats {
  /** The most times that it can run for one item. Infinity where we see no bound. */
  readonly times: number;
  /** It is in a loop over the node's input items. That loop is not counted in `times`. */
  readonly isPerItem: boolean;
  /** It is in a `while`, a counted loop or a function that calls itself, and not only in a loop through a list. */
  readonly isRetry?: boolean;
}

const ONCE: Repeats = { times: 1, isPerItem: false };
const UNBOUNDED: Repeats = { times: Infinity, isPerItem: false };
const RETRYING: Repeats = { ...UNBOUNDED, isRetry: true };

/** Gives how often a place in the script can run. */
export function repeatsIn(names: Names): (tree: Tree) => Repeats {
  const functions = new Map<Tree, Repeats>();

  function ofPlace(tree: Tree): Repeats {
    const factors: Repeats[] = [];
    for (const [outer, inner] of ancestorsOf(tree)) {
      if (outer.type === 'WhileStatement') factors.push(RETRYING);
      if (outer.type === 'LambdaExpression') factors.push(UNBOUNDED);
      if (outer.type === 'FunctionDefinition') {
        factors.push(ofFunction(outer));
        break;
      }
      factors.push(
        ...loopedOver(outer, inner).map((iterable) => ({
          ...lengthOf(iterable, names),
          isRetry: /^range\((?!len\b)/.test(iterable?.text ?? ''),
        })),
      );
    }
    // A second loop over the items runs once for each of them, and we do not know how many there are.
    const itemLoops = factors.filter(({ isPerItem }) => isPerItem).length;
    const product = factors.reduce((all, { times }) => all && times && all * times, 1);
    return {
      times: itemLoops > 1 ? Infinity : product,
      isPerItem: itemLoops > 0,
      isRetry: factors.some(({ isRetry }) => isRetry),
    };
  }

  function ofFunction(definition: Tree): Repeats {
    if (functions.has(definition)) return functions.get(definition)!;
    // A call that is met while this is worked out is recursion.
    functions.set(definition, RETRYING);
    const name = definition.children.find(({ type }) => type === 'VariableName');
    const uses = (name && names.uses.get(nameOf(name))) ?? [];
    // A method, a decorated function or one that is passed on is called from places that we do not see.
    const isHidden =
      definition.parent?.type === 'DecoratedStatement' ||
      definition.parent?.parent?.type === 'ClassDefinition' ||
      !uses.every(callOn);
    const calls = isHidden || functions.size > MOST_FUNCTIONS ? [UNBOUNDED] : uses.map(ofPlace);
    const times = calls.reduce((sum, call) => sum + call.times, 0) || 1;
    const repeats = {
      times,
      isPerItem: calls.some(({ isPerItem }) => isPerItem),
      isRetry: calls.some(({ isRetry }) => isRetry),
    };
    functions.set(definition, repeats);
    return repeats;
  }

  return ofPlace;
}

/** Keeps a long chain of calls from filling the stack. */
const MOST_FUNCTIONS = 200;

/** What the `for` clauses of a statement or comprehension run over, where they repeat `inner`. */
function loopedOver({ type, children }: Tree, inner: Tree): (Tree | undefined)[] {
  if (!children.some((child) => child.type === 'for')) return [];
  return children.flatMap((child, at) => {
    if (child.type !== 'in' || children[at + 1] === inner) return [];
    // `for a in b, c` runs over a tuple without brackets.
    return [type === 'ForStatement' && children[at + 2]?.type === ',' ? undefined : children[at + 1]];
  });
}

const INPUT_ITEMS = new Set(['_items', '_input.all()', 'items']);
const MOST_WRAPPERS = 10;
const KEEPS_LENGTH = new Set(['enumerate', 'len', 'list', 'reversed', 'sorted']);

function lengthOf(iterable: Tree | undefined, names: Names, depth = 0): Repeats {
  const tree = soleValue(iterable, names);
  // `a = list(a)` is made from itself, and following it would never end.
  if (!tree || depth > MOST_WRAPPERS) return UNBOUNDED;
  if (INPUT_ITEMS.has(tree.text) && !names.values.has(tree.text)) return { ...ONCE, isPerItem: true };
  if (tree.type === 'ArrayExpression' || tree.type === 'TupleExpression') {
    const entries = entriesOf(tree);
    const canGrow = tree !== iterable && names.uses.get(nameOf(iterable!))!.length > 1;
    return canGrow || entries.some((entry) => entry.length > 1)
      ? UNBOUNDED
      : { ...ONCE, times: entries.length };
  }
  const callee = tree.type === 'CallExpression' ? tree.children[0]!.text : '';
  const values = argumentsOf(tree).map(({ value }) => value);
  if (names.values.has(callee)) return UNBOUNDED;
  const wraps = KEEPS_LENGTH.has(callee) || (callee === 'range' && values[0]?.text.startsWith('len('));
  if (wraps) return lengthOf(values[0], names, depth + 1);
  if (callee !== 'range') return UNBOUNDED;
  const numbers = values.map((value) => numberOf(value, names));
  const [from = NaN, to = NaN, step = 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
  const times = Math.max(0, Math.ceil((to - from) / step));
  return Number.isNaN(times) ? UNBOUNDED : { ...ONCE, times };
}

function numberOf(tree: Tree, names: Names): number {
  const [left, operator, right] = tree.children;
  const plain = (part: Tree | undefined): number => Number(soleValue(part, names)?.text);
  return tree.type === 'BinaryExpression' && operator?.text === '+'
    ? plain(left) + plain(right)
    : plain(tree);
}

/** The tree itself, or the value of a name that is assigned once. */
function soleValue(tree: Tree | undefined, { values }: Names): Tree | undefined {
  const assigned = tree?.type === 'VariableName' ? values.get(nameOf(tree)) : undefined;
  if (!assigned) return tree;
  const [value] = assigned;
  return assigned.length === 1 && value?.parent?.type === 'AssignStatement' ? value : undefined;
}
