import { own, type JsonObject } from '../../common/json.ts';
import type { Item, Turn } from '../state.ts';
import { attempt, NodeError } from '../stops.ts';

/** The result of `work`, or, for a node that goes on after an error, what `recover` makes of the error. */
export function guarded<T>(turn: Turn, work: () => T, recover: (error: NodeError) => T): T {
  const result = turn.continues ? attempt(work) : work();
  return result instanceof NodeError ? recover(result) : result;
}

export function errorItem({ message }: NodeError, index: number): Item {
  return { json: { error: message }, pairedItem: { item: index } };
}

export function fileOf({ binary = {} }: Item, name: string): JsonObject {
  const file = own(binary, name);
  if (!file) throw new NodeError(`the item has no binary field '${name}'`);
  return file;
}

/** Works on each item by itself. An item that fails becomes an error item, if the node goes on after errors. */
export function eachItem(turn: Turn, work: (item: Item, index: number) => Item | Item[]): Item[] {
  return turn.items.flatMap((item, index) =>
    guarded(
      turn,
      () => work(item, index),
      (error) => errorItem(error, index),
    ),
  );
}
