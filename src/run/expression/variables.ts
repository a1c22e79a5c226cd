// This file runs on both sides of the sandbox's wall, so it imports only types.
import type { JsonObject } from '../../workflow/json.ts';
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

/** n8n's `$` names for one item. Each is read when it is used, and once, so that code can change what it gets. */
export function variablesFor(reads: Reads, itemIndex: number): Variables {
  const inputs: (Item | undefined)[] = [];
  const input = (index: number): Item | undefined => (inputs[index] ??= reads.input(index));
  let list: (Item | undefined)[] | undefined;
  const all = (): unknown =>
    (list ??= Array.from({ length: reads.inputCount() }, (_, index) => input(index)));
  const outputs = new Map<string, readonly Item[]>();
  const output = (...where: Parameters<Reads['output']>): unknown => {
    const key = JSON.stringify(where);
    if (!outputs.has(key)) outputs.set(key, reads.output(...where));
    return outputs.get(key);
  };

  const nodeNamed = (name: string): object => ({
    isExecuted: reads.hasRun(name),
    get item() {
      return reads.ancestor(name, itemIndex);
    },
    itemMatching: (index: number) => reads.ancestor(name, index),
    pairedItem: (index = itemIndex) => reads.ancestor(name, index),
    first: (branch?: number, run?: number) => reads.outputItem(name, 0, branch, run),
    last: (branch?: number, run?: number) => reads.outputItem(name, -1, branch, run),
    all: (branch?: number, run?: number) => output(name, branch, run),
    get context() {
      return reads.context(name);
    },
    get params() {
      return reads.unsupported("$('…').params");
    },
  });

  const olderNodes = (index: number): object =>
    new Proxy({}, { get: (_, name) => olderNode(reads, String(name), index) });

  return {
    $json: () => input(itemIndex)?.json,
    $data: () => input(itemIndex)?.json,
    $: () => (name?: string) => nodeNamed(name || reads.surroundings().prevNode.name!),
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
