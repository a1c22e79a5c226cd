import { UserError } from '../common/user-error.ts';
import { commonShape, type Shape } from './shape.ts';
import type { End } from './step.ts';

/** The outputs on which a node's declared item does not leave: a failed item, and all that a loop collected. */
const OTHER_ITEMS: readonly End['output'][] = ['error', 'done'];

/** What is known of the items in a workflow, as its nodes are written from first to last. */
export class Routes {
  readonly #feeding = new Map<string, readonly End[]>();
  readonly #shapes = new Map<string, Shape>();
  readonly #exits = new Map<string, readonly End['output'][]>();
  /** For each node that is read with `$`, some of the nodes that come after it. */
  readonly #after = new Map<string, Set<string>>();

  /** Adds a node whose sources are all written, and gives the shape of its input. */
  arrive(name: string, sources: readonly End[]): Shape {
    this.#feeding.set(name, sources);
    return commonShape(sources.map((end) => this.#leavingBy(end)));
  }

  #leavingBy({ from, output }: End): Shape {
    const isOther = OTHER_ITEMS.includes(output) && !this.#exits.get(from)!.includes(output);
    return isOther ? 'unknown' : this.#shapes.get(from)!;
  }

  leave(name: string, shape: Shape, exits: readonly string[] = []): void {
    this.#exits.set(name, exits);
    this.#shapes.set(name, shape);
  }

  /** The item of `earlier`, if a route leads from it to `name`. */
  shapeBefore(name: string, earlier: string): Shape | undefined {
    const after = this.#after.get(earlier) ?? new Set<string>();
    this.#after.set(earlier, after);
    const reached = new Set([name]);
    for (const node of this.#shapes.has(earlier) ? reached : []) {
      for (const { from } of this.#feeding.get(node)!) {
        if (from !== earlier && !after.has(from)) {
          reached.add(from);
          continue;
        }
        after.add(name);
        return this.#shapes.get(earlier);
      }
    }
    return undefined;
  }
}

/** Orders names so that each comes after its sources. */
export function sourcesFirst(sources: ReadonlyMap<string, readonly End[]>): string[] {
  const waiting = new Map([...sources].map(([name, ends]) => [name, ends.length]));
  const followers = new Map([...sources.keys()].map((name): [string, string[]] => [name, []]));
  for (const [name, ends] of sources) for (const { from } of ends) followers.get(from)!.push(name);
  const order = [...sources.keys()].filter((name) => waiting.get(name) === 0);
  for (const name of order) {
    waiting.delete(name);
    for (const next of followers.get(name)!) {
      waiting.set(next, waiting.get(next)! - 1);
      if (waiting.get(next) === 0) order.push(next);
    }
  }
  const [stuck] = waiting.keys();
  if (stuck !== undefined)
    throw new UserError(`node "${stuck}": a connection leads back to it. If the loop is meant, use backTo()`);
  return order;
}
