import type { Json } from '../common/json.ts';
import type { Finding } from '../lint/finding.ts';
import type { Verdict } from '../lint/verdict.ts';

/** How one workflow differs from its earlier self. It is plain data, and the secrets of both files are masked. */
export interface Comparison {
  /** The workflow's name, where a file holds several. */
  readonly workflow?: string;
  /** On the new workflow. One that was deleted has none. */
  readonly verdict?: Verdict;
  readonly concerns: readonly Concern[];
  readonly newFindings: readonly Finding[];
  readonly clearedFindings: readonly Finding[];
  readonly changes: readonly Change[];
}

/** A consequence of the changes that a reviewer should see first. */
export interface Concern {
  readonly kind:
    | 'new-action'
    | 'changed-action'
    | 'check-gone'
    | 'approval-gone'
    | 'branch-gone'
    | 'changed-recipient'
    | 'changed-host'
    | 'authentication-gone'
    | 'more-model-calls'
    | 'new-trigger'
    | 'activated';
  readonly node: string | null;
  readonly message: string;
}

/** `node` is the name in the new file, or the old name of a node that is gone. Null is the workflow itself. */
export type Change =
  | {
      readonly kind: 'added';
      readonly node: string;
      readonly type: string;
      readonly fields: readonly FieldChange[];
    }
  | { readonly kind: 'removed'; readonly node: string; readonly type: string }
  | { readonly kind: 'renamed'; readonly node: string; readonly from: string }
  | ({ readonly kind: 'rewired'; readonly node: string } & Rewiring)
  | ({ readonly kind: 'changed'; readonly node: string | null } & FieldChange);

/** The connections that one output of a node gained and lost. */
export interface Rewiring {
  /** `main`, or the kind of a sub-node's connection, such as `ai_tool`. */
  readonly connection: string;
  readonly output: number;
  /** The output's name, where the node has several. */
  readonly branch?: string;
  readonly connected: readonly End[];
  readonly disconnected: readonly End[];
}

export interface End {
  readonly node: string;
  readonly input: number;
}

/** A parameter or a setting. A side on which it is not set is left out. */
export interface FieldChange {
  /** Such as `options.temperature`, or `assignments[summary].value` for an entry of a list. */
  readonly field: string;
  readonly before?: Json;
  readonly after?: Json;
  /** For a prompt, code or any other long value: the lines that differ, with a few around them. */
  readonly lines?: readonly Line[];
}

/** `before` and `after` are its numbers in the two texts. A line that was removed or added has only one. */
export interface Line {
  readonly text: string;
  readonly before?: number;
  readonly after?: number;
}
