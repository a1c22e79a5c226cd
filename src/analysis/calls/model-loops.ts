import { fact } from '../../common/fact.ts';
import { groupBy } from '../../common/group-by.ts';
import { mainInputs, reach, shortestRoute, type Follow } from '../../export/graph.ts';
import {
  BASE,
  parameterPath,
  type Connection,
  type Workflow,
  type WorkflowNode,
} from '../../export/workflow.ts';
import { liveOutputs } from '../../nodes/catalog/ports.ts';
import { effectOf } from '../../nodes/effects/effect.ts';
import { asksModel, calledWorkflow, callsModel, entriesOf, runsModelWorkflow } from '../../nodes/models.ts';
import { calledId, runsSubWorkflow } from '../../nodes/sub-workflow.ts';
import {
  batchOutput,
  canRestart,
  cyclesAmong,
  followWithin,
  handsOutOnce,
  itemLoops,
  repeatableOutputs,
} from '../loops.ts';
import { boundsOf } from './bounds.ts';
import { alongside } from './branches.ts';
import { activeSubNodes } from './repeats.ts';

/** A loop in which one item costs a model call on every turn. */
export interface ModelLoop {
  /** The node that calls the model: on the loop, or on a branch that every turn takes. */
  readonly model: WorkflowNode;
  /** One turn, from where the item enters the loop. The last connection closes it. */
  readonly route: readonly Connection[];
  /** A counter or `$runIndex` provably ends it. */
  readonly isBounded: boolean;
  /** The model is beside a loop that fetches something, so each turn may bring it new items, such as a next page. */
  readonly mayBePaging?: boolean;
  /** The node by which a workflow runs itself, where that is the loop. */
  readonly caller?: WorkflowNode;
}

/** One for each group of nodes that lead to one another. `others` are the workflows in the same file. */
export function modelLoopsOf(workflow: Workflow, others: readonly Workflow[] = []): ModelLoop[] {
  return [...drawnLoopsOf(workflow, others), ...recursionsOf(workflow, others)];
}

function drawnLoopsOf(workflow: Workflow, others: readonly Workflow[]): ModelLoop[] {
  const { steps } = workflow;
  const loops = steps.some((node) => asksModel(node) || runsSubWorkflow(node)) ? itemLoops(workflow) : [];
  if (loops.length === 0) return [];
  const ahead = modelsAhead(steps.filter((node) => callsModel(node) || runsModelWorkflow(node, others)));
  return loops.flatMap((nodes): ModelLoop[] => {
    const repeated = costlyTurn(nodes, repeatableOutputs, ahead);
    if (!repeated) return [];
    const bounds = boundsOf(workflow);
    const unbounded: Follow = (node) => repeatableOutputs(node).filter((link) => !bounds.has(link));
    const endless = cyclesAmong(nodes, unbounded).flatMap((part) => costlyTurn(part, unbounded, ahead) ?? []);
    return [{ ...(endless[0] ?? repeated), isBounded: endless.length === 0 }];
  });
}

type ModelsAhead = ReadonlyMap<WorkflowNode, WorkflowNode>;

type Turn = Pick<ModelLoop, 'model' | 'route' | 'mayBePaging'>;

function costlyTurn(loop: readonly WorkflowNode[], follow: Follow, ahead: ModelsAhead): Turn | undefined {
  const within = followWithin(loop, follow);
  const turnThrough = (node: WorkflowNode): Connection[] =>
    fromEntrance(shortestRoute(node, (reached) => reached === node, within)!);
  const onLoop = loop.find((node) => ahead.get(node) === node);
  if (onLoop) return { model: onLoop, route: turnThrough(onLoop) };

  const members = new Set(loop);
  for (const node of loop) {
    const branches = alongside(node, within(node)).filter(isTakenEachTurn);
    const branch = branches.find(({ to }) => !members.has(to) && ahead.has(to));
    const model = branch && ahead.get(branch.to);
    if (model) return { model, route: turnThrough(node), mayBePaging: loop.some(fetches) };
  }
  return undefined;
}

function fetches(node: WorkflowNode): boolean {
  return (
    FETCHING.has(effectOf(node).kind) || (node.type === `${BASE}dataTable` && effectOf(node).kind === 'none')
  );
}

const FETCHING = new Set(['read', 'act', 'unknown']);

/** A Loop Over Items that has finished hands out no more batches, unless it is reset. */
function isTakenEachTurn({ from, output }: Connection): boolean {
  return !handsOutOnce(from) || output !== batchOutput(from) || canRestart(from);
}

/** For each node that leads to a model, the nearest one, which may be the node itself. */
function modelsAhead(models: readonly WorkflowNode[]): ModelsAhead {
  const ahead = new Map(models.map((model) => [model, model]));
  for (const [node, model] of ahead) {
    for (const link of mainInputs(node)) {
      if (!ahead.has(link.from) && repeatableOutputs(link.from).includes(link)) ahead.set(link.from, model);
    }
  }
  return ahead;
}

/** Each node's place in a search from the triggers, which meets a loop's entrance before the rest of it. */
const arrivalOrder = fact(({ nodes }: Workflow) => {
  const starts = nodes.filter((node) => mainInputs(node).length === 0);
  const reached = reach(starts, (node) => liveOutputs(node).map(({ to }) => to));
  return new Map([...reached].map((node, place) => [node, place]));
});

function fromEntrance(turn: readonly Connection[]): Connection[] {
  const places = turn.map(({ from }) => arrivalOrder(from.workflow).get(from) ?? Infinity);
  const entrance = places.indexOf(places.reduce((a, b) => Math.min(a, b)));
  return [...turn.slice(entrance), ...turn.slice(0, entrance)];
}

/** A file's recursions are found once, and not again for each of the thousands of workflows that it can hold. */
const recursionsByFile = new WeakMap<readonly Workflow[], Map<Workflow, ModelLoop[]>>();

function recursionsOf(workflow: Workflow, others: readonly Workflow[]): ModelLoop[] {
  if (!workflow.steps.some(runsSubWorkflow)) return [];
  if (others.length === 0) return recursionsAmong([workflow]);
  if (!recursionsByFile.has(others))
    recursionsByFile.set(
      others,
      groupBy(recursionsAmong(others), ({ caller }) => caller!.workflow),
    );
  return recursionsByFile.get(others)!.get(workflow) ?? [];
}

/** Each run of a sub-workflow starts afresh, so neither Loop Over Items nor `$runIndex` ends a recursion. */
function recursionsAmong(workflows: readonly Workflow[]): ModelLoop[] {
  const byId = groupBy(workflows, ({ json }) => json.id);
  const calleeOf: CalleeOf = (node) => calledWorkflow(node, byId.get(calledId(node)));
  const follow: Follow = (from) => [...liveOutputs(from), ...callsFrom(from, calleeOf)];
  const calling = new Set(workflows.filter(({ nodes }) => nodes.some(calleeOf)));
  const starts = [...calling].flatMap(({ nodes }) => nodes);
  const nodes = [...reach(starts, (node) => follow(node).map(({ to }) => to))];
  const ahead = modelsAhead(nodes.filter(asksModel));

  return cyclesAmong(nodes, follow).flatMap((loop): ModelLoop[] => {
    const within = followWithin(loop, follow);
    const calls = loop
      .flatMap(within)
      .filter((link): link is Call => 'caller' in link && calling.has(link.from.workflow));
    const model = calls.length > 0 && costlyTurn(loop, follow, ahead)?.model;
    if (!model) return [];
    // A loop through several workflows belongs to the one that has the model.
    const call = calls.find(({ from }) => from.workflow === model.workflow) ?? calls[0]!;
    const way = call.to === call.from ? [] : shortestRoute(call.to, (node) => node === call.from, within)!;
    return [{ model, route: [...way, call], isBounded: false, caller: call.caller }];
  });
}

type CalleeOf = (node: WorkflowNode) => Workflow | undefined;

/** Stands for a run of a sub-workflow, as if the node were wired to that workflow's trigger. */
interface Call extends Connection {
  /** The node itself, or one of its tools. */
  readonly caller: WorkflowNode;
}

function callsFrom(from: WorkflowNode, calleeOf: CalleeOf): Call[] {
  if (from.disabled) return [];
  return [...reach([from], (node) => activeSubNodes(node))].flatMap((caller) => {
    const called = calleeOf(caller);
    const path = parameterPath(caller, 'workflowId');
    return (called ? entriesOf(called) : []).map((to) => ({
      from,
      to,
      kind: 'main',
      output: 0,
      input: 0,
      path,
      caller,
    }));
  });
}
