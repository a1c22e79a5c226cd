import { becoming, CLEAN, join, marked, marksIn, union, type Value } from '../value.ts';

/** A text made of some values. */
export function textOf(parts: readonly Value[]): Value {
  return marked(parts.reduce((marks, part) => union(marks, marksIn(part)), CLEAN.marks));
}

export function numberOf(parts: readonly Value[]): Value {
  return marked(becoming('number', textOf(parts).marks));
}

/** The result of a test. Testing an object says nothing about the fields inside it. */
export function verdictOn(operands: readonly Value[]): Value {
  const marks = operands.reduce((all, operand) => union(all, operand.marks), CLEAN.marks);
  return marked(becoming('verdict', marks), true);
}

/** What a built-in gives, from the value that it is called on and its arguments. */
type Builtin = (target: Value, args: readonly Value[]) => Value;

const text: Builtin = (target, args) => textOf([target, ...args]);
const number: Builtin = (target, args) => numberOf([target, ...args]);
const verdict: Builtin = (target, args) => verdictOn([target, ...args]);

const TABLE: [names: string, builtin: Builtin][] = [
  ['all first last itemMatching at pop shift slice flat reverse trim get', (target) => target],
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
