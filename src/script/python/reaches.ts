import type { Span } from '../../export/location.ts';
import * as library from './library.ts';
import { partsOf, type Names } from './names.ts';
import { repeatsIn, type Repeats } from './repeats.ts';
import {
  argumentsOf,
  attributeOf,
  callOn,
  contentOf,
  isString,
  memberOn,
  nameOf,
  spanOf,
  stringOf,
  UNREAD,
  type Tree,
} from './tree.ts';

/** A place where code can reach the network or the host. */
export interface Reach extends Repeats {
  /** Completes "the code ...". */
  readonly does: string;
  /** What is used, with aliases resolved, such as `requests.post` or `openai.OpenAI.responses.create`. */
  readonly name: string;
  readonly span: Span;
  /** The strings that its arguments are made from, such as an address. */
  readonly texts: readonly string[];
  /** What it runs its first argument as, where that is computed. */
  readonly runs: 'code' | 'shell' | undefined;
}

interface Found {
  readonly does: string;
  readonly name: string;
  readonly tree: Tree;
}

const OPENS = 'opens a file or an address';
const BUILDS_CODE = 'runs code that it builds from text, which can do anything';
const canReach = (verb: string, name: string): string =>
  `${verb} "${name}", which can reach the network or the host`;

export function reachesIn(names: Names): Reach[] {
  const repeatsOf = repeatsIn(names);
  return [...throughModules(names), ...throughBuiltIns(names), ...throughMethods(names)]
    .sort((a, b) => a.tree.start - b.tree.start)
    .map(({ does, name, tree }) => {
      const values = argumentsOf(callOn(tree)).map(({ value }) => value);
      return {
        does,
        name,
        span: spanOf(tree),
        runs: values[0] && stringOf(values[0]) === undefined ? runsAs(name, tree) : undefined,
        get texts(): string[] {
          return partsOf(values, names).filter(isString).map(contentOf);
        },
        ...repeatsOf(tree),
      };
    });
}

function runsAs(name: string, tree: Tree): Reach['runs'] {
  if (name === 'eval' || name === 'exec') return 'code';
  const hasShell = argumentsOf(callOn(tree)).some(
    ({ keyword, value }) => keyword === 'shell' && value.text === 'True',
  );
  return hasShell || library.RUNS_IN_SHELL.has(name) ? 'shell' : undefined;
}

/** A class or factory, whose result is a client that can go on to make calls. */
const MAKES_CLIENT = /\.(?:[A-Z]\w*|client|connect|cursor|resource|session)$/;

function* throughModules(names: Names): Generator<Found> {
  const bound = new Map<Tree, string>();
  const bind = (name: string, path: string): void => {
    for (const use of names.uses.get(name) ?? [])
      // Of two meanings of one name, the one that can act is kept.
      if (!bound.has(use) || library.isHarmless(bound.get(use)!)) bound.set(use, path);
  };
  for (const { name, path, module, tree } of names.imports) {
    const isSafe = name === '*' ? library.isHarmless(module) : library.isSafeToImport(module);
    const isUsed = names.uses.has(name) && path === module;
    if (!isSafe && !isUsed) yield { does: canReach('imports', module), name: module, tree };
    if (name !== '*') bind(name, path);
    else if (isSafe)
      for (const used of names.uses.keys())
        if (!library.isHarmless(module.replace('*', used))) bind(used, module.replace('*', used));
  }
  // A snippet may leave out its imports.
  if (!names.values.has('pd') && !names.imports.some(({ name }) => name === 'pd')) bind('pd', 'pandas');

  for (const [use, path] of bound) {
    let [tree, name] = [use, path];
    for (let next = memberOn(tree); next && attributeOf(next); next = memberOn(tree))
      [tree, name] = [next, `${name}.${attributeOf(next)}`];
    const call = callOn(tree);
    if (!name.endsWith('.__dict__') && isHarmlessUse(name, call, names)) continue;
    for (const holder of names.holders.get(call && MAKES_CLIENT.test(name) ? call : tree) ?? [])
      bind(holder, name);
    yield { does: canReach('uses', name), name, tree };
  }
}

function isHarmlessUse(name: string, call: Tree | undefined, names: Names): boolean {
  const given = argumentsOf(call);
  if (library.READERS.has(name)) return isInMemory(given[0]?.value, names);
  if (name === 'logging.basicConfig')
    return !!call && !given.some(({ keyword }) => keyword === 'filename' || keyword === '**');
  if (name === 'yaml.load') return given.some(({ value }) => attributeOf(value) === 'SafeLoader');
  return library.isHarmless(name) && !library.hasActingMembers(name);
}

function isInMemory(tree: Tree | undefined, { values }: Names): boolean {
  const sources = tree?.type === 'VariableName' ? values.get(nameOf(tree)) : tree && [tree];
  return !!sources?.every(({ type, children: [callee] }) => {
    const name = type === 'CallExpression' && (attributeOf(callee) ?? callee!.text);
    return name === 'StringIO' || name === 'BytesIO';
  });
}

function* throughBuiltIns({ uses, values, trees }: Names): Generator<Found> {
  for (const name of ['open', ...library.RUNS_ANYTHING]) {
    // The script's own function or variable hides the built-in one, though perhaps not in every scope.
    const own = values.get(name);
    if (own?.some(({ type, parent }) => type === 'FunctionDefinition' && parent?.type === 'Script')) continue;
    for (const tree of uses.get(name) ?? [])
      if (!own || callOn(tree) || own.includes(tree))
        yield { does: name === 'open' ? OPENS : BUILDS_CODE, name, tree };
  }
  const unread = trees.find(({ type, text }) => type === UNREAD && /\w/.test(text));
  if (unread) yield { does: 'flowlatch cannot read in full, and so can do anything', name: '', tree: unread };
}

function* throughMethods(names: Names): Generator<Found> {
  const modules = new Set(names.imports.map(({ module }) => module.split('.')[0]!));
  const acting = new Set([...modules].flatMap((module) => [...(library.ACTING_METHODS.get(module) ?? [])]));
  for (const tree of names.trees) {
    const isLookUp = tree.type === 'CallExpression' && tree.children[0]!.text === 'getattr';
    const name = isLookUp ? stringOf(argumentsOf(tree)[1]?.value) : attributeOf(tree);
    if (name === undefined) {
      if (isLookUp && (acting.size > 0 || callOn(tree)))
        yield { does: 'takes a method by a computed name, which can be anything', name: 'getattr', tree };
    } else if (library.INTERNALS.has(name)) yield { does: BUILDS_CODE, name, tree };
    else if (
      library.WRITERS.has(name) ? writesOut(tree, names) : acting.has(name) && !isLookAlike(name, tree, names)
    )
      yield { does: OPENS, name, tree };
  }
}

function writesOut(method: Tree, names: Names): boolean {
  const call = callOn(method);
  const target = argumentsOf(call).find(
    ({ keyword }) => !keyword || library.WRITER_TARGETS.has(keyword),
  )?.value;
  return !call || (!!target && target.type !== 'None' && !isInMemory(target, names));
}

/** Text's `replace`, a dictionary's `copy`, `json.dump` and a buffer's `write` share a name with a method that acts. */
function isLookAlike(name: string, method: Tree, names: Names): boolean {
  const call = callOn(method);
  const count = argumentsOf(call).length;
  if (name === 'replace' || name === 'dump') return count > 1;
  if (name === 'copy') return !!call && count === 0;
  return name === 'write' && isInMemory(method.children[0], names);
}
