// What the interpreter is given, and what it reports.
import type { Span } from '../../export/location.ts';
import type { Evidence } from '../values/evidence.ts';
import type { Taint, Taints } from '../values/taint.ts';
import type { Value } from '../values/value.ts';

/** What n8n shows a script. */
export interface Inputs {
  /** The fields of the item that arrives. */
  readonly item: Value;
  /** The fields of another node's items. The name is undefined where the script computes it. */
  itemOf(name: string | undefined): Value;
  /** What a model fills in, where the script is part of a tool. */
  readonly fromModel?: Value;
  /** Given where one turn of a loop is worked out. The script then takes only the branches that its values allow. */
  readonly turn?: Turn;
}

export interface Turn {
  /** How often a node has run before, and undefined for the script's own. */
  runsOf(name: string | undefined): Value;
  hasRun(name: string): Value;
  /** Whether a Loop Over Items has finished. */
  isDone(name: string): Value;
  readonly previousNode: Value;
}

/** A use of another node's items, or of the node's own input. */
export interface Reference {
  /** Undefined for the node's own input, and for a name that is computed. */
  readonly name: string | undefined;
  readonly span: Span;
  /**
   * `paired` follows the item back (`.item`), `current` takes the one at the same index (`$json`, `$node.x.json`),
   * `one` a fixed item (`.first()`), `all` the list, and `other` no item (`.params`, `.isExecuted`).
   */
  access: 'paired' | 'current' | 'one' | 'all' | 'other';
  /** It is in a `try`, or the script asks whether a node has run, so it is ready for one that has not. */
  isGuarded: boolean;
}

/** A read of a field that is certain not to be there. */
export interface MissingField {
  /** Undefined for the node's own input. */
  readonly nodeName: string | undefined;
  /** As far as the key that is missing, without the indexes of lists. */
  readonly path: readonly string[];
  /** What the last key was looked up in. */
  readonly holder: Value;
  readonly span: Span;
  /** Where the script has skipped a step on the way to an item's fields, the one that it lacks. */
  readonly skipped?: 'item' | 'index' | 'json';
  /** The script has a default for it, or tests for it. */
  isExpected: boolean;
}

/** A place where code can reach the network, the host or a model. */
export interface Reach {
  /** `code`, `expression` and `shell` run a text that they are given. An `expression` stays inside n8n. */
  readonly kind: 'request' | 'model' | 'code' | 'expression' | 'shell' | 'other';
  /** Completes "the code ...". */
  readonly does: string;
  readonly span: Span;
  /** A request's method, where it is written out. */
  readonly method?: string;
  /** Its arguments, such as a request's address and options. */
  readonly given: readonly Value[];
  /** The most times that it runs for one item. */
  readonly times: number;
  /** It is in a loop that does not simply go through a list, or in a function that calls itself. */
  readonly isRepeated: boolean;
}

export interface NameUse extends Span {
  readonly name: string;
}

/** What a script does with its inputs. Spans index the script's text. */
export interface Trace {
  /** An expression's value, or the fields of the items that code returns. */
  readonly result: Value;
  /** What holds for every item that the code returns. */
  readonly evidence: Evidence;
  /** Whether code can return more items than it got. */
  readonly count: 'one' | 'same' | 'several';
  /** Code comes to its end, and on no way with a value. */
  readonly returnsNothing: boolean;
  readonly references: readonly Reference[];
  readonly missing: readonly MissingField[];
  /** Where a whole item, or every item, becomes part of a text. */
  readonly wholeReads: readonly Reference[];
  /** The keys that an expression may not read. */
  readonly forbidden: readonly NameUse[];
  /** The variables that it reads, and that neither it nor n8n defines. */
  readonly undeclared: readonly NameUse[];
  /** The settings of its own node that it reads through `$parameter`. */
  readonly parameters: readonly NameUse[];
  readonly reaches: readonly Reach[];
  /** The taints that its `if`s and other tests look at. */
  readonly tested: Taints;
  /** The first parse of something that was cut out of a reply. */
  readonly cutParse: { readonly span: Span; readonly taint: Taint } | undefined;
  /** It reads the clock, the execution's id or a random number. */
  readonly varies: boolean;
  /** It uses the workflow's static data, which lasts from one turn to the next. */
  readonly remembers: boolean;
  /** It compares two numbers of which something is known, as the test of a counter does. */
  readonly counts: boolean;
  /** Some of it could not be followed. Its result then has all the taints that it could have read. */
  readonly isOpaque: boolean;
}
