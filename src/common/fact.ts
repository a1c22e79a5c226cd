/** Something that facts are worked out about: a workflow, a node, a node type or a script. */
export interface Subject {
  readonly facts: unknown[];
}

export interface Fact<S, T> {
  (subject: S): T;
  /** Whether it has been worked out already, and so costs nothing. */
  isKnown(subject: S): boolean;
}

let slots = 0;
const NOTHING = Symbol('nothing');

/** Room for every fact, for a subject that many will be asked of. */
export function roomForFacts(): unknown[] {
  // oxlint-disable-next-line unicorn/no-new-array
  return new Array<unknown>(slots);
}

/**
 * Makes a function work its answer out once per subject, on first use, for every rule that asks.
 * Answers sit on the subject and not in a WeakMap, which costs several times as much per node.
 */
export function fact<S extends Subject, T>(workOut: (subject: S) => T): Fact<S, T> {
  const slot = slots++;
  const get = (subject: S): T => {
    const known = (subject.facts[slot] ??= workOut(subject) ?? NOTHING);
    return (known === NOTHING ? undefined : known) as T;
  };
  get.isKnown = (subject: S): boolean => subject.facts[slot] !== undefined;
  return get;
}
