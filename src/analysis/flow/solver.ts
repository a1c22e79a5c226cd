// One solver to a fixed point. Shapes, taints and the bounds of loops are all read from its result.
import { mainInputs } from '../../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../../export/workflow.ts';
import { fixedCount } from '../../nodes/decoding/field-paths.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import type { Batches } from '../../nodes/description.ts';
import { errorOutput } from '../../nodes/ports.ts';
import type { Turn } from '../../script/interpreter/trace.ts';
import { union, UNTAINTED } from '../../script/values/taint.ts';
import { join, NOTHING, openObject, type Value } from '../../script/values/value.ts';
import { closesLoop } from '../order.ts';
import { isSameState, joinStates, UNKNOWN_STATE, widenState, type State } from './state.ts';
import { stateOn, visit, type Surroundings, type Visit } from './visit.ts';

/** What differs between the uses of the solver. */
export interface SolverOptions {
  readonly workflow: Workflow;
  readonly call: Surroundings['call'];
  /** The state in which a node starts that no item reaches. Undefined to leave it out. */
  readonly startOf: (node: WorkflowNode) => State | undefined;
  /** Replaces what a connection carries. */
  readonly carried?: (connection: Connection, solved: State | undefined) => State | undefined;
  /** Replaces the visit whose items a reference reads. */
  readonly referred?: (node: WorkflowNode, solved: Visit | undefined) => Visit | undefined;
  readonly turnAt?: (node: WorkflowNode) => Turn;
}

/** After this many visits a node's state loses detail, and after the second number it is left as it is. */
const EXACT_VISITS = 3;
const MOST_VISITS = 12;

/** How often the whole graph is swept again, for nodes that read one which comes later. */
const MOST_SWEEPS = 3;

export class Solver {
  readonly visits = new Map<WorkflowNode, Visit>();
  readonly #options: SolverOptions;
  readonly #counts = new Map<WorkflowNode, number>();
  /** The nodes to visit again, although the same arrives, and by node those that have read its items. */
  readonly #stale = new Set<WorkflowNode>();
  readonly #readers = new Map<WorkflowNode, Set<WorkflowNode>>();
  #anyItem: Value | undefined;

  constructor(options: SolverOptions) {
    this.#options = options;
  }

  /** Takes the nodes in the order that items flow, with those of each loop as one group. */
  solve(groups: readonly (readonly WorkflowNode[])[]): this {
    for (let sweep = 0; sweep === 0 || (sweep < MOST_SWEEPS && this.#stale.size > 0); sweep++)
      for (const group of groups) this.#solveGroup(group);
    return this;
  }

  #solveGroup(group: readonly WorkflowNode[]): void {
    const [first] = group;
    if (group.length === 1 && !mainInputs(first!).some(({ from }) => from === first))
      return void this.#step(first!, true);
    for (let next = 0; next <= group.length; next++) {
      while (group.reduce((changed, node) => this.#step(node, false) || changed, false));
      // Nothing enters the rest of the loop, so it starts anywhere.
      while (next < group.length && (this.visits.has(group[next]!) || !this.#step(group[next]!, true)))
        next++;
      if (next === group.length) return;
    }
  }

  /** Visits a node if what it depends on has changed, and says whether it did. */
  #step(node: WorkflowNode, mayStart: boolean): boolean {
    const before = this.visits.get(node);
    const { batches } = behaviourOf(node);
    let arrival =
      this.#arrivalAt(node) ?? before?.arrival ?? (mayStart ? this.#options.startOf(node) : undefined);
    if (!arrival) return false;
    if (before) {
      const count = (this.#counts.get(node) ?? 1) + 1;
      if (count > EXACT_VISITS || this.#options.turnAt) arrival = joinStates(before.arrival, arrival);
      if (count > EXACT_VISITS) arrival = widenState(arrival);
      const isStale = this.#stale.delete(node);
      if (
        count > MOST_VISITS ||
        (!isStale && isSameState(before.arrival, arrival) && !this.#isDoneLate(before))
      )
        return false;
      this.#counts.set(node, count);
    }
    const visited = this.visitWith(node, arrival);
    const after = batches
      ? { ...visited, outputs: this.#batchOutputs(node, batches, visited.arrival) }
      : visited;
    this.visits.set(node, after);
    if (!before || !isSameState(before.state, after.state))
      for (const reader of this.#readers.get(node) ?? []) this.#stale.add(reader);
    return true;
  }

  /** Whether items have come back to a Loop Over Items since its last visit, with the fields that it handed out. */
  #isDoneLate({ node, arrival, outputs }: Visit): boolean {
    const { batches } = behaviourOf(node);
    return (
      !!batches &&
      [...this.#batchOutputs(node, batches, arrival)].some(
        ([output, state]) => !isSameState(state, outputs?.get(output)),
      )
    );
  }

  visitWith(node: WorkflowNode, arrival: State, fromModel?: Value): Visit {
    const { call, turnAt } = this.#options;
    return visit(node, arrival, {
      call,
      fromModel,
      turn: turnAt?.(node),
      itemOf: (name) => this.#itemOf(node, name),
    });
  }

  #joined(connections: readonly Connection[], needsAll = false): State | undefined {
    const { carried } = this.#options;
    let all: State | undefined;
    for (const connection of connections) {
      const solved = stateOn(connection, this.visits.get(connection.from));
      const state = carried ? carried(connection, solved) : solved;
      if (state) all = all ? joinStates(all, state, needsAll) : state;
    }
    return all;
  }

  #arrivalAt(node: WorkflowNode): State | undefined {
    const inputs = mainInputs(node);
    const { merge } = behaviourOf(node);
    if (!merge?.pairs) return this.#joined(inputs);
    const needsAll = new Set(inputs.map(({ input }) => input)).size === inputs.length;
    const all = this.#joined(inputs, needsAll);
    const kept =
      merge.keptInput === undefined
        ? all
        : this.#joined(inputs.filter(({ input }) => input === merge.keptInput));
    return all && kept && kept !== all ? { ...all, item: kept.item, severalFrom: kept.severalFrom } : all;
  }

  /** Loop Over Items hands out what came from before the loop, and ends with what came back. */
  #batchOutputs(
    node: WorkflowNode,
    { output, size, reset }: Batches,
    arrival: State,
  ): Map<number, State | undefined> {
    const entering =
      (reset ? undefined : this.#joined(mainInputs(node).filter((input) => !closesLoop(input)))) ?? arrival;
    const returning = this.#joined(mainInputs(node).filter(closesLoop));
    const batch = fixedCount(size ?? 1) === 1 ? { ...entering, severalFrom: undefined } : entering;
    return new Map([
      [output, batch],
      [1 - output, returning && { ...returning, severalFrom: returning.severalFrom ?? entering.severalFrom }],
    ]);
  }

  #itemOf(reader: WorkflowNode, name: string | undefined): Value {
    const { workflow, referred, turnAt } = this.#options;
    if (name === undefined) return this.#itemOfAnyNode();
    const node = workflow.byName.get(name);
    if (!node) return UNKNOWN_STATE.item;
    const solved = this.visits.get(node);
    const source = referred ? referred(node, solved) : solved;
    if (!turnAt) this.#readers.set(node, (this.#readers.get(node) ?? new Set<WorkflowNode>()).add(reader));
    if (!source) return UNKNOWN_STATE.item;
    const failures = errorOutput(node);
    const failed = failures === undefined ? NOTHING : (source.outputs?.get(failures)?.item ?? NOTHING);
    return join(source.state?.item ?? UNKNOWN_STATE.item, failed);
  }

  /** For a reference whose name is computed. Working it out again at each use would be quadratic. */
  #itemOfAnyNode(): Value {
    if (this.#anyItem && this.visits.size > 500) return this.#anyItem;
    let taints = UNTAINTED;
    for (const { state } of this.visits.values()) if (state) taints = union(taints, state.item.allTaints);
    return (this.#anyItem = openObject(taints));
  }
}
