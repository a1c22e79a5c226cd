import type { Tree } from '../../../script/tree.ts';
import { CLEAN, union, type Mark, type Value } from '../value.ts';
import { Scope, type Callable } from './scope.ts';

/** The items that a script can read. */
export interface Inputs {
  readonly item: Value;
  itemOf(nodeName: string): Value;
}

/** What a script does with model output. */
export interface Trace {
  readonly result: Value;
  /** The replies and answers whose content the script tests. */
  readonly tested: readonly Mark[];
  /** Those for which a failed test stops the item. */
  readonly enforced: readonly Mark[];
  readonly parsed: readonly Mark[];
  /** What goes into the script's own HTTP requests. */
  readonly sent: readonly Mark[];
  /** A parse of something that was cut out of a reply. */
  readonly fished?: { readonly tree: Tree; readonly mark: Mark };
  /** The script is Python, does not parse, or is too large to follow. */
  readonly isOpaque: boolean;
}

const MOST_STEPS = 20_000;
const DEEPEST = 150;

/** A trace in the making. What each kind of syntax does to it is in the files beside this one. */
export class Tracer implements Trace {
  result = CLEAN;
  tested = CLEAN.marks;
  enforced = CLEAN.marks;
  parsed = CLEAN.marks;
  sent = CLEAN.marks;
  fished: Trace['fished'];
  isOpaque = false;

  readonly inputs: Inputs;
  readonly scope = new Scope();
  readonly running = new Set<Callable>();
  /** The input item, with what the script has written into it. */
  item: Value;
  /** What the `if`s round this place test. Undefined where the code always runs. */
  condition: readonly Mark[] | undefined;
  /** In a `catch`, the replies whose failed tests lead there. */
  caught: readonly Mark[] | undefined;
  /** The script has asked whether a reply has a code fence. */
  seeksFence = false;

  readonly #text: string;
  readonly #evaluate: (tracer: Tracer, tree: Tree) => Value;
  #steps = 0;
  #depth = 0;

  constructor(text: string, inputs: Inputs, evaluate: (tracer: Tracer, tree: Tree) => Value) {
    this.#text = text;
    this.#evaluate = evaluate;
    this.inputs = inputs;
    this.item = inputs.item;
  }

  visit(tree: Tree | null | undefined): Value {
    if (!tree) return CLEAN;
    this.isOpaque ||= this.#steps++ > MOST_STEPS || this.#depth > DEEPEST;
    if (this.isOpaque) return CLEAN;
    this.#depth++;
    const value = this.#evaluate(this, tree);
    this.#depth--;
    return value;
  }

  source(tree: Tree | undefined): string {
    return tree ? this.#text.slice(tree.start, tree.end) : '';
  }

  noteTest(marks: readonly Mark[]): void {
    this.tested = union(this.tested, marks);
  }

  enforce(marks: readonly Mark[]): void {
    this.enforced = union(this.enforced, marks);
  }
}
