import type { Span } from '../../export/location.ts';
import type { Script } from '../script.ts';
import type { Tree } from '../tree.ts';
import { both, NO_EVIDENCE, type Evidence } from '../values/evidence.ts';
import { union, UNTAINTED, type Taints } from '../values/taint.ts';
import type { Outcome } from '../values/tests.ts';
import { given, join, NOTHING, UNDEFINED, UNKNOWN, type Value } from '../values/value.ts';
import { handlesOf, type Callable, type Closure } from './handles.ts';
import { Cell, Memory, type Way } from './memory.ts';
import { Scope } from './scope.ts';
import type { Inputs, MissingField, NameUse, Reach, Reference, Trace } from './trace.ts';

/** A place that `return`, `break` or `continue` jumps to, with the ways that have arrived. */
export interface Target {
  readonly mark: number;
  readonly since: number;
  readonly ways: Way[];
}

/** A function that is running. */
export interface Frame {
  readonly target: Target;
  result: Value;
  /** Sees each returned value while the script's objects are as they were at that `return`. */
  readonly onReturn?: (value: Value) => void;
  /** Where `break` and `continue` go, innermost last. */
  readonly jumps: { readonly kind: 'break' | 'continue'; readonly target: Target }[];
}

/** The loops round the code that is running. */
export interface Loop {
  /** By the memory's clock. What is older can have changed on an earlier turn. */
  readonly since: number;
  /** It is the only loop, and goes through items, so each turn has an item of its own. */
  readonly isPerItem: boolean;
  readonly times: number;
  readonly isRepeated: boolean;
}

export const NO_LOOP: Loop = { since: 0, isPerItem: true, times: 1, isRepeated: false };

const DEEPEST = 400;

/** The state of one interpretation. What each kind of syntax does to it is in the files beside this one. */
export class Machine {
  readonly script: Script;
  readonly inputs: Inputs;
  readonly memory = new Memory();
  scope = new Scope();
  frame!: Frame;
  loop = NO_LOOP;
  evidence: Evidence = NO_EVIDENCE;
  /** False after a `return` or a `throw`, until another way joins. */
  isLive = true;
  /** How many of the branches round this code cannot be taken with these inputs. */
  ruledOut = 0;
  /** How many `try` blocks are round this code. */
  tries = 0;
  /** The taints that were parsed or tested since the innermost `try` began. */
  atRisk = UNTAINTED;
  /** The script has asked whether a reply has a code fence, so a slice of it cuts the fence off. */
  seeksFence = false;
  /** The script has n8n's model in hand. */
  hasModel = false;
  /** It adds to a list, or makes one, in a loop that is not over its items. */
  multiplies = false;

  /** The functions that are running, those of them that call themselves, and those that have not yet run. */
  readonly running = new Set<Callable>();
  readonly recursive = new Set<Callable>();
  readonly uncalled = new Map<Callable, Closure | undefined>();
  /** By node name, so that a change to an item shows wherever the script reads it again. */
  readonly items = new Map<string | undefined, Value>();
  /** All the taints that the script could have read. */
  seen = UNTAINTED;

  readonly references = new Map<number, Reference>();
  readonly missing: MissingField[] = [];
  readonly wholeReads: Reference[] = [];
  readonly forbidden: NameUse[] = [];
  readonly parameters: NameUse[] = [];
  readonly reaches: Reach[] = [];
  tested = UNTAINTED;
  cutParse: Trace['cutParse'];
  asksIfRun = false;
  varies = false;
  remembers = false;
  readonly undeclared: NameUse[] = [];
  /** The names of the globals and fields that the script has set so far, or has asked the type of. */
  readonly written = new Set<string | undefined>();
  counts = false;
  isOpaque = false;
  /** It ran out of steps, so some of the code was never looked at. */
  isCutShort = false;

  readonly #evaluate: (machine: Machine, tree: Tree) => Value;
  #steps: number;
  #depth = 0;

  constructor(script: Script, inputs: Inputs, evaluate: (machine: Machine, tree: Tree) => Value) {
    this.script = script;
    this.inputs = inputs;
    this.#evaluate = evaluate;
    this.#steps = 2000 + 4 * script.text.length;
  }

  evaluate(tree: Tree | null | undefined): Value {
    if (!tree) return UNDEFINED;
    if (!this.spend(1) || this.#depth > DEEPEST) {
      this.isCutShort = true;
      return UNKNOWN;
    }
    this.#depth++;
    const value = this.#evaluate(this, tree);
    this.#depth--;
    return value;
  }

  /** Counts work against a budget that grows with the script's length. False once it is used up. */
  spend(steps: number): boolean {
    return (this.#steps -= steps) > 0;
  }

  cell(value: Value, born = this.memory.clock): Cell {
    return new Cell(value, born);
  }

  target(): Target {
    return { mark: this.memory.mark, since: ++this.memory.clock, ways: [] };
  }

  /** Ends the present way at a target. */
  jump({ mark, ways }: Target): void {
    this.spend((this.memory.mark - mark) / 8);
    if (this.isLive) ways.push({ writes: this.memory.writesSince(mark), evidence: this.evidence });
    this.isLive = false;
  }

  /** Goes on from a target, with the present way and all that jumped there. */
  arrive(target: Target): void {
    if (target.ways.length === 0) return;
    this.jump(target);
    this.memory.undo(target.mark);
    this.evidence = this.memory.merge(target.ways, target.since);
    this.isLive = true;
  }

  /** Runs both sides of a test, and gives the value of either. */
  branch({ yes, no }: Outcome, onYes: () => Value | void, onNo?: () => Value | void): Value {
    const target = this.target();
    const value = join(this.#side(target, yes, onYes), this.#side(target, no, onNo));
    this.isLive = false;
    this.arrive(target);
    return value;
  }

  #side(target: Target, learnt: Evidence | undefined, run?: () => Value | void): Value {
    if (!learnt && this.inputs.turn) return NOTHING;
    const { evidence, isLive } = this;
    if (learnt) this.evidence = both(evidence, learnt);
    else this.ruledOut++;
    const result = run?.();
    const value = result && this.isLive ? given(result, learnt ?? NO_EVIDENCE) : NOTHING;
    this.jump(target);
    this.memory.undo(target.mark);
    if (!learnt) this.ruledOut--;
    this.evidence = evidence;
    this.isLive = isLive;
    return value;
  }

  /** Notes that the script is ready for this value to be missing. */
  expect(value: Value): void {
    for (const handle of handlesOf(value)) if (handle.is === 'missing') handle.field.isExpected = true;
  }

  /** Notes that a test looks at this value. */
  examine(value: Value): void {
    this.expect(value);
    this.tested = union(this.tested, value.taints);
    this.risk(value.taints);
  }

  risk(taints: Taints): void {
    if (this.tries > 0) this.atRisk = union(this.atRisk, taints);
  }

  reach(kind: Reach['kind'], does: string, span: Span, given: readonly Value[] = [], method?: string): void {
    const { times, isRepeated } = this.loop;
    this.reaches.push({ kind, does, span, given, method, times, isRepeated });
  }
}
