// What instrumented code calls. Each guard hands its value on, unless JavaScript is about to misread a field.
import { COMPARING, TESTING } from './built-ins.ts';
import { ask, deferredOf, refuse, type Question } from './deferred.ts';
import { GUARDS, withoutGuards } from './instrument.ts';
import { checkSource, describeValue } from './source.ts';

type Callable = (...values: unknown[]) => unknown;

const guards = {
  /** The subject of a call, from its evaluation until its arguments begin. */
  held: undefined as unknown,

  ask(value: unknown, question: Question, use: string): unknown {
    ask(value, question, use);
    return value;
  },

  optional: (value: unknown): unknown => deferredOf(value)?.optional?.() ?? value,

  /** Gives the arguments for `subject[key]()`, or without a key for `subject()`. */
  call(subject: unknown, key: PropertyKey | undefined, values: unknown[]): unknown[] {
    const description = deferredOf(subject);
    if (description) refuse('a method', description);
    if (!values.some(describeValue) && !Array.isArray(subject) && subject !== Set) return values;
    const callee = key === undefined ? subject : (subject as Record<PropertyKey, unknown>)[key];
    if (typeof callee !== 'function') return values;
    checkCall(callee as Callable, subject, values);
    if (!Array.isArray(subject) || typeof values[0] !== 'function' || !takesCallback(callee)) return values;
    return values.with(0, guarded(values[0] as Callable, callee as Callable));
  },
};

function takesCallback(callee: unknown): boolean {
  return TESTING.has(callee) || callee === Array.prototype.map || callee === Array.prototype.flatMap;
}

function checkCall(callee: Callable, subject: unknown, values: readonly unknown[]): void {
  // `filter(Boolean)` is how optional conditions are left out of a list.
  if (callee === Boolean && !deferredOf(values[0])?.isCondition) ask(values[0], 'truth', 'Boolean()');
  else if (COMPARING.has(callee)) {
    const entries = callee === (Set as unknown) ? values[0] : subject;
    for (const value of [values[0], ...(Array.isArray(entries) ? entries : [])])
      ask(value, 'value', `${callee.name}()`);
  } else if (values.some(describeValue)) checkSource(callee, values.map(describeValue));
}

function guarded(callback: Callable, method: Callable): Callable {
  return function (this: unknown, ...values) {
    checkCall(callback, undefined, values);
    const result = callback.apply(this, values);
    if (TESTING.has(method) && !deferredOf(result)?.isCondition) ask(result, 'truth', `${method.name}()`);
    return result;
  };
}

/** Lets instrumented code run in this process. */
export function installGuards(): void {
  if (GUARDS in globalThis) return;
  Object.defineProperty(globalThis, GUARDS, { value: guards });
  // A refusal's line comes from its stack, where the template can be far down.
  Error.stackTraceLimit = 100;
  // A template may put the text of one of its functions in a Code node.
  // oxlint-disable-next-line typescript/unbound-method -- it is called on each function below
  const { toString } = Function.prototype;
  Function.prototype.toString = function (this: Callable): string {
    return withoutGuards(toString.call(this));
  };
}
