import { fact } from '../common/fact.ts';
import type { JsonPath } from '../common/json.ts';
import { usesOf } from './globals.ts';
import type { Script } from './script.ts';
import { constantOf, stepsAfter, type Place, type Step, type Tree } from './tree.ts';

/** One use of n8n's data in a script, such as `$json.a.b` or `$('Earlier').item.json.a`. */
export interface Read {
  /** Absent where the node's own input is read. */
  readonly reference?: Reference;
  /**
   * `paired` follows the item back (`.item`), `current` takes the one at the same index (`$json`, `$node.x.json`),
   * `one` a fixed item (`.first()`), `all` the list, and `other` no item (`.params`, `.isExecuted`).
   */
  readonly access: 'paired' | 'current' | 'one' | 'all' | 'other';
  /** The keys after `.json`: none for the whole of it. Undefined if the read does not get as far as `.json`. */
  readonly fields?: JsonPath;
  /** The expression up to the last of those keys. */
  readonly place: Place;
  /** What follows it, such as a method call or a computed key. */
  readonly rest: readonly Step[];
}

export interface Reference {
  /** Undefined where the name is computed at run time. */
  readonly name: string | undefined;
  /** The string or key that spells the name. */
  readonly tree: Tree;
}

/** How far a chain has been understood: the steps before `next` are accounted for. */
interface Start {
  readonly reference?: Reference;
  readonly access: Read['access'];
  readonly next: number;
  /** The value so far is already an item's `.json`. */
  readonly inJson?: boolean;
}

type Starts = Record<string, (steps: readonly Step[]) => Start | undefined>;

const ANYWHERE: Starts = {
  $json: () => ({ access: 'current', next: 0, inJson: true }),
  $data: () => ({ access: 'current', next: 0, inJson: true }),
  $input: (steps) => accessor(steps, 0, 'current'),
  $: (steps) => {
    const reference = argumentReference(steps[0]);
    return reference && { reference, ...accessor(steps, 1, 'paired') };
  },
  $node: (steps) => byNodeKey(steps, 0, 'current'),
  $item: (steps) => {
    if (steps[1]?.key === '$json') return { access: 'one', next: 2, inJson: true };
    return steps[1]?.key === '$node' ? byNodeKey(steps, 2, 'one') : undefined;
  },
  $items: (steps) =>
    steps[0]?.call ? { reference: argumentReference(steps[0]), ...list(steps, 1) } : undefined,
};

const IN_CODE: Starts = {
  ...ANYWHERE,
  items: (steps) => list(steps, 0),
  item: () => ({ access: 'current', next: 0 }),
};

const STARTS = { expression: Object.entries(ANYWHERE), javascript: Object.entries(IN_CODE), python: [] };

export const readsOf: (script: Script) => readonly Read[] = fact((script) => {
  const reads: Read[] = [];
  for (const [name, begin] of STARTS[script.language]) {
    for (const root of usesOf(script, name)) {
      const steps = stepsAfter(root);
      const start = begin(steps);
      if (start) reads.push(toRead(root, steps, start));
    }
  }
  return reads;
});

function toRead(root: Place, steps: readonly Step[], { reference, access, next, inJson }: Start): Read {
  let at = next;
  let fields: (string | number)[] | undefined;
  if (inJson || (access !== 'all' && access !== 'other' && steps[at]?.key === 'json')) {
    if (!inJson) at++;
    // A key that is called is a method, and no field.
    for (fields = []; steps[at]?.key !== undefined && !steps[at + 1]?.call; at++)
      fields.push(steps[at]!.key!);
  }
  return { reference, access, fields, place: steps[at - 1]?.place ?? root, rest: steps.slice(at) };
}

function accessor(steps: readonly Step[], at: number, item: Read['access']): Start {
  const key = steps[at]?.key;
  if (key === 'item') return { access: item, next: at + 1 };
  if (!steps[at + 1]?.call) return { access: 'other', next: at };
  if (key === 'first' || key === 'last') return { access: 'one', next: at + 2 };
  if (key === 'itemMatching' || key === 'pairedItem') return { access: 'paired', next: at + 2 };
  return key === 'all' ? list(steps, at + 2) : { access: 'other', next: at };
}

function list(steps: readonly Step[], at: number): Start {
  const tree = steps[at]?.place.tree;
  const isIndexed = tree?.type === 'MemberExpression' && tree.computed;
  return isIndexed ? { access: 'one', next: at + 1 } : { access: 'all', next: at };
}

function argumentReference(step: Step | undefined): Reference | undefined {
  const tree = step?.call?.[0];
  return tree && { name: constantOf(tree)?.toString(), tree };
}

function byNodeKey(steps: readonly Step[], at: number, access: Read['access']): Start | undefined {
  const step = steps[at];
  if (step?.place.tree.type !== 'MemberExpression') return undefined;
  const reference = { name: step.key?.toString(), tree: step.place.tree.property };
  const after = steps[at + 1]?.key;
  if (after === 'data') return { reference, access, next: at + 2, inJson: true };
  return {
    reference,
    access: after === undefined || after === 'json' || after === 'binary' ? access : 'other',
    next: at + 1,
  };
}
