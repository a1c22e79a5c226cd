// This file runs on both sides of the sandbox's wall, so it imports only types.
import type { JsonObject } from '../../common/json.ts';
import type { Item } from '../state.ts';

/** All that an expression or a Code node can learn about its run. Only JSON goes in and out. */
export interface Reads {
  inputCount(): number;
  input(index: number): Item | undefined;
  /** Throws for a name that no node has. */
  hasRun(node: string): boolean;
  ancestor(node: string, index: number): Item | undefined;
  output(node: string, branch?: number, run?: number): readonly Item[];
  /** A negative index counts from the end. */
  outputItem(node: string, index: number, branch?: number, run?: number): Item | undefined;
  /** The item at the same position, as the older `$node` finds it. */
  positional(node: string, index: number): Item;
  context(node: string): JsonObject;
  surroundings(): Surroundings;
  unsupported(feature: string): never;
}

export interface Surroundings {
  readonly runIndex: number;
  readonly prevNode: { readonly name?: string; readonly outputIndex?: number; readonly runIndex?: number };
  readonly workflow: JsonObject;
}

export type Variables = Record<string, () => unknown>;

type Output = (...where: Parameters<Reads['output']>) => unknown;

/** n8n's `$` names for one item. Each is read when it is used, and once, so that code can change what it gets. */
export function variablesFor(reads: Reads, itemIndex: number): Variables {
  const inputs: (Item | undefined)[] = [];
  const input = (index: number): Item | undefined => (inputs[index] ??= reads.input(index));
  let list: (Item | undefined)[] | undefined;
  const all = (): unknown =>
    (list ??= Array.from({ length: reads.inputCount() }, (_, index) => input(index)));
  const outputs = new Map<string, readonly Item[]>();
  const output: Output = (...where) => {
    const key = JSON.stringify(where);
    if (!outputs.has(key)) outputs.set(key, reads.output(...where));
    return outputs.get(key);
  };

  const olderNodes = (index: number): object =>
    new Proxy({}, { get: (_, name) => olderNode(reads, String(name), index) });

  return {
    $json: () => input(itemIndex)?.json,
    $data: () => input(itemIndex)?.json,
    $: () => (name?: string) =>
      new NamedNode(reads, name || reads.surroundings().prevNode.name!, itemIndex, output),
    $input: () => ({
      get item() {
        return input(itemIndex);
      },
      first: () => input(0),
      last: () => input(reads.inputCount() - 1),
      all,
      get context() {
        return reads.context(reads.surroundings().prevNode.name!);
      },
      get params() {
        return reads.unsupported('$input.params');
      },
    }),
    $node: () => olderNodes(itemIndex),
    $item: () => (index: number) => ({ $node: olderNodes(index), $json: input(index)?.json }),
    $items: () => (name?: string, branch?: number, run?: number) =>
      name === undefined ? all() : output(name, branch ?? 0, run),
    $itemIndex: () => itemIndex,
    $position: () => itemIndex,
    $runIndex: () => reads.surroundings().runIndex,
    $prevNode: () => reads.surroundings().prevNode,
    $workflow: () => reads.surroundings().workflow,
    $mode: () => 'manual',
    $execution: () => ({
      id: '1',
      mode: 'test',
      resumeUrl: 'http://localhost:5678/webhook-waiting/1',
      resumeFormUrl: 'http://localhost:5678/form-waiting/1',
      get customData() {
        return reads.unsupported('$execution.customData');
      },
    }),
  };
}

/** What `$('Node')` gives. The getters of an object literal would keep the whole run alive until a full collection. */
export class NamedNode {
  readonly isExecuted: boolean;
  readonly #reads: Reads;
  readonly #name: string;
  readonly #itemIndex: number;
  readonly #output: Output;

  constructor(reads: Reads, name: string, itemIndex: number, output: Output) {
    this.isExecuted = reads.hasRun(name);
    this.#reads = reads;
    this.#name = name;
    this.#itemIndex = itemIndex;
    this.#output = output;
  }

  itemMatching = (index: number): unknown => this.#reads.ancestor(this.#name, index);
  pairedItem = (index = this.#itemIndex): unknown => this.itemMatching(index);
  first = (branch?: number, run?: number): unknown => this.#reads.outputItem(this.#name, 0, branch, run);
  last = (branch?: number, run?: number): unknown => this.#reads.outputItem(this.#name, -1, branch, run);
  all = (branch?: number, run?: number): unknown => this.#output(this.#name, branch, run);

  get item(): unknown {
    return this.pairedItem();
  }

  get context(): unknown {
    return this.#reads.context(this.#name);
  }

  get params(): never {
    return this.#reads.unsupported("$('…').params");
  }

  toJSON(): never {
    return this.#reads.unsupported("$('…') as a value");
  }
}

function olderNode(reads: Reads, name: string, index: number): object {
  reads.hasRun(name);
  return {
    get json() {
      return reads.positional(name, index).json;
    },
    get data() {
      return reads.positional(name, index).json;
    },
    get context() {
      return reads.context(name);
    },
    get parameter() {
      return reads.unsupported('$node[…].parameter');
    },
    get runIndex() {
      return reads.unsupported('$node[…].runIndex');
    },
  };
}
