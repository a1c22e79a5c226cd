import { fact } from '../../common/fact.ts';
import { mainInputs, type Follow } from '../../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { effectOf } from '../../nodes/effect.ts';
import { callsModel } from '../../nodes/models.ts';
import { errorOutput } from '../../nodes/ports.ts';
import { expressionsOf } from '../../nodes/sites.ts';
import { calledWorkflow } from '../../nodes/sub-workflow.ts';
import { isExpression } from '../../script/segments.ts';
import { flowOf } from '../flow/flow.ts';
import { followWithin, rankOf } from '../order.ts';
import { unattendedOutputs, uncountedOutputs } from './bounds.ts';
import {
  alongside,
  carriesBatches,
  cyclesAmong,
  cycleThrough,
  handsOutOnce,
  itemLoops,
  repeatableOutputs,
} from './loops.ts';

/** A loop in which one item costs a model call on every turn. */
export interface ModelLoop {
  /** The node that calls the model: on the loop, or on a branch that every turn takes. */
  readonly model: WorkflowNode;
  /** One turn, from where the item enters the loop. The last connection closes it. */
  readonly route: readonly Connection[];
  /** What provably ends it, or holds it up on every turn. */
  readonly bound?: 'counter' | 'person';
  /** A node that can fetch new items on each turn, such as the next page, so that no item need go round twice. */
  readonly pager?: WorkflowNode;
  /** The node by which a workflow runs itself, where that is the loop. */
  readonly caller?: WorkflowNode;
}

/** A node on a loop that may keep a counter which we cannot follow: in static data, or in code that we cannot read. */
export function hiddenCounterOn({ route }: ModelLoop): WorkflowNode | undefined {
  const visits = route.map(({ from }) => flowOf(from.workflow).get(from));
  const comparesSizes = route.some(({ from }) =>
    behaviourOf(from).branches?.rules.some(({ conditions }) =>
      conditions.some(({ test }) => test === 'less' || test === 'greater'),
    ),
  );
  return visits.find((visit) =>
    visit?.code.some(({ trace }) => trace.remembers || (trace.isOpaque && comparesSizes)),
  )?.node;
}

/** One for each group of nodes that lead to one another. */
export const modelLoopsOf: (workflow: Workflow) => readonly ModelLoop[] = fact((workflow) =>
  costlyLoops(workflow, callsModel),
);

/** The loops with no known model call, but with a node that we cannot look into and that may make one. */
export function doubtfulLoopsOf(workflow: Workflow): ModelLoop[] {
  const sure = new Set(modelLoopsOf(workflow).flatMap(({ route }) => route.map(({ from }) => from)));
  const isDoubtful = (node: WorkflowNode): boolean =>
    !node.disabled &&
    (effectOf(node).kind === 'unknown' || (!!behaviourOf(node).subWorkflow && !calledWorkflow(node)));
  return costlyLoops(workflow, isDoubtful).filter(({ route }) => !route.some(({ from }) => sure.has(from)));
}

function costlyLoops(workflow: Workflow, costs: (node: WorkflowNode) => boolean): ModelLoop[] {
  const loops = itemLoops(workflow);
  if (loops.length === 0) return [];
  const ahead = modelsAhead(workflow.steps.filter(costs));
  return loops.flatMap((nodes): ModelLoop[] => {
    const repeated = costlyTurn(nodes, repeatableOutputs, ahead);
    if (!repeated) return [];
    const endless = (follow: Follow): ModelLoop[] =>
      cyclesAmong(nodes, follow).flatMap((part) => costlyTurn(part, follow, ahead) ?? []);
    const [uncounted] = endless(uncountedOutputs);
    if (!uncounted) return [{ ...repeated, bound: 'counter' }];
    const unattended = endless(unattendedOutputs);
    return [unattended.find(({ pager }) => !pager) ?? unattended[0] ?? { ...uncounted, bound: 'person' }];
  });
}

/** For each node that leads to a model, the nearest one, which may be the node itself. */
type ModelsAhead = ReadonlyMap<WorkflowNode, WorkflowNode>;

export function modelsAhead(models: readonly WorkflowNode[]): ModelsAhead {
  const ahead = new Map(models.map((model) => [model, model]));
  for (const [node, model] of ahead) {
    for (const link of mainInputs(node)) {
      if (!ahead.has(link.from) && repeatableOutputs(link.from).includes(link)) ahead.set(link.from, model);
    }
  }
  return ahead;
}

/** A turn of the loop that costs a model call, on the loop itself or on a branch that the turn also takes. */
export function costlyTurn(
  loop: readonly WorkflowNode[],
  follow: Follow,
  ahead: ModelsAhead,
): ModelLoop | undefined {
  const within = followWithin(loop, follow);
  const turnThrough = (node: WorkflowNode, model: WorkflowNode): ModelLoop => {
    const route = oneTurn(node, within);
    return { model, route, pager: pagerOn(route, node) };
  };
  const onLoop = loop.find((node) => ahead.get(node) === node);
  if (onLoop) return turnThrough(onLoop, onLoop);

  const members = new Set(loop);
  for (const node of loop) {
    const branch = alongside(node, within(node)).find(
      (link) => isTakenEachTurn(link) && !members.has(link.to) && ahead.has(link.to),
    );
    if (branch) return turnThrough(node, ahead.get(branch.to)!);
  }
  return undefined;
}

/** The shortest way round through a node, from where the loop is entered. */
export function oneTurn(node: WorkflowNode, within: Follow): Connection[] {
  const turn = cycleThrough(node, within)!;
  const ranks = turn.map(({ from }) => rankOf(from));
  const entrance = ranks.indexOf(ranks.reduce((a, b) => Math.min(a, b)));
  return [...turn.slice(entrance), ...turn.slice(0, entrance)];
}

/** A Loop Over Items that has finished hands out no more batches, unless it is reset. */
function isTakenEachTurn(link: Connection): boolean {
  return !carriesBatches(link) || isExpression(behaviourOf(link.from).batches?.reset);
}

/** A fetch before the model brings new items if it asks for something else each time, or the turn changes the store. */
function pagerOn(route: readonly Connection[], costly: WorkflowNode): WorkflowNode | undefined {
  // A failure that is tried again, or a list that is handed back to its loop, is the same item.
  const isSameItem = ({ from, output }: Connection): boolean =>
    output === errorOutput(from) || (from === route.at(-1)!.to && handsOutOnce(from));
  if (route.some(isSameItem)) return undefined;
  const nodes = route.map(({ from }) => from);
  const writes = nodes.some(
    (node) => effectOf(node).kind === 'store' || (effectOf(node).kind === 'act' && !fetches(node)),
  );
  const before = nodes.slice(0, nodes.indexOf(costly) + Number(!callsModel(costly)));
  return before.find((node) => fetches(node) && (writes || expressionsOf(node).length > 0));
}

/** Whether a node may bring data in from outside the run. */
export function fetches(node: WorkflowNode): boolean {
  const { effect, request, output, trigger } = behaviourOf(node);
  if (effect.kind === 'read' || effect.kind === 'unknown' || request) return true;
  if (effect.kind !== 'none' || output.kind !== 'own' || trigger) return false;
  return output.value.taints.some(({ source }) => source.origin === 'fetched');
}
