// What a script's names stand for. A name has every value that it is given anywhere, which errs towards finding more.
import { groupBy } from '../../common/group-by.ts';
import { nameOf, split, type Tree } from './tree.ts';

export interface Import {
  /** The name that it binds, or `*`. */
  readonly name: string;
  /** What that name stands for: `os` after `import os.path`, and `a.b` after `from a import b`. */
  readonly path: string;
  /** What is loaded. */
  readonly module: string;
  readonly tree: Tree;
}

export interface Names {
  readonly trees: readonly Tree[];
  readonly imports: readonly Import[];
  /** Each place where a name is read. */
  readonly uses: ReadonlyMap<string, readonly Tree[]>;
  /** What is assigned to a name. For a function that is its definition, and for a loop's variable what it runs over. */
  readonly values: ReadonlyMap<string, readonly Tree[]>;
  /** The names that a value is assigned to. */
  readonly holders: ReadonlyMap<Tree, readonly string[]>;
}

export function namesOf(trees: readonly Tree[]): Names {
  const bindings = trees.flatMap(bindingsIn);
  const bound = new Set(bindings.map(([target]) => target));
  const isUse = (tree: Tree): boolean =>
    tree.type === 'VariableName' &&
    !bound.has(tree) &&
    !isKeyword(tree) &&
    tree.parent?.type !== 'ImportStatement';
  const values = [...groupBy(bindings, ([target]) => nameOf(target))];
  const holders = [...groupBy(bindings, ([, value]) => value)];
  return {
    trees,
    holders: new Map(holders.map(([value, pairs]) => [value, pairs.map(([target]) => nameOf(target))])),
    imports: trees.filter(({ type }) => type === 'ImportStatement').flatMap(importsIn),
    uses: groupBy(trees.filter(isUse), nameOf),
    values: new Map(values.map(([name, pairs]) => [name, pairs.map(([, value]) => value)])),
  };
}

function importsIn(tree: Tree): Import[] {
  const words = tree.children.filter(({ type }) => type !== '(' && type !== ')');
  const at = words.findIndex(({ type }) => type === 'import');
  const dotted = (parts: readonly Tree[] = []): string => parts.map(nameOf).join('');
  const from = dotted(words.slice(1, Math.max(at, 1)));
  return split(words.slice(at + 1), ',').map((entry) => {
    const [imported, alias] = split(entry, 'as').map(dotted) as [string, string?];
    const module = from ? `${from}.${imported}` : imported;
    const name = alias ?? String(imported).split('.')[0]!;
    return { name, path: from || alias ? module : name, module, tree };
  });
}

type Binding = [target: Tree, value: Tree];

/** The names that this tree's own children bind, each with its value. */
function bindingsIn(tree: Tree): Binding[] {
  const { type, children } = tree;
  let loopTargets: Tree[] | undefined;
  return children.flatMap((child, at): Binding[] => {
    const [before, next] = [children[at - 1], children[at + 1]];
    if (child.type === 'for') loopTargets = [];
    if (child.type === 'in' && loopTargets && next) {
      const targets = loopTargets;
      loopTargets = undefined;
      return targets.map((target) => [target, next]);
    }
    if (child.type !== 'VariableName') return [];
    loopTargets?.push(child);
    if (before?.type === 'def' || before?.type === 'class') return [[child, tree]];
    if (type === 'ParamList') return before?.type === 'AssignOp' ? [] : [[child, tree]];
    if (type === 'WithStatement' && before?.type === 'as') return [[child, children[at - 2] ?? tree]];
    // A keyword argument binds nothing, and reads nothing either.
    if (type === 'ArgList') return [];
    const isAssigned = next?.type === 'AssignOp' || next?.type === 'UpdateOp' || next?.type === 'TypeDef';
    const isUnpacked = type === 'AssignStatement' && children.at(-2)?.type === 'AssignOp' && next;
    return isAssigned || isUnpacked ? [[child, children.at(-1)!]] : [];
  });
}

/** Every tree that a value is made from, through the names that it reads. */
export function partsOf(roots: readonly Tree[], { values }: Names): Tree[] {
  const parts = new Set<Tree | string>(roots);
  for (const part of parts) {
    const isName = typeof part === 'string';
    const sources = isName ? values.get(part) : part.type === 'VariableName' ? [nameOf(part)] : part.children;
    for (const source of sources ?? []) parts.add(source);
  }
  return [...parts].filter((part) => typeof part !== 'string');
}

/** Every tree that is made from one of these, through the names that it is assigned to. */
export function madeFrom(
  roots: readonly Tree[],
  { uses, holders }: Names,
): ReadonlySet<Tree | string | undefined> {
  const made = new Set<Tree | string>(roots);
  for (const part of made) {
    const users =
      typeof part === 'string' ? (uses.get(part) ?? []) : [part.parent, ...(holders.get(part) ?? [])];
    for (const user of users) if (user) made.add(user);
  }
  return made;
}

function isKeyword(tree: Tree): boolean {
  const siblings = tree.parent?.type === 'ArgList' ? tree.parent.children : [];
  return siblings[siblings.indexOf(tree) + 1]?.text === '=';
}
