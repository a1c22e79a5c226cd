// Types for the outputs of a node that branches.
import type { Test } from './nodes/conditions.ts';
import type { IfUntyped, Mistake, Narrowed, Untyped } from './types.ts';

/** After a mistake elsewhere in the call, the test's type is not known. Untyped branches add no false errors to it. */
export type IfOutputs<Item, Tested> = [Test] extends [Tested]
  ? IfUntyped<Tested, Record<'true' | 'false', Item>, Record<'true' | 'false', Untyped>>
  : { true: Narrowed<Item, Tested, true>; false: Narrowed<Item, Tested, false> };

export type SwitchOutputs<Item, Case extends PropertyKey, Fallback> = Record<
  Case | (Fallback extends true ? 'otherwise' : never),
  Item
>;

/** An earlier chain is what one would write for a connection back to it. */
export interface NotAChain {
  readonly trail?: Mistake<'A branch adds new nodes. To go back to an earlier node on purpose, use backTo()'>;
}
