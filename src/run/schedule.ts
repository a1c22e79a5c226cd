import { fact } from '../common/fact.ts';
import { toNumber, valueAt } from '../common/json.ts';
import { mainInputs, mainOutputs, nodesAfter, nodesBefore, reach } from '../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../export/workflow.ts';
import { settingsOf } from './settings.ts';
import type { Item, Ports, Source, Task } from './state.ts';
import { Unsupported } from './stops.ts';

/** What has reached a node with several inputs so far. */
interface Gathering {
  readonly inputs: (readonly Item[] | undefined)[];
  readonly sources: (Source | undefined)[];
}

/** Nodes that were copied from the canvas have no settings, and get the current order where they are pasted. */
function hasLegacyOrder({ json }: Workflow): boolean {
  return json.settings != null && valueAt(json.settings, ['executionOrder']) !== 'v1';
}

const inputCount = fact((node: WorkflowNode): number =>
  mainInputs(node).reduce((most, { input }) => Math.max(most, input + 1), 1),
);

const MOST_INPUTS = 100;

/** The lowest node on the canvas first, so that the highest ends on top of the stack. */
const stackingOrder = fact((node: WorkflowNode): Connection[] => {
  const place = ({ to }: Connection, axis: number): number => toNumber(valueAt(to.json, ['position', axis]));
  return mainOutputs(node).toSorted((a, b) => place(b, 1) - place(a, 1) || place(b, 0) - place(a, 0));
});

function upstreamOf(node: WorkflowNode): Set<WorkflowNode> {
  return reach(nodesBefore(node), nodesBefore);
}

/** Decides which node runs next. n8n finishes one branch before the next; its legacy order takes turns. */
export class Schedule {
  readonly #legacy: boolean;
  readonly #due: Task[];
  readonly #ran = new Set<WorkflowNode>();
  readonly #gatherings = new Map<WorkflowNode, Gathering[]>();

  constructor(start: Task) {
    this.#legacy = hasLegacyOrder(start.node.workflow);
    this.#due = [start];
  }

  next(): Task | undefined {
    for (;;) {
      const task = (this.#legacy ? this.#due.shift() : this.#due.pop()) ?? this.#stopWaiting();
      if (!task || !this.#legacy || task.inputs[0]!.length > 0) return task;
    }
  }

  send(node: WorkflowNode, runIndex: number, outputs: Ports): void {
    this.#ran.add(node);
    for (const { to, output, input } of this.#legacy ? mainOutputs(node) : stackingOrder(node)) {
      const items = outputs[output];
      // Under the legacy order, an empty output counts as having arrived at any input but the first.
      if (!items || (items.length === 0 && !(this.#legacy && input > 0))) continue;
      const source = { previousNode: node.name, previousNodeOutput: output, previousNodeRun: runIndex };
      if (inputCount(to) === 1) this.#due.push({ node: to, inputs: [items], sources: [source] });
      else {
        const wasWaiting = this.#gatherings.has(to);
        this.#gather(to, input, items, source);
        if (this.#legacy && !wasWaiting && this.#gatherings.has(to)) this.#pullIn(to, node, outputs, source);
      }
    }
  }

  /** The legacy order starts the branches that a waiting node lacks, with an empty item, even those that an If passed over. */
  #pullIn(waiting: WorkflowNode, sender: WorkflowNode, outputs: Ports, source: Source): void {
    const isDue = (node: WorkflowNode): boolean => this.#due.some((task) => task.node === node);
    const siblings = new Set(nodesAfter(sender));
    const isFed = (node: WorkflowNode): boolean =>
      mainOutputs(sender).some(({ to, output }) => to === node && outputs[output]?.length);
    for (const other of nodesBefore(waiting)) {
      if (this.#ran.has(other) || isFed(other)) continue;
      let first: WorkflowNode | undefined = other;
      for (const earlier of new Set([other, ...upstreamOf(other)])) {
        if (isDue(earlier) || (earlier !== other && siblings.has(earlier))) first = undefined;
        if (!first || this.#ran.has(earlier)) break;
        first = earlier;
      }
      const isAfterNothing =
        first && upstreamOf(first).has(sender) && !outputs[source.previousNodeOutput]?.length;
      if (first && !isAfterNothing)
        this.#due.push({ node: first, inputs: [[{ json: {} }]], sources: [source] });
    }
  }

  #gather(node: WorkflowNode, input: number, items: readonly Item[], source: Source): void {
    if (inputCount(node) > MOST_INPUTS)
      throw new Unsupported(`more than ${MOST_INPUTS} inputs of "${node.name}"`);
    const open = this.#gatherings.get(node) ?? [];
    this.#gatherings.set(node, open);
    let gathering = open.find(({ inputs }) => !inputs[input]);
    if (!gathering)
      open.push((gathering = { inputs: Array.from({ length: inputCount(node) }), sources: [] }));
    gathering.inputs[input] = items;
    gathering.sources[input] = source;
    if (gathering.inputs.every(Boolean)) this.#due.push(this.#release(node, gathering));
  }

  #release(node: WorkflowNode, gathering: Gathering): Task {
    const open = this.#gatherings.get(node)!;
    open.splice(open.indexOf(gathering), 1);
    if (open.length === 0) this.#gatherings.delete(node);
    return { node, inputs: gathering.inputs.map((items) => items ?? []), sources: gathering.sources };
  }

  /** When nothing else is left, a node runs with the inputs that it has, unless it needs them all. */
  #stopWaiting(): Task | undefined {
    for (const [node, [gathering]] of this.#gatherings) {
      const [first, second] = gathering!.inputs;
      if (!this.#legacy && settingsOf(node).mode === 'chooseBranch' && !(first && second)) continue;
      if (this.#gatherings.size > 1 && this.#waitsForAnother(node)) continue;
      return this.#release(node, gathering!);
    }
    return undefined;
  }

  #waitsForAnother(node: WorkflowNode): boolean {
    return [...upstreamOf(node)].some((parent) => parent !== node && this.#gatherings.has(parent));
  }
}
