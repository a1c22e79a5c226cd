/** Something that facts are worked out about: a workflow, a node, a node type or a script. */
export interface Subject {
  readonly facts: unknown[];
}

export type Fact<S, T> = (subject: S) => T;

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
  return (subject) => {
    const known = (subject.facts[slot] ??= workOut(subject) ?? NOTHING);
    return (known === NOTHING ? undefined : known) as T;
  };
}
