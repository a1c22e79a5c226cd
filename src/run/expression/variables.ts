// This file runs on both sides of the sandbox's wall, so it imports only types.
import type { Json, JsonObject } from '../../common/json.ts';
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
  /** Under the workflow setting Binary Mode: Combined, `$input` and `$('Node')` give an item's `json` in its place. */
  hasBareItems(): boolean;
  local(name: string): unknown;
  /** What the model passed to a tool under this key. */
  fromModel(key: string): unknown;
  surroundings(): Surroundings;
  /** The run's option of that name. */
  given(option: 'env' | 'vars'): Readonly<Record<string, string>> | undefined;
  /** A node's parameters with their defaults, and with expressions as they are written. */
  parameters(node: string): JsonObject;
  runCount(node: string): number;
  /** Fails the expression, or throws in Code. */
  fail(message: string): never;
  unsupported(feature: string): never;
}

export interface Surroundings {
  readonly runIndex: number;
  readonly prevNode: { readonly name?: string; readonly outputIndex?: number; readonly runIndex?: number };
  readonly workflow: JsonObject;
  readonly node: {
    readonly name: string;
    readonly version: number;
    readonly id?: Json;
    readonly webhookId?: Json;
  };
}

export type Variables = Record<string, () => unknown>;

function asGiven(reads: Reads, item: Item | undefined): unknown {
  return item && reads.hasBareItems() ? item.json : item;
}

function allAsGiven(reads: Reads, items: readonly (Item | undefined)[]): unknown {
  return reads.hasBareItems() ? items.map((item) => item?.json) : items;
}

/**
 * n8n's `$` names for one item. Each is read when it is used. Code sees its own changes to the input by every name.
 * An expression sees them only through the same property, since each call, such as `$input.first()`, gives it a copy.
 */
export function variablesFor(reads: Reads, itemIndex: number, isCode = false): Variables {
  const inputs: (Item | undefined)[] = [];
  // `$json` stays the same object when Code gives the item another `json`.
  let json: JsonObject | undefined;
  const input = (index: number): Item | undefined => {
    const found = (inputs[index] ??= reads.input(index));
    if (index === itemIndex) json ??= found?.json;
    return found;
  };
  const fields = (): unknown => input(itemIndex) && json;
  const called = (index: number): Item | undefined => (isCode ? input(index) : reads.input(index));
  const listed = (): (Item | undefined)[] =>
    Array.from({ length: reads.inputCount() }, (_, index) => called(index));
  let list: (Item | undefined)[] | undefined;
  const all = (): (Item | undefined)[] => (isCode ? (list ??= listed()) : listed());
  let items: (Item | undefined)[] | undefined;
  let item: Item | undefined;

  const older: Record<string, object> = {};
  const olderNodes = (index: number): object =>
    new Proxy(
      {},
      { get: (_, name) => (older[`${index} ${String(name)}`] ??= olderNode(reads, String(name), index)) },
    );

  return {
    $json: fields,
    $data: fields,
    $: () => (name?: string) => new NamedNode(reads, name || reads.surroundings().prevNode.name!, itemIndex),
    $input: () => ({
      get item() {
        return asGiven(reads, (item ??= called(itemIndex)));
      },
      first: () => asGiven(reads, list ? list[0] : called(0)),
      last: () => asGiven(reads, list ? list.at(-1) : called(reads.inputCount() - 1)),
      all: () => allAsGiven(reads, all()),
      get context() {
        return reads.context(reads.surroundings().prevNode.name!);
      },
      get params() {
        return reads.parameters(reads.surroundings().prevNode.name!);
      },
    }),
    // Code has these two as `item` and `items`.
    $$item: () => input(itemIndex),
    $$items: () => (items ??= listed()),
    $node: () => olderNodes(itemIndex),
    $item: () => (index: number) => ({ $node: olderNodes(index), $json: input(index)?.json }),
    $items: () => (name?: string, branch?: number, run?: number) =>
      name === undefined ? all() : reads.output(name, branch ?? 0, run),
  };
}

/** What `$('Node')` gives. The getters of an object literal would keep the whole run alive until a full collection. */
export class NamedNode {
  readonly isExecuted: boolean;
  readonly #reads: Reads;
  readonly #name: string;
  readonly #itemIndex: number;

  constructor(reads: Reads, name: string, itemIndex: number) {
    this.isExecuted = reads.hasRun(name);
    this.#reads = reads;
    this.#name = name;
    this.#itemIndex = itemIndex;
  }

  itemMatching = (index: number): unknown => asGiven(this.#reads, this.#reads.ancestor(this.#name, index));
  pairedItem = (index = this.#itemIndex): unknown => this.itemMatching(index);
  first = (branch?: number, run?: number): unknown => this.#at(0, branch, run);
  last = (branch?: number, run?: number): unknown => this.#at(-1, branch, run);
  all = (branch?: number, run?: number): unknown =>
    allAsGiven(this.#reads, this.#reads.output(this.#name, branch, run));

  #at(index: number, branch?: number, run?: number): unknown {
    return asGiven(this.#reads, this.#reads.outputItem(this.#name, index, branch, run));
  }

  get item(): unknown {
    return this.pairedItem();
  }

  get context(): unknown {
    return this.#reads.context(this.#name);
  }

  get params(): unknown {
    return this.#reads.parameters(this.#name);
  }

  toJSON(): never {
    return this.#reads.unsupported("$('…') as a value");
  }
}

function olderNode(reads: Reads, name: string, index: number): object {
  reads.hasRun(name);
  let item: Item | undefined;
  return {
    get json() {
      return (item ??= reads.positional(name, index)).json;
    },
    get data() {
      return (item ??= reads.positional(name, index)).json;
    },
    get context() {
      return reads.context(name);
    },
    get parameter() {
      return parametersOf(reads, name);
    },
    get runIndex() {
      return reads.runCount(name) - 1;
    },
    get binary() {
      return withoutContent((item ??= reads.positional(name, index)));
    },
  };
}

/** What is known about an item's files. */
export function withoutContent(item: Item | undefined): object {
  const files = Object.entries(item?.binary ?? {});
  const details = (file: JsonObject): object =>
    Object.fromEntries(Object.entries(file).filter(([key]) => key !== 'data'));
  return Object.fromEntries(files.map(([name, file]) => [name, details(file)]));
}

/** A resource locator gives its value. */
export function parametersOf(reads: Reads, node: string): object {
  return new Proxy(reads.parameters(node), {
    get(parameters, name: string) {
      const written = parameters[name];
      const value = (written as JsonObject | undefined)?.__rl ? (written as JsonObject).value : written;
      if (typeof value !== 'string' || !value.startsWith('=')) return value;
      return value.includes('{{')
        ? reads.unsupported(`reading "${name}" of "${node}", which is an expression`)
        : value.slice(1);
    },
  });
}
