import { fact, type Fact } from '../../common/fact.ts';
import { words } from '../../common/words.ts';
import type { Span } from '../../export/location.ts';
import type { Script, SyntaxFault } from '../script.ts';
import { madeFrom, namesOf, type Names } from './names.ts';
import { reachesIn, type Reach } from './reaches.ts';
import { slipIn } from './slips.ts';
import {
  ancestorsOf,
  argumentsOf,
  attributeOf,
  callOn,
  memberOn,
  parsePython,
  spanOf,
  stringOf,
  subscriptOf,
  type Tree,
} from './tree.ts';

export type { Reach };

export interface PythonReference {
  readonly name: string;
  readonly span: Span;
  /** It is in a `try`, or the script asks whether a node has run. */
  readonly isGuarded: boolean;
}

export interface Python {
  /** A sure syntax error. */
  readonly error?: SyntaxFault;
  /** The other nodes that it reads by a name that is written out. */
  readonly references: readonly PythonReference[];
  readonly reaches: readonly Reach[];
  /** The constant keys that it reads with `[...]`, `.get` or a dot. */
  readonly fieldsRead: ReadonlySet<string>;
  /** A `json.loads` of text that was cut out by its brackets or fences. */
  readonly cutsJson?: Span;
}

export const readPython: Fact<Script, Python> = fact(({ text }): Python => {
  const trees = parsePython(text);
  const names = namesOf(trees);
  const fieldsRead = new Set(trees.flatMap((tree) => keyRead(tree) ?? []));
  return {
    error: slipIn(trees, text),
    references: referencesIn(names, fieldsRead.has('isExecuted')),
    reaches: reachesIn(names),
    fieldsRead,
    cutsJson: cutJsonIn(names),
  };
});

function keyRead(tree: Tree): string | undefined {
  if (tree.type !== 'MemberExpression') return undefined;
  const [attribute, call] = [attributeOf(tree), callOn(tree)];
  if (!call) return attribute ?? stringOf(subscriptOf(tree));
  return attribute === 'get' ? stringOf(argumentsOf(call)[0]?.value) : undefined;
}

function referencesIn({ uses, values, imports }: Names, asksIfRun: boolean): PythonReference[] {
  // `_` is also the usual name of gettext's function.
  const isOwn = (name: string): boolean =>
    !!values
      .get(name)
      ?.some(({ type, parent }) => type === 'FunctionDefinition' || parent?.children[0]?.text === name) ||
    imports.some((one) => one.name === name || one.module === 'gettext');
  return ['_', '_items', '_node']
    .flatMap((name) => (isOwn(name) ? [] : (uses.get(name) ?? [])))
    .flatMap((use) => {
      const literal = use.text === '_node' ? subscriptOf(memberOn(use)) : argumentsOf(callOn(use))[0]?.value;
      const name = stringOf(literal);
      if (!literal || !name || name.includes('\\')) return [];
      const start = literal.start + literal.text.indexOf(name, 1);
      const isInTry = [...ancestorsOf(use)].some(
        ([outer, inner]) => outer.type === 'TryStatement' && outer.children[1] === inner,
      );
      return [{ name, span: { start, end: start + name.length }, isGuarded: asksIfRun || isInTry }];
    });
}

const CUTTERS = words(
  'compile find findall finditer index lstrip match partition removeprefix replace rfind rindex rpartition rsplit search split strip sub',
);

/** A fence, a lone brace, or a pattern for whatever stands between braces. */
const JSON_EDGE = /```|^`+$|^[{}]$|^\^?\(?\\?\{(?:\.|\[[\\^])/;

function cutJsonIn(names: Names): Span | undefined {
  const edges = madeFrom(
    names.trees.filter((tree) => JSON_EDGE.test(stringOf(tree) ?? '')),
    names,
  );
  const isCut = (tree: Tree): boolean =>
    tree.type === 'CallExpression' &&
    CUTTERS.has(attributeOf(tree.children[0]) ?? '') &&
    edges.has(argumentsOf(tree)[0]?.value);
  const cut = madeFrom(names.trees.filter(isCut), names);
  const parse = names.trees.find((tree) => {
    const call = (attributeOf(tree) ?? tree.text) === 'loads' ? callOn(tree) : undefined;
    return call && cut.has(call.children[1]);
  });
  return parse && spanOf(parse);
}
