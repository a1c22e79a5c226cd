import { fact } from '../../common/fact.ts';
import { valueAt, type JsonObject } from '../../common/json.ts';
import { hostsOf, mainInputs } from '../../export/graph.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { describe } from '../../nodes/describe.ts';
import { hasCombinedBinaryMode, settingsOf } from '../defaults.ts';
import { ancestorOf } from '../pairing.ts';
import type { Item, Loop, Turn } from '../state.ts';
import { NodeError, Unsupported } from '../stops.ts';
import type { Reads } from './variables.ts';

/** The fields of the items that the code of Function or Function Item made. n8n 2 gives no such item to `$('…')` in an expression. */
export const MADE_IN_FUNCTIONS = new WeakSet<JsonObject>();

/** Answers what the expressions and code of one node ask. */
export function readsFor(turn: Turn): Reads {
  const { run, node, items, sources } = turn;
  const readable = (item: Item | undefined): Item | undefined =>
    item && MADE_IN_FUNCTIONS.has(item.json) && !describe(node).code ? undefined : item;
  return {
    inputCount: () => items.length,
    input: (index) => items.at(index),
    hasRun: (name) => run.history.has(named(turn, name).name),
    ancestor(name, index) {
      const item = items.at(index);
      if (!item) throw new NodeError(`there is no input item ${index}`);
      if (!run.history.has(name)) throw notRun(name);
      const ancestor = ancestorOf(run, item, sources, name);
      if (!ancestor) requireRoute(turn, name);
      return readable(ancestor);
    },
    output: (name, branch, runIndex) => outputOf(turn, name, branch, runIndex),
    outputItem: (name, index, branch, runIndex) => readable(outputOf(turn, name, branch, runIndex).at(index)),
    positional(name, index) {
      if (!run.pins.has(name)) requireRoute(turn, name);
      const item = outputOf(turn, name).at(index);
      if (!item) throw new NodeError(`"${name}" has no item ${index}`);
      return item;
    },
    context: (name) => contextOf(run.loops.get(name)),
    local: (name) => valueAt(turn.locals, [name]),
    fromModel: (key) => valueAt(turn.toolInput ?? items[0]?.json, [key]),
    hasBareItems: () => hasCombinedBinaryMode(run.workflow),
    surroundings: () => ({
      runIndex: run.history.get(node.name)?.length ?? 0,
      prevNode: {
        name: sources[0]?.previousNode,
        outputIndex: sources[0]?.previousNodeOutput,
        runIndex: sources[0]?.previousNodeRun,
      },
      workflow: { active: false, id: run.workflow.json.id ?? 'offline', name: run.workflow.name },
      node: { name: node.name, version: node.version, id: node.json.id, webhookId: node.json.webhookId },
    }),
    given: (option) => run.options[option],
    parameters: (name) => settingsOf(named(turn, name)),
    runCount: (name) => run.history.get(name)?.length ?? 0,
    fail(message) {
      throw new NodeError(message);
    },
    unsupported(feature) {
      throw new Unsupported(feature);
    },
  };
}

function named({ run }: Turn, name: string): WorkflowNode {
  const node = run.workflow.byName.get(name);
  if (!node) throw new NodeError(`there is no node named "${name}"`);
  return node;
}

function requireRoute(turn: Turn, name: string): void {
  if (branchTowards(turn.node, named(turn, name)) === undefined)
    throw new NodeError(`no connection leads from "${name}" to "${turn.node.name}"`);
}

function notRun(name: string): NodeError {
  return new NodeError(`Node '${name}' hasn't been executed`);
}

function outputOf(turn: Turn, name: string, branch?: number, runIndex?: number): readonly Item[] {
  const { history, pins } = turn.run;
  const output = branch ?? branchTowards(turn.node, named(turn, name)) ?? 0;
  const items =
    history
      .get(name)
      ?.at(runIndex ?? -1)
      ?.outputs.at(output) ?? pins.get(name);
  if (items) return items;
  throw history.has(name) ? new NodeError(`"${name}" has no such output or run`) : notRun(name);
}

const knownBranches = fact<WorkflowNode, Map<WorkflowNode, number | undefined>>(() => new Map());

/** The output of an earlier node that leads to this one by the shortest way. */
function branchTowards(node: WorkflowNode, earlier: WorkflowNode): number | undefined {
  const known = knownBranches(node);
  if (!known.has(earlier)) known.set(earlier, searchBranch(node, earlier));
  return known.get(earlier);
}

function searchBranch(node: WorkflowNode, earlier: WorkflowNode): number | undefined {
  const reached = new Set([node]);
  for (const child of reached) {
    for (const host of hostsOf(child)) reached.add(host);
    for (const { from, output } of mainInputs(child).toSorted((a, b) => a.input - b.input)) {
      if (from === earlier) return output;
      reached.add(from);
    }
  }
  return undefined;
}

function contextOf(loop: Loop | undefined): JsonObject {
  if (!loop) return {};
  return {
    currentRunIndex: loop.round,
    maxRunIndex: Math.ceil(loop.items.length / loop.batchSize),
    noItemsLeft: loop.handedOut >= loop.items.length,
    done: loop.done,
  };
}
