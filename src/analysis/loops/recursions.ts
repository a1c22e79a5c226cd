// Workflows that run themselves, directly or through others.
import { fact } from '../../common/fact.ts';
import { activeSubNodes, reach, shortestRoute, type Follow } from '../../export/graph.ts';
import { parameterPath, type Connection, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { asksModel } from '../../nodes/models.ts';
import { liveOutputs } from '../../nodes/ports.ts';
import { calledWorkflow, entriesOf, workflowKeys } from '../../nodes/sub-workflow.ts';
import { followWithin } from '../order.ts';
import { cyclesAmong } from './loops.ts';
import { costlyTurn, modelsAhead, type ModelLoop } from './model-loops.ts';

/** Stands for a run of a sub-workflow, as if the node were wired to that workflow's trigger. */
interface Call extends Connection {
  /** The node itself, or one of its tools. */
  readonly caller: WorkflowNode;
}

const callsFrom = fact((from: WorkflowNode): Call[] => {
  if (from.disabled) return [];
  return [...reach([from], (node) => activeSubNodes(node))].flatMap((caller) => {
    const called = calledWorkflow(caller);
    const path = parameterPath(caller, ...workflowKeys(caller));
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
});

/** A file can hold thousands of workflows that call one another, so one search records the loops of all that it meets. */
const found = fact<Workflow, { loops?: ModelLoop[] }>(() => ({}));

/** Each run of a sub-workflow starts afresh, so neither Loop Over Items nor `$runIndex` ends a recursion. */
export function recursionsOf(workflow: Workflow): readonly ModelLoop[] {
  if (!workflow.steps.some(calledWorkflow)) return [];
  if (found(workflow).loops) return found(workflow).loops!;
  const isNew = (other: Workflow): boolean => !found(other).loops;
  const workflows = [
    ...reach([workflow], ({ steps }) => steps.flatMap((node) => calledWorkflow(node) ?? []).filter(isNew)),
  ];
  for (const one of workflows) found(one).loops = [];

  const follow: Follow = (from) => [...liveOutputs(from), ...callsFrom(from)];
  const nodes = workflows.flatMap(({ steps }) => steps);
  const ahead = modelsAhead(nodes.filter(asksModel));
  for (const loop of cyclesAmong(nodes, follow)) {
    const within = followWithin(loop, follow);
    const calls = loop.flatMap(within).filter((link): link is Call => 'caller' in link);
    const model = calls.length > 0 && costlyTurn(loop, follow, ahead)?.model;
    if (!model) continue;
    // A loop through several workflows belongs to the one that has the model.
    const call = calls.find(({ from }) => from.workflow === model.workflow) ?? calls[0]!;
    const way = call.to === call.from ? [] : shortestRoute(call.to, (node) => node === call.from, within)!;
    found(call.from.workflow).loops!.push({ model, route: [...way, call], caller: call.caller });
  }
  return found(workflow).loops!;
}
