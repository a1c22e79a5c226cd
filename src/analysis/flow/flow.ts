// The flow of a whole workflow, with its sub-nodes and the workflows that it runs.
import { fact } from '../../common/fact.ts';
import { hostsOf, mainOutputs, reach } from '../../export/graph.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { taintsFrom } from '../../nodes/decoding/sources.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { isSubNode } from '../../nodes/ports.ts';
import { calledWorkflow, entriesOf, nodesRunBy } from '../../nodes/sub-workflow.ts';
import { changed, union, UNTAINTED, type Taints } from '../../script/values/taint.ts';
import { hasUntrusted, openObject, type Value } from '../../script/values/value.ts';
import { groupsOf } from '../order.ts';
import { runnersOf } from '../upstream.ts';
import { Solver } from './solver.ts';
import { joinStates, UNKNOWN_STATE, type State } from './state.ts';
import { stateOn, type Flow, type Surroundings, type Visit } from './visit.ts';

/** What every node of a workflow gets and gives, when the workflow runs by itself. */
export const flowOf: (workflow: Workflow) => Flow = fact((workflow) =>
  solved(workflow, workflow.steps, caller([workflow], budgetOf(workflow))),
);

interface Budget {
  nodes: number;
  /** The first call that untrusted text goes into, and that a limit kept us from following. */
  cutShortAt?: WorkflowNode;
}

const budgetOf = fact<Workflow, Budget>(() => ({ nodes: MOST_CALLED_NODES }));

export function unfollowedCallIn(workflow: Workflow): WorkflowNode | undefined {
  flowOf(workflow);
  return budgetOf(workflow).cutShortAt;
}

export function visitOf(node: WorkflowNode): Visit {
  return flowOf(node.workflow).get(node)!;
}

/** How deep, and through how many nodes in all, calls are followed. Past that a call is one that we cannot follow. */
const DEEPEST_CALL = 4;
const MOST_CALLED_NODES = 2000;

function solved(
  workflow: Workflow,
  nodes: readonly WorkflowNode[],
  call: Surroundings['call'],
  entry?: State,
): Flow {
  const steps = new Set(nodes.filter((node) => !isSubNode(node)));
  const groups = groupsOf(workflow).map((group) =>
    group.length === 1 && steps.has(group[0]!) ? group : group.filter((node) => steps.has(node)),
  );
  const solver = new Solver({ workflow, call, startOf: () => UNKNOWN_STATE });
  if (entry) {
    for (const node of entriesOf(workflow))
      solver.visits.set(node, { ...solver.visitWith(node, entry), state: entry });
  }
  solver.solve(groups.filter((group) => group.length > 0 && !solver.visits.has(group[0]!)));
  for (const node of nodes) {
    if (steps.has(node)) continue;
    const arrivals = runnersOf(node).flatMap((runner) => solver.visits.get(runner)?.arrival ?? []);
    const arrival = anyOf(arrivals) ?? UNKNOWN_STATE;
    solver.visits.set(node, solver.visitWith(node, arrival, filledIn(node)));
  }
  return solver.visits;
}

/** The taints of what a model, or the caller of an MCP server, fills into a tool. */
export function toolTaints(tool: WorkflowNode): Taints {
  const hostsAsTool = (node: WorkflowNode): WorkflowNode[] =>
    node.outgoing.flatMap(({ kind, to }) => (kind === 'ai_tool' && !to.disabled ? to : []));
  const isReview = (node: WorkflowNode): boolean => !!behaviourOf(node).question;
  const unreviewed = new Set(hostsAsTool(tool));
  let taints = UNTAINTED;
  for (const host of reach(hostsAsTool(tool), (node) => (isReview(node) ? hostsOf(node) : []))) {
    if (isReview(host)) continue;
    const own = taintsFrom(host, behaviourOf(host).trigger?.kind === 'mcp' ? 'outsider' : 'reply');
    taints = union(
      taints,
      unreviewed.has(host) ? own : own.map((taint) => changed(taint, { check: 'passed', approval: 'given' })),
    );
  }
  return taints;
}

function filledIn(node: WorkflowNode): Value | undefined {
  const taints = toolTaints(node);
  return taints.length > 0 ? openObject(taints) : undefined;
}

/** Follows calls from the last of some workflows, each of which has called the next. */
function caller(callers: readonly Workflow[], budget: Budget): Surroundings['call'] {
  return (node, entry) => {
    const workflow = calledWorkflow(node);
    if (!workflow || callers.includes(workflow, 1)) return undefined;
    const nodes = nodesRunBy(workflow);
    const isTainted = hasUntrusted(entry.item);
    if (callers.length > DEEPEST_CALL || (budget.nodes -= nodes.length) < 0) {
      if (isTainted) budget.cutShortAt ??= node;
      return undefined;
    }
    const flow = solved(workflow, nodes, caller([...callers, workflow], budget), entry);
    return { flow: isTainted ? flow : undefined, state: returnedState(flow) ?? entry };
  };
}

/** A sub-workflow returns the items of whichever node runs last. */
function returnedState(flow: Flow): State | undefined {
  const states = [...flow.values()].flatMap((visit) => {
    const { node, outputs } = visit;
    if (isSubNode(node)) return [];
    const open = [...(outputs?.keys() ?? []), 0].filter(
      (output) => output >= 0 && !mainOutputs(node).some((one) => one.output === output),
    );
    return open.flatMap((output) => stateOn({ output }, visit) ?? []);
  });
  return anyOf(states);
}

function anyOf(states: readonly State[]): State | undefined {
  return states.length > 0 ? states.reduce((a, b) => joinStates(a, b)) : undefined;
}
