// How often an item can go round a loop. The loop is unrolled turn by turn, until no item goes on.
// A gate is a node on the loop that may end it: a branch, or code that counts.
import { fact } from '../../common/fact.ts';
import { flowOrder, mainInputs, type Follow } from '../../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import type { Turn } from '../../script/interpreter/trace.ts';
import { ANY_LENGTH, BOOLEAN, constant, range, UNKNOWN, type Value } from '../../script/values/value.ts';
import { flowOf, visitOf } from '../flow/flow.ts';
import { Solver } from '../flow/solver.ts';
import { isSameState } from '../flow/state.ts';
import { evaluationsOf, stateOn, type Visit } from '../flow/visit.ts';
import { followWithin, reversePostorder } from '../order.ts';
import { cyclesAmong, cycleThrough, itemLoops, repeatableOutputs } from './loops.ts';

/** A limit above this protects no one. */
const MOST_TURNS = 1000;

/** A loop that has compared no known numbers by this turn is not counting. */
const TURNS_WITHOUT_COUNT = 3;

/** The node visits that all loops of one workflow may take together. Code costs more visits, by its length. */
const MOST_VISITS = 20_000;
const CHARACTERS_PER_VISIT = 50;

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
    if (unrolled.isAtFixedPoint) return true;
  }
  return false;
}

/** Whether a node tests a number or a constant that the workflow itself works out. */
function mayCount(node: WorkflowNode): boolean {
  const { branching, code } = visitOf(node);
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
    const goesOn = within(gate).some((connection) => stateOn(connection, visits.get(gate)));
    if (!goesOn) return turn > 0 || (counts && visits.has(gate)) ? turn : undefined;
    if (unrolled.isAtFixedPoint || (!counts && turn >= TURNS_WITHOUT_COUNT)) break;
    for (const { code } of visits.values())
      for (const { site } of code) budget.visits -= site.script.text.length / CHARACTERS_PER_VISIT;
  }
  return undefined;
}

/** A loop that is solved one turn at a time. A turn ends at the gate, and the first begins where the loop is entered. */
class Unrolled {
  readonly #gate: WorkflowNode;
  readonly #members: ReadonlySet<WorkflowNode>;
  readonly #within: Follow;
  readonly #order: readonly WorkflowNode[];
  /** The nodes that can run several times in a turn. */
  readonly #inInnerLoop: ReadonlySet<WorkflowNode>;
  /** The loop has one entrance and is inside no other, so its counts of runs are exact. */
  readonly #isEnteredOnce: boolean;
  readonly #onEveryTurn = new Map<WorkflowNode, boolean>();
  /** By node, its latest visit, and the number of turns in which it has run. */
  readonly #latest = new Map<WorkflowNode, Visit>();
  readonly #runs = new Map<WorkflowNode, number>();
  /** The latest turn was just like the one before it, and so will all others be. */
  isAtFixedPoint = false;

  constructor(gate: WorkflowNode, loop: readonly WorkflowNode[], within: Follow) {
    this.#gate = gate;
    this.#members = new Set(loop);
    this.#within = within;
    this.#order = [...reversePostorder([gate], within).slice(1), gate];
    this.#inInnerLoop = new Set(cyclesAmong(this.#order.slice(0, -1), within).flat());
    const entrances = loop.flatMap(mainInputs).filter(({ from }) => !this.#members.has(from));
    this.#isEnteredOnce =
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
      carried: (connection, solved) => {
        if (connection.from === this.#gate) return stateOn(connection, before);
        if (this.#members.has(connection.from)) return solved;
        // Items enter from outside on the first turn only.
        return before ? undefined : stateOn(connection, flow.get(connection.from));
      },
      referred: (node, solved) =>
        this.#isOnEveryTurn(node) ? (solved ?? this.#latest.get(node)) : flow.get(node),
      turnAt: (node) => this.#turnAt(node, solver),
    });
    this.isAtFixedPoint = true;
    const { visits } = solver.solve([this.#order]);
    for (const [node, visit] of visits) {
      this.isAtFixedPoint &&= isSameState(visit.state, this.#latest.get(node)?.state);
      this.#latest.set(node, visit);
      // With several entrances, an item need not pass this node on its first turn.
      if (before || this.#isEnteredOnce || node === this.#gate)
        this.#runs.set(node, (this.#runs.get(node) ?? 0) + 1);
    }
    return visits;
  }

  #turnAt(reader: WorkflowNode, { visits }: Solver): Turn {
    const nodeOf = (name: string): WorkflowNode | undefined => reader.workflow.byName.get(name);
    return {
      runsOf: (name) => {
        const node = name === undefined ? reader : nodeOf(name);
        if (!node || !this.#isOnEveryTurn(node)) return ANY_LENGTH;
        this.isAtFixedPoint = false;
        // Of another node, n8n gives the index of its latest run.
        const runs = (this.#runs.get(node) ?? 0) - Number(node !== reader && !visits.has(node));
        return range(runs, this.#isEnteredOnce && !this.#inInnerLoop.has(node) ? runs : Infinity);
      },
      hasRun: (name) => {
        const node = nodeOf(name);
        if (!node || !this.#isOnEveryTurn(node)) return BOOLEAN;
        if (this.#latest.has(node) || visits.has(node)) return constant(true);
        return this.#isEnteredOnce ? constant(false) : BOOLEAN;
      },
      isDone: () => BOOLEAN,
      previousNode: UNKNOWN,
    };
  }

  /** Whether every way round passes the node. */
  #isOnEveryTurn(node: WorkflowNode): boolean {
    if (node === this.#gate) return true;
    if (!this.#members.has(node)) return false;
    if (!this.#onEveryTurn.has(node)) {
      const avoiding: Follow = (from) => (from === node ? [] : this.#within(from));
      this.#onEveryTurn.set(node, !cycleThrough(this.#gate, avoiding));
    }
    return this.#onEveryTurn.get(node)!;
  }
}

/** The connections that one item can follow again and again, since no counter closes them. */
export const uncountedOutputs: Follow = (node) => {
  const bounds = boundsOf(node.workflow);
  return repeatableOutputs(node).filter((link) => !bounds.has(link));
};

/** Those of them on which the item does not have to wait for a person's answer either. */
export const unattendedOutputs: Follow = (node) => {
  const { question } = behaviourOf(node);
  return question && !question.canTimeOut ? [] : uncountedOutputs(node);
};
