import type { Span } from '../../export/location.ts';

/** A node of Python's syntax tree. The types are those of @lezer/python's grammar. */
export interface Tree extends Span {
  readonly type: string;
  readonly text: string;
  readonly parent?: Tree;
  readonly children: Tree[];
}

/** The type of a place where the parser had to skip or assume something. */
export const UNREAD = '⚠';

/** Every node but the comments, in the order of the source. */
export function parsePython(source: string): Tree[] {
  // Unlike an import, this loads the parser only for a workflow that has Python.
  const { parser } = require('@lezer/python') as typeof import('@lezer/python');
  const trees: Tree[] = [];
  let parent: Tree | undefined;
  parser.parse(source).iterate({
    enter({ name: type, from: start, to: end }) {
      if (type === 'Comment') return false;
      const tree: Tree = { type, start, end, text: source.slice(start, end), parent, children: [] };
      parent?.children.push(tree);
      trees.push(tree);
      parent = tree;
      return true;
    },
    leave() {
      parent = parent?.parent;
    },
  });
  return trees;
}

export const spanOf = ({ start, end }: Span): Span => ({ start, end });

/** Python reads `ｏｐｅｎ` as `open`. */
export const nameOf = (tree: Tree): string => tree.text.normalize('NFKC');

/** The runs of trees between separators. */
export function split(trees: readonly Tree[], separator: string): Tree[][] {
  const runs: Tree[][] = [[]];
  for (const tree of trees) {
    if (tree.type === separator) runs.push([]);
    else runs.at(-1)!.push(tree);
  }
  return runs.filter((run) => run.length > 0);
}

/** What stands between the brackets of a list, a tuple or a call's arguments. */
export const entriesOf = (tree: Tree): Tree[][] => split(tree.children.slice(1, -1), ',');

export interface Argument {
  /** Its keyword, or `*` or `**` where it is unpacked. */
  readonly keyword?: string;
  readonly value: Tree;
}

export function argumentsOf(call: Tree | undefined): Argument[] {
  const list = call?.children.find(({ type }) => type === 'ArgList');
  return (list ? entriesOf(list) : []).map(([first, second, third]) => {
    if (second?.type === 'AssignOp' && third) return { keyword: nameOf(first!), value: third };
    const isUnpacked = first!.text === '*' || first!.text === '**';
    return isUnpacked && second ? { keyword: first!.text, value: second } : { value: first! };
  });
}

function headedBy(tree: Tree, type: string): Tree | undefined {
  return tree.parent?.type === type && tree.parent.children[0] === tree ? tree.parent : undefined;
}

/** The call whose function is this tree. */
export const callOn = (tree: Tree): Tree | undefined => headedBy(tree, 'CallExpression');

/** The attribute or subscript that is taken of this tree. */
export const memberOn = (tree: Tree): Tree | undefined => headedBy(tree, 'MemberExpression');

/** The `b` of `a.b`. */
export function attributeOf(tree: Tree | undefined): string | undefined {
  const last = tree?.type === 'MemberExpression' ? tree.children.at(-1) : undefined;
  return last?.type === 'PropertyName' ? nameOf(last) : undefined;
}

/** The text of a string between its quotes, with escapes as written. */
export function contentOf({ text }: Tree): string {
  const at = text.search(/['"]/);
  const quotes = text.startsWith(text.charAt(at).repeat(3), at) ? 3 : 1;
  return text.slice(at + quotes, -quotes);
}

export const isString = ({ type }: Tree): boolean => type === 'String' || type === 'FormatString';

export const stringOf = (tree: Tree | undefined): string | undefined =>
  tree?.type === 'String' ? contentOf(tree) : undefined;

export function* ancestorsOf(tree: Tree): Generator<[outer: Tree, inner: Tree]> {
  for (let inner = tree; inner.parent; inner = inner.parent) yield [inner.parent, inner];
}

/** The `b` of `a[b]`. */
export const subscriptOf = (tree: Tree | undefined): Tree | undefined => tree?.children[1]?.children[1];
