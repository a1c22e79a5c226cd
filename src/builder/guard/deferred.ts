// A field or a condition has no value until n8n runs. JavaScript sees an object in its place, and would take it for true.
import { UserError } from '../../common/user-error.ts';
import { noteCaller } from './packages.ts';

/** What JavaScript can ask about a value: whether it is null or undefined, whether it counts as true, whether it is a list, or anything else. */
export type Question = 'presence' | 'truth' | 'list' | 'value';

export interface Deferred {
  /** What to call it in an error. */
  readonly name: string;
  /** The questions whose answer is the same during the build as in n8n. */
  readonly settled: readonly Question[];
  readonly isCondition?: boolean;
  /** For a plain object that only holds such values: those, by their keys. */
  readonly members?: Readonly<Record<string, Deferred | undefined>>;
  /** The same field, for `?.` to read from. */
  readonly optional?: () => object;
}

const deferred = new WeakMap<object, Deferred>();

export function defer<Value extends object>(value: Value, description: Deferred): Value {
  noteCaller();
  deferred.set(value, description);
  return value;
}

export function deferredOf(value: unknown): Deferred | undefined {
  return deferred.get(value as object);
}

const results = new WeakMap<object, Deferred | undefined>();

/** Marks each function of these objects as the DSL's own. It looks at a field only to write it down. */
export function markOwn(...holders: readonly object[]): void {
  for (const holder of holders) {
    for (const name of Object.getOwnPropertyNames(holder)) {
      const member: unknown = Reflect.get(holder, name);
      if (typeof member === 'function') results.set(member, resultOf(member));
    }
  }
}

export function isOwn(callable: object): boolean {
  return results.has(callable);
}

/** Marks a function as the DSL's own, with what it gives. */
export function giving<Callable extends object>(result: Deferred, callable: Callable): Callable {
  results.set(callable, result);
  return callable;
}

export function resultOf(callable: unknown): Deferred | undefined {
  return results.get(callable as object);
}

/** How an error shows each use in js`…`. Any other is shown as a comparison. */
const EXAMPLES: Readonly<Record<string, string>> = {
  '? :': "${item.a} ? 'yes' : 'no'",
  '!': '!${item.a}',
  '&&': '${item.a} && ${item.b}',
  '||': "${item.a} || 'none'",
  '??': "${item.a} ?? 'none'",
  'a default value': "${item.a} ?? 'none'",
  'JSON.stringify()': 'JSON.stringify(${item.a})',
  'a change': 'Object.assign({}, ${item.a}, { b: 1 })',
  typeof: 'typeof ${item.a}',
  in: "'b' in ${item.a}",
  'a method': '${item.a}.trim()',
  'a property': '${item.a}.length',
  'a copy': 'Object.assign({}, ${item.a}, { b: 1 })',
  'a loop': '${item.a}.map((entry) => entry.b)',
  'a conversion': '${item.a} + 1',
};

/** An error whose stack, or its cause's, has the line of the template that is at fault. */
export class Refusal extends UserError {}

/** The refusals since `rethrowingRefusals` began. */
let refusals: Refusal[] | undefined;

/** Whether a function that is handed fields, such as one of `(item, $)`, is running. */
export function isInReader(): boolean {
  return refusals !== undefined;
}

export function refusal(message: string): Refusal {
  const made = new Refusal(message);
  refusals?.push(made);
  return made;
}

/** `use` is an operator, or words such as "a loop". */
export function useText(use: string): string {
  return use.includes('a ') ? use : `\`${use}\``;
}

export function refuse(use: string, { name, isCondition }: Deferred): never {
  const example = `js\`${EXAMPLES[use] ?? "${item.a} === 'x' ? 'yes' : 'no'"}\``;
  const forText = use === 'a conversion' ? ', or put it in text`…`' : '';
  const advice = isCondition
    ? `Join conditions with allOf() or anyOf(), or write the test in js\`…\`, as in ${example}`
    : `Write it in js\`…\`, as in ${example}${forText}`;
  throw refusal(
    `${name} has no value until n8n runs the workflow, so ${useText(use)} cannot work on it during the build. ${advice}`,
  );
}

export function ask(value: unknown, question: Question, use: string): void {
  const description = deferredOf(value);
  if (description && !description.settled.includes(question)) refuse(use, description);
}

/** Runs a user's function. A `catch` in it would otherwise turn a refusal into a constant. */
export function rethrowingRefusals<Result>(run: () => Result): Result {
  const outer = refusals;
  const own: Refusal[] = (refusals = []);
  try {
    const result = run();
    // An async function is refused for its result, and its rejection must not end the process first.
    if (result instanceof Promise) result.catch(() => {});
    if (own[0]) throw own[0];
    return result;
  } catch (cause) {
    throw own[0] ?? (cause instanceof Error ? new Refusal(cause.message, { cause }) : cause);
  } finally {
    refusals = outer;
  }
}
