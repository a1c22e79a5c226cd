import { hasGuards } from './instrument.ts';

/** Taken before guards.ts replaces it with one that hides the guards. */
// oxlint-disable-next-line typescript/unbound-method -- it is called on each function below
const { toString } = Function.prototype;

export function textOf(callee: object): string {
  return toString.call(callee);
}

/** `unguarded` is code that was loaded as it is: a package, one of Node's modules, or a template in a test runner. */
export type Kind = 'guarded' | 'built-in' | 'unguarded';

const kinds = new WeakMap<object, Kind>();

export function kindOf(callee: object): Kind {
  if (!kinds.has(callee)) {
    const text = textOf(callee);
    kinds.set(
      callee,
      hasGuards(text) ? 'guarded' : text.endsWith('[native code] }') ? 'built-in' : 'unguarded',
    );
  }
  return kinds.get(callee)!;
}

/** A function from `bind()` has no text of its own. */
export function noteBound(bound: object, target: object): void {
  kinds.set(bound, kindOf(target));
}
