import type { ESTree } from 'meriyah';
import { keyOf, type Tree } from '../script/tree.ts';
import { becoming, CLEAN, isText, join, marked, marksIn, union, type Mark, type Value } from './value.ts';

/** What a built-in gives, from the value that it is called on and its arguments. */
type Builtin = (target: Value, args: readonly Value[]) => Value;

const everything = (target: Value, args: readonly Value[]): Value['marks'] =>
  args.reduce((marks, arg) => union(marks, marksIn(arg)), marksIn(target));

const same: Builtin = (target) => target;
const text: Builtin = (target, args) => marked(everything(target, args));
const verdict: Builtin = (target, args) =>
  marked(
    becoming(
      'verdict',
      args.reduce((marks, arg) => union(marks, arg.marks), target.marks),
    ),
    true,
  );
const number: Builtin = (target, args) => marked(becoming('number', everything(target, args)));

const TABLE: [names: string, builtin: Builtin][] = [
  ['all first last itemMatching at pop shift slice flat reverse trim get', same],
  [
    'concat assign resolve from values entries structuredClone $ifEmpty',
    (target, args) => args.reduce(join, target),
  ],
  ['$if', (_, args) => args.slice(1).reduce(join, CLEAN)],
  [
    'includes has test startsWith endsWith indexOf lastIndexOf hasOwn hasOwnProperty isArray isInteger',
    verdict,
  ],
  ['isNaN isFinite isEmail isUrl validate safeParse Boolean', verdict],
  ['Number parseInt parseFloat round floor ceil min max abs toFixed toNumber Date', number],
  ['keys', (target, [object = target]) => marked(object.marks)],
  ['isEmpty isNotEmpty log', () => CLEAN],
];

const BUILTINS = new Map(
  TABLE.flatMap(([names, builtin]) => names.split(' ').map((name) => [name, builtin] as const)),
);

/** Any other call is taken to give text made of what went into it. */
export function builtin(name: string): Builtin {
  return BUILTINS.get(name) ?? text;
}

const CUTTERS = new Set([
  'match',
  'matchAll',
  'exec',
  'replace',
  'replaceAll',
  'split',
  'indexOf',
  'lastIndexOf',
]);
const JSON_EDGE =
  /```|`\{3\}|^['"][{}[\]]['"]$|\\[{[]\(?(?:\[\\s\\S\]|\[\^\]|\.|\[\^[\\{}]+\])[*+]|^\/\(?\{(?:\[\\s\\S\]|\.)[*+]/;

/** Whether a call looks for a code fence or for the brackets round some JSON. `pattern` is its source text. */
export function seeksJson(name: string, pattern: string): boolean {
  // Replacing a single bracket repairs text, and cuts nothing out.
  return (
    CUTTERS.has(name) && JSON_EDGE.test(pattern) && !(name.startsWith('replace') && pattern.length === 3)
  );
}

/** Raw text becomes a piece of itself. */
export function cut(value: Value): Value {
  return marked(marksIn(value).map((mark) => (mark.kind === 'text' ? { ...mark, kind: 'cut' } : mark)));
}

/** What asking whether a value is there tests. That a reply came at all says nothing about its content. */
export function testOf({ marks }: Value, ofText?: 'verdict'): readonly Mark[] {
  if (marks.length === 0) return marks;
  const isContent = ({ kind }: Mark): boolean =>
    kind !== 'status' && (!!ofText || kind === 'field' || !isText(kind));
  return becoming('verdict', marks.filter(isContent));
}

/** `JSON.parse(JSON.stringify(x))` only copies `x`. */
export function isDeepCopy(name: string, argument: Tree | undefined): argument is ESTree.CallExpression {
  if (name !== 'parse' || argument?.type !== 'CallExpression') return false;
  const callee = argument.callee as Tree;
  return callee.type === 'MemberExpression' && keyOf(callee) === 'stringify';
}
