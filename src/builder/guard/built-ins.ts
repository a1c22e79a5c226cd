// ECMAScript's functions that look at a value without converting it, so that no proxy notices.

function methods(owner: object, ...names: string[]): unknown[] {
  return names.map((name) => (owner as Record<string, unknown>)[name]);
}

/** They look at their first argument, and at the entries of the list that they are called on. */
export const COMPARING: ReadonlySet<unknown> = new Set([
  ...methods(Object, 'is'),
  ...methods(Number, 'isFinite', 'isInteger', 'isNaN', 'isSafeInteger'),
  ...methods(Array, 'isArray'),
  ...methods(Array.prototype, 'includes', 'indexOf', 'lastIndexOf'),
  ...methods(Map.prototype, 'get', 'has', 'delete'),
  ...methods(Set.prototype, 'add', 'has', 'delete'),
  Set,
]);

/** They take their callback's result for true or false. */
export const TESTING: ReadonlySet<unknown> = new Set(
  methods(Array.prototype, 'filter', 'find', 'findIndex', 'findLast', 'findLastIndex', 'some', 'every'),
);
