import type { Chain } from '../../builder/chain.ts';
import type { Expression, Value } from '../../builder/expression.ts';
import type { Table } from '../../builder/nodes/table.ts';
import type { Untyped } from '../../builder/types.ts';

export type Cells = Readonly<Record<string, Value<Untyped>>>;

/** One use of a queue in the workflow. */
export interface QueueCall {
  /** A node name that is free. So is any that starts with it. */
  readonly name: string;
  readonly queue: 'candidates' | 'review';
  /** The queue's name and columns. */
  readonly table: Table;
}

export interface RowCall extends QueueCall {
  readonly id: Expression<string>;
}

type Operation<Call> = (chain: Chain, call: Call) => Chain<Untyped, never>;

/** Where the queues are kept. Each operation adds nodes to a chain that has one item, and a failure must stop the run. */
export interface Store {
  /** Gives the row whose `item_id` is `id`, if there is one. It may leave out a row with a status in `undecided`. */
  readonly find: Operation<RowCall & { readonly undecided: readonly string[] }>;
  /** Replaces the row whose `item_id` is `id`, or adds it. `row` has every column. */
  readonly write: Operation<RowCall & { readonly row: Cells }>;
  /** Removes the row whose `item_id` is `id`, if there is one. */
  readonly remove: Operation<RowCall>;
  /** Gives every row. Only a digest needs it. */
  readonly list?: Operation<QueueCall>;
  /** Changes some cells of the row that matches `where`, and gives that row. By default, `find` and then `write`. */
  readonly update?: Operation<QueueCall & { readonly where: Cells; readonly row: Cells }>;
  /** Turns a default name, such as `Triage review`, into one that suits the store. */
  readonly tableName?: (name: string) => string;
  /** How to create the tables, in Markdown. It becomes a sticky note. */
  readonly setup?: (tables: readonly Table[]) => string;
  /** A pause before each item, for a store with a rate limit. */
  readonly secondsPerItem?: number;
}

/** Inside a loop, a node that matches no row must still give an item, or the loop ends early. */
export const GO_ON = { alwaysOutputData: true } as const;
