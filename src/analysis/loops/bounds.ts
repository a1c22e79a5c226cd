// How often an item can go round a loop. The solver works the loop out turn by turn, until no item goes on.
import { fact } from '../../common/fact.ts';
import { flowOrder, mainInputs, shortestRoute, type Follow } from '../../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import type { Turn } from '../../script/interpreter/trace.ts';
import { ANY_LENGTH, BOOLEAN, constant, range, UNKNOWN, type Value } from '../../script/values/value.ts';
import { flowOf } from '../flow/flow.ts';
import { Solver } from '../flow/solver.ts';
import { isSameState } from '../flow/state.ts';
import { evaluationsOf, stateOn, type Visit } from '../flow/visit.ts';
import { followWithin, inRoundOrder } from '../order.ts';
import { cyclesAmong, itemLoops, repeatableOutputs } from './loops.ts';

/** A limit above this protects no one. */
const MOST_TURNS = 1000;

/** A loop that has compared no known numbers by this turn is not counting. */
const TURNS_WITHOUT_COUNT = 3;

/** The visits that all loops of one workflow may take, which keeps the work in proportion. Long code counts as several. */
const MOST_VISITS = 20_000;

/** The connections on a loop that a counter or `$runIndex` closes, with how often one item can pass each. */
export const boundsOf: (workflow: Workflow) => ReadonlyMap<Connection, number> = fact((workflow) => {
  const bounds = new Map<Connection, number>();
  const budget = { visits: MOST_VISITS };
  for (const loop of itemLoops(workflow)) {
    const within = followWithin(loop, repeatableOutputs);
    for (const gate of loop.filter(mayCount)) {
      const turns = turnsThrough(gate, loop, within, budget);
      if (turns !== undefined) for (const connection of within(gate)) bounds.set(connection, turns);
    }
  }
  return bounds;
});

/** Whether a branch sends every item on round its loop, since the values that it tests come out the same on each turn. */
export function isStuck(gate: WorkflowNode, loop: readonly WorkflowNode[]): boolean {
  if (!mayCount(gate)) return false;
  const within = followWithin(loop, repeatableOutputs);
  const unrolled = new Unrolled(gate, loop, within);
  for (let turn = 0; turn <= TURNS_WITHOUT_COUNT; turn++) {
    const { branching } = unrolled.next().get(gate) ?? {};
    const taken = branching?.counts ? branching.exits.filter(({ isPossible }) => isPossible) : [];
    if (taken.length !== 1 || !within(gate).some(({ output }) => output === taken[0]!.output)) return false;
    if (unrolled.isAtRest) return true;
  }
  return false;
}

/** Whether a node can turn an item away by something that the workflow itself works out. */
function mayCount(node: WorkflowNode): boolean {
  const { branching, code } = flowOf(node.workflow).get(node)!;
  const isComputed = ({ cases }: Value): boolean =>
    cases.some(({ kind, constant }) => kind === 'number' || constant !== undefined);
  return (
    !!branching?.operands.some(isComputed) || !!branching?.counts || code.some(({ trace }) => trace.counts)
  );
}

/** How often an item can go on round the loop from one of its nodes. Undefined if we see no end. */
function turnsThrough(
  gate: WorkflowNode,
  loop: readonly WorkflowNode[],
  within: Follow,
  budget: { visits: number },
): number | undefined {
  if ((budget.visits -= loop.length) < 0) return undefined;
  const unrolled = new Unrolled(gate, loop, within);
  let counts = false;
  for (let turn = 0; turn <= MOST_TURNS && (budget.visits -= loop.length) > 0; turn++) {
    const visits = unrolled.next();
    counts ||= [...visits.values()].some(
      (visit) => visit.branching?.counts || evaluationsOf(visit).some(({ trace }) => trace.counts),
    );
    if (!within(gate).some((connection) => stateOn(connection, visits.get(gate))))
      return turn > 0 || (counts && visits.has(gate)) ? turn : undefined;
    if (unrolled.isAtRest || (!counts && turn >= TURNS_WITHOUT_COUNT)) break;
    for (const { code } of visits.values())
      for (const { site } of code) budget.visits -= site.script.text.length / 50;
  }
  return undefined;
}

/** A loop that is solved one turn at a time. A turn ends at the gate, and the first begins where the loop is entered. */
class Unrolled {
  readonly #gate: WorkflowNode;
  readonly #members: ReadonlySet<WorkflowNode>;
  readonly #within: Follow;
  readonly #order: readonly WorkflowNode[];
  /** The nodes that can run several times in a turn, and whether the loop as a whole runs only once. */
  readonly #inInnerLoop: ReadonlySet<WorkflowNode>;
  readonly #runsOnce: boolean;
  readonly #isOnEveryTurn = new Map<WorkflowNode, boolean>();
  /** By node, its latest visit, and the number of turns in which it has run. */
  readonly #latest = new Map<WorkflowNode, Visit>();
  readonly #runs = new Map<WorkflowNode, number>();
  /** The latest turn was just like the one before it, and so will all others be. */
  isAtRest = false;

  constructor(gate: WorkflowNode, loop: readonly WorkflowNode[], within: Follow) {
    this.#gate = gate;
    this.#members = new Set(loop);
    this.#within = within;
    this.#order = [...inRoundOrder([gate], within).slice(1), gate];
    this.#inInnerLoop = new Set(cyclesAmong(this.#order.slice(0, -1), within).flat());
    const entrances = loop.flatMap(mainInputs).filter(({ from }) => !this.#members.has(from));
    this.#runsOnce =
      entrances.length === 1 &&
      flowOrder(gate.workflow).some((group) => group.length === loop.length && group.includes(gate));
  }

  next(): ReadonlyMap<WorkflowNode, Visit> {
    const { workflow } = this.#gate;
    const flow = flowOf(workflow);
    const before = this.#latest.get(this.#gate);
    const solver: Solver = new Solver({
      workflow,
      call: () => undefined,
      startOf: () => undefined,
      carried: (connection) => {
        if (connection.from === this.#gate) return stateOn(connection, before);
        return this.#members.has(connection.from)
          ? null
          : before
            ? undefined
            : stateOn(connection, flow.get(connection.from));
      },
      referred: (node, solved) => (this.#isSure(node) ? (solved ?? this.#latest.get(node)) : flow.get(node)),
      turnAt: (node) => this.#turnAt(node, solver),
    });
    this.isAtRest = true;
    const { visits } = solver.solve([this.#order]);
    for (const [node, visit] of visits) {
      this.isAtRest &&= isSameState(visit.state, this.#latest.get(node)?.state);
      this.#latest.set(node, visit);
      // With several entrances, an item need not pass this node on its first turn.
      if (before || this.#runsOnce || node === this.#gate)
        this.#runs.set(node, (this.#runs.get(node) ?? 0) + 1);
    }
    return visits;
  }

  #turnAt(reader: WorkflowNode, { visits }: Solver): Turn {
    const nodeOf = (name: string): WorkflowNode | undefined => reader.workflow.byName.get(name);
    return {
      runsOf: (name) => {
        const node = name === undefined ? reader : nodeOf(name);
        if (!node || !this.#isSure(node)) return ANY_LENGTH;
        this.isAtRest = false;
        // Of another node, n8n gives the index of its latest run.
        const runs = (this.#runs.get(node) ?? 0) - Number(node !== reader && !visits.has(node));
        return range(runs, this.#runsOnce && !this.#inInnerLoop.has(node) ? runs : Infinity);
      },
      hasRun: (name) => {
        const node = nodeOf(name);
        if (!node || !this.#isSure(node)) return BOOLEAN;
        return this.#latest.has(node) || visits.has(node)
          ? constant(true)
          : this.#runsOnce
            ? constant(false)
            : BOOLEAN;
      },
      isDone: () => BOOLEAN,
      previousNode: UNKNOWN,
    };
  }

  /** Whether every way round passes the node. */
  #isSure(node: WorkflowNode): boolean {
    if (!this.#members.has(node) || node === this.#gate) return node === this.#gate;
    if (!this.#isOnEveryTurn.has(node)) {
      const avoiding: Follow = (from) => (from === node ? [] : this.#within(from));
      this.#isOnEveryTurn.set(
        node,
        !shortestRoute(this.#gate, (reached) => reached === this.#gate, avoiding),
      );
    }
    return this.#isOnEveryTurn.get(node)!;
  }
}

/** The connections that an item can follow without limit. With `byPeople`, a question to a person is a limit too. */
export function unboundedOutputs(workflow: Workflow, byPeople: boolean): Follow {
  const bounds = boundsOf(workflow);
  return (node) => {
    const { question } = behaviourOf(node);
    return byPeople && question && !question.canTimeOut
      ? []
      : repeatableOutputs(node).filter((link) => !bounds.has(link));
  };
}
