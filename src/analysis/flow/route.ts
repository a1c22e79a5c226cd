import { mainInputs } from '../../export/graph.ts';
import type { Connection, WorkflowNode } from '../../export/workflow.ts';
import { flowOf, stateOn } from './flow.ts';
import type { State } from './state.ts';
import { marksIn, type Standing } from './value.ts';

const LONGEST_SEARCH = 500;

/**
 * The shortest route from a model to a node, along which its reply keeps a standing that `accepts`.
 * One whose items carry the reply comes first. On any other a node reads it by name.
 */
export function routeOf(
  model: WorkflowNode,
  end: WorkflowNode,
  accepts: (standing: Standing) => boolean = () => true,
): Connection[] | undefined {
  const isAccepted = ({ replies }: State): boolean => replies.has(model) && accepts(replies.get(model)!);
  const carriesReply = (state: State): boolean =>
    isAccepted(state) && marksIn(state.item).some(({ source }) => source === model);
  return routeWhere(model, end, carriesReply) ?? routeWhere(model, end, isAccepted);
}

function routeWhere(
  start: WorkflowNode,
  end: WorkflowNode,
  fits: (state: State) => boolean,
): Connection[] | undefined {
  const flow = flowOf(start.workflow);
  const onward = new Map<WorkflowNode, Connection | undefined>([[end, undefined]]);
  for (const node of onward.keys()) {
    if (onward.has(start) || onward.size > LONGEST_SEARCH) break;
    for (const input of mainInputs(node)) {
      const state = stateOn(input, flow);
      if (state && !onward.has(input.from) && fits(state)) onward.set(input.from, input);
    }
  }
  const route: Connection[] = [];
  for (let next = onward.get(start); next; next = onward.get(next.to)) route.push(next);
  return route.length > 0 ? route : undefined;
}
