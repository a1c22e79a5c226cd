// What instrumented code calls. Each guard hands its value on, unless JavaScript is about to misread a field.
import { reach } from '../../export/graph.ts';
import { OF_ENTRIES, OF_RESULTS, placesText, questionOfArgument } from './built-ins.ts';
import { ask, deferredOf, isInReader, isOwn, refuse, type Question } from './deferred.ts';
import { checkEnvironmentValue, environmentName } from './environment-values.ts';
import { kindOf, noteBound, textOf } from './function-text.ts';
import { GUARDS, withoutGuards } from './instrument.ts';
import { noteUnguardedUse } from './packages.ts';

type Callable = (...values: unknown[]) => unknown;

// oxlint-disable-next-line typescript/unbound-method -- they are compared, or called on a function
const { apply, bind, call } = Function.prototype;

const guards = {
  /** The subject of a call, from its evaluation until its arguments begin. */
  held: undefined as unknown,

  /** Holds a subject inside an optional chain. The call goes on from `?.it`. */
  hold(subject: unknown): { it: unknown } | undefined {
    guards.held = subject;
    return subject == null ? undefined : { it: subject };
  },

  ask(value: unknown, question: Question, use: string): unknown {
    askAbout(value, question, use);
    return value;
  },

  optional: (value: unknown): unknown => deferredOf(value)?.optional?.() ?? value,

  /** Gives the arguments for `subject[key]()`, or without a key for `subject()`. */
  call(subject: unknown, key: PropertyKey | undefined, values: unknown[]): unknown[] {
    const description = deferredOf(subject);
    if (description) refuse('a method', description);
    checkEnvironmentValue(subject, 'a method');
    const callee = key === undefined ? subject : (subject as Record<PropertyKey, unknown>)[key];
    return checkedArguments(callee, subject, values);
  },

  /** Gives a value on its way into a template literal with this tag. */
  tagged: (tag: unknown, value: unknown): unknown => checkedArguments(tag, undefined, [value])[0],
};

function askAbout(value: unknown, question: Question, use: string): void {
  ask(value, question, use);
  if (question === 'value' && use !== 'typeof') checkEnvironmentValue(value, use);
}

/** A quick test, for long lists of plain data. */
function mayBeUnknown(value: unknown): boolean {
  return typeof value === 'object' || typeof value === 'function' || environmentName(value) !== undefined;
}

function checkedArguments(callee: unknown, subject: unknown, values: unknown[]): unknown[] {
  if (typeof callee !== 'function' || isOwn(callee)) return values;
  const [first, second] = values;
  if (callee === call || callee === Function.prototype.bind)
    return [...values.slice(0, 1), ...checkedArguments(subject, first, values.slice(1))];
  if (callee === apply && Array.isArray(second)) return [first, checkedArguments(subject, first, second)];
  if (callee === Reflect.apply) return [first, ...checkedArguments(apply, first, values.slice(1))];
  const kind = kindOf(callee);
  if (kind === 'guarded') return values;
  return kind === 'built-in'
    ? forBuiltIn(callee as Callable, subject, values)
    : forUnguarded(callee as Callable, subject, values);
}

function forBuiltIn(callee: Callable, subject: unknown, values: unknown[]): unknown[] {
  const askOf = (value: unknown, question: Question | undefined): void => {
    // `filter(Boolean)` is how optional conditions are left out of a list.
    if (question && !(question === 'truth' && deferredOf(value)?.isCondition))
      askAbout(value, question, useOf(callee));
  };
  for (const [index, value] of values.entries())
    if (typeof value !== 'string' || !placesText(callee, index))
      askOf(value, questionOfArgument(callee, index));
  for (const value of [subject, ...keysGiven(callee, values[0])]) askOf(value, 'value');
  if (OF_ENTRIES.has(callee) && Array.isArray(subject))
    for (const entry of subject.filter(mayBeUnknown)) askOf(entry, OF_ENTRIES.get(callee));
  const callback = OF_RESULTS.has(callee) ? values.findIndex((value) => typeof value === 'function') : -1;
  if (callback < 0) return values;
  return values.with(
    callback,
    watched(values[callback], (result) => askOf(result, OF_RESULTS.get(callee))),
  );
}

/** What a new Set or Map compares. */
function keysGiven(callee: unknown, entries: unknown): unknown[] {
  if (!Array.isArray(entries)) return [];
  return callee === Set ? entries : callee === Map ? entries.map((entry: unknown[]) => entry[0]) : [];
}

/** There is no telling what such a function does with a field. */
function forUnguarded(callee: Callable, subject: unknown, values: unknown[]): unknown[] {
  const check = (...given: unknown[]): void => {
    // Elsewhere a template may hand a package large data, over and over.
    const inside = isInReader() ? [...reach(given, membersOf)] : given;
    const description = inside.map(deferredOf).find(Boolean);
    if (!description) return;
    noteUnguardedUse();
    refuse(useOf(callee), description);
  };
  check(...values);
  for (const value of values.filter(environmentName)) {
    noteUnguardedUse();
    checkEnvironmentValue(value, useOf(callee));
  }
  if (!isInReader()) return values;
  check(membersOf(subject).find(deferredOf));
  return values.map((value) => watched(value, check));
}

function useOf({ name }: Callable): string {
  return name ? `${name}()` : 'a function';
}

/** It runs no getter, which may do anything. */
function membersOf(value: unknown): unknown[] {
  if (typeof value !== 'object' || !value || deferredOf(value) || ArrayBuffer.isView(value)) return [];
  if (Array.isArray(value) || value instanceof Map || value instanceof Set) return [...value.values()];
  return Object.values(Object.getOwnPropertyDescriptors(value)).map((property): unknown => property.value);
}

/** A callback, with a check of what goes in and what comes out. Any other value stays as it is. */
function watched(value: unknown, checkResult: (result: unknown) => void): unknown {
  if (typeof value !== 'function') return value;
  return new Proxy(value as Callable, {
    apply(callback, subject, given: unknown[]) {
      const result = callback.apply(subject, checkedArguments(callback, undefined, given));
      checkResult(result);
      return result;
    },
  });
}

/** Lets instrumented code run in this process. */
export function installGuards(): void {
  if (GUARDS in globalThis) return;
  Object.defineProperty(globalThis, GUARDS, { value: guards });
  // A refusal's line comes from its stack, where the template can be far down.
  Error.stackTraceLimit = 100;
  // A template may put the text of one of its functions in a Code node.
  Function.prototype.toString = function (this: Callable): string {
    return withoutGuards(textOf(this));
  };
  Function.prototype.bind = function (this: Callable, ...values: [unknown]): Callable {
    const bound = bind.apply(this, values) as Callable;
    noteBound(bound, this);
    return bound;
  };
}
