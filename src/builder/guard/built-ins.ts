// What the functions that JavaScript comes with ask about a value. No proxy notices a look that converts nothing.
import type { Question } from './deferred.ts';

function methods(owner: object, ...names: string[]): unknown[] {
  return names.map((name) => Reflect.get(owner, name));
}

function asking(question: Question, ...callees: unknown[]): [unknown, Question][] {
  return callees.map((callee) => [callee, question]);
}

/** They only store a value or hand it on, or use it in a way that its proxy notices. */
const CARRYING: ReadonlySet<unknown> = new Set([
  ...methods(Array, 'from', 'of'),
  ...methods(
    Array.prototype,
    'fill',
    'push',
    'reduce',
    'reduceRight',
    'splice',
    'toSpliced',
    'unshift',
    'with',
  ),
  ...methods(Function.prototype, 'apply', 'bind', 'call'),
  ...methods(JSON, 'stringify'),
  ...methods(Object, 'assign', 'entries', 'hasOwn', 'keys', 'values'),
  ...methods(Promise, 'resolve'),
  ...methods(Reflect, 'get', 'has', 'ownKeys', 'set'),
  ...methods(console, 'debug', 'dir', 'error', 'info', 'log', 'warn'),
  String,
]);

const OF_ARGUMENTS = new Map([
  ...asking('truth', Boolean),
  ...asking('list', ...methods(Array, 'isArray'), ...methods(Array.prototype, 'concat')),
]);

const STORING_SECOND = methods(Map.prototype, 'set');
const PLACING_SECOND = methods(String.prototype, 'replace', 'replaceAll');
const PLACING_ALL = [...methods(String, 'raw'), ...methods(String.prototype, 'concat')];

/** What a built-in asks about its argument at this index. One that is not listed may ask anything. */
export function questionOfArgument(callee: unknown, index: number): Question | undefined {
  const isStored = index === 1 && STORING_SECOND.includes(callee);
  return isStored || CARRYING.has(callee) ? undefined : (OF_ARGUMENTS.get(callee) ?? 'value');
}

/** Whether a built-in only puts its argument at this index into a longer text. */
export function placesText(callee: unknown, index: number): boolean {
  return (index === 1 && PLACING_SECOND.includes(callee)) || PLACING_ALL.includes(callee);
}

/** What a method asks about the entries of its list. */
export const OF_ENTRIES: ReadonlyMap<unknown, Question> = new Map([
  ...asking('value', ...methods(Array.prototype, 'includes', 'indexOf', 'lastIndexOf')),
  ...asking('list', ...methods(Array.prototype, 'flat')),
]);

/** Those that hand a list's entries to a callback, with what they ask about its result. */
export const OF_RESULTS: ReadonlyMap<unknown, Question | undefined> = new Map([
  ...asking(
    'truth',
    ...methods(Array.prototype, 'every', 'filter', 'find', 'findIndex', 'findLast', 'findLastIndex', 'some'),
  ),
  ...asking('list', ...methods(Array.prototype, 'flatMap')),
  ...[
    ...methods(Array, 'from'),
    ...methods(Array.prototype, 'forEach', 'map', 'reduce', 'reduceRight', 'sort', 'toSorted'),
  ].map((callee) => [callee, undefined] as const),
]);
