// The taint engine. A rule declares sources, sinks and sanitisers, and gets the flows from one to the other.
import { fact } from '../common/fact.ts';
import type { JsonPath } from '../common/json.ts';
import { mainInputs } from '../export/graph.ts';
import type { Location } from '../export/location.ts';
import { parameterPath, type Connection, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { automaticMapping } from '../nodes/mapping.ts';
import { isInUse } from '../nodes/sites.ts';
import { afterStep, type Origin, type Taint, type Taints } from '../script/values/taint.ts';
import { flowOf, toolTaints } from './flow/flow.ts';
import { taintsIn, type Setting } from './flow/settings.ts';
import { inEffect, type State } from './flow/state.ts';
import { stateOn, type Flow, type Visit } from './flow/visit.ts';

/** A place where a node takes a value in. */
export interface Sink extends Location {
  readonly taints: Taints;
}

interface TaintRule<S extends Sink> {
  readonly sources: readonly Origin[];
  /** The places in a node that matter. */
  readonly sinks: (visit: Visit) => Iterable<S>;
  /** A taint that one of these accepts is harmless at that sink. It has the checks and approvals of its route. */
  readonly sanitisers: readonly ((taint: Taint, sink: S, visit: Visit) => boolean)[];
}

/** A source that reaches a sink. */
export interface TaintFlow<S extends Sink> {
  readonly taint: Taint;
  readonly sink: S;
  readonly visit: Visit;
  /** The flow that the visit is in, which is a sub-workflow's where the source lies in its caller. */
  readonly flow: Flow;
}

/** The flows, by the node that has the sink. */
export function taintFlows<S extends Sink>(
  workflow: Workflow,
  { sources, sinks, sanitisers }: TaintRule<S>,
): Map<WorkflowNode, [TaintFlow<S>, ...TaintFlow<S>[]]> {
  const found = new Map<WorkflowNode, [TaintFlow<S>, ...TaintFlow<S>[]]>();
  const own = flowOf(workflow);
  for (const flow of flowsWithin(workflow)) {
    for (const visit of flow.values()) {
      const { node, arrival } = visit;
      if (node.disabled) continue;
      for (const sink of sinks(visit)) {
        for (const written of sink.taints) {
          const { source } = written;
          // What starts inside a sub-workflow is reported when that one is checked.
          if (!sources.includes(source.origin) || (flow !== own && flow.has(source.node))) continue;
          const taint = isToolTaint(node, written) ? written : inEffect(written, arrival);
          if (sanitisers.some((accepts) => accepts(taint, sink, visit))) continue;
          const earlier = found.get(node);
          if (earlier) earlier.push({ taint, sink, visit, flow });
          else found.set(node, [{ taint, sink, visit, flow }]);
        }
      }
    }
  }
  return found;
}

/** Whether a model fills the value into this tool. It does so anew on each call, so no earlier check covers it. */
export function isToolTaint(node: WorkflowNode, { source }: Taint): boolean {
  return node.outgoing.length > 0 && toolTaints(node).some((taint) => taint.source === source.root);
}

/** The workflow's own flow, and those of the sub-workflows that it hands untrusted text to. */
const flowsWithin = fact((workflow: Workflow): readonly Flow[] => {
  const flows = [flowOf(workflow)];
  for (const flow of flows) for (const { called } of flow.values()) if (called) flows.push(called);
  return flows;
});

/** Something that a node takes in. `keys` lead from its parameters. */
export interface Intake extends Sink {
  readonly keys: JsonPath;
  readonly setting?: Setting;
}

/** The settings that n8n evaluates. It drops those that the editor hides. */
export function settingsInUse({ settings }: Visit): Setting[] {
  return settings.filter(({ value, parts }) => value.allTaints.length > 0 && isInUse(parts[0]!.site));
}

/** Everything that a node takes in: its settings, the whole item if it uses that, and what its code sends. */
export function intakesOf(visit: Visit): Intake[] {
  const { node, arrival, code } = visit;
  const intake = (keys: JsonPath, taints: Taints, setting?: Setting): Intake => ({
    path: parameterPath(node, ...keys),
    keys,
    taints,
    setting,
  });
  const { responds, request } = describe(node);
  const whole = automaticMapping(node) ?? (responds === 'item' ? ['respondWith'] : undefined);
  const intakes = settingsInUse(visit).map((setting) =>
    intake(setting.braced.keys, setting.value.allTaints, setting),
  );
  if (whole) intakes.unshift(intake(whole, arrival.item.allTaints));
  for (const { site, trace } of code) {
    const sent = trace.reaches.filter(({ kind, method }) => kind === 'request' && method && method !== 'GET');
    intakes.push(
      intake(
        site.keys,
        trace.isOpaque ? trace.result.allTaints : taintsIn(sent.flatMap(({ given }) => given)),
      ),
    );
  }
  // A model that fills in nothing still decides whether its tool runs.
  const decided = toolTaints(node);
  const taints = request?.hasPlaceholders ? decided : afterStep(decided, { form: 'figure' });
  return decided.length > 0 ? [...intakes, { path: [...node.path, 'type'], keys: [], taints }] : intakes;
}

const LONGEST_SEARCH = 500;

/**
 * The shortest route from a taint's source to a node. It prefers one whose items carry the taint to one on which the
 * node reads it with `$('Name')`, and one on which the taint stays bad to one that guards it.
 */
export function routeOf(
  taint: Taint,
  end: WorkflowNode,
  flow: Flow,
  isBad: (taint: Taint) => boolean = () => true,
): Connection[] | undefined {
  const { node: start, root } = taint.source;
  if (isToolTaint(end, taint)) return end.outgoing.slice(0, 1);
  const staysBad = (state: State): boolean =>
    isBad(inEffect({ ...taint, check: 'none', approval: 'none' }, state));
  const carries = (state: State): boolean =>
    staysBad(state) && state.item.allTaints.some(({ source }) => source.root === root);
  return (
    routeWhere(start, end, flow, carries) ??
    routeWhere(start, end, flow, staysBad) ??
    routeWhere(start, end, flow)
  );
}

/** The shortest route between two nodes on which every connection carries a state that fits. */
export function routeWhere(
  start: WorkflowNode,
  end: WorkflowNode,
  flow: Flow,
  fits: (state: State) => boolean = () => true,
): Connection[] | undefined {
  const onward = new Map<WorkflowNode, Connection | undefined>([[end, undefined]]);
  for (const node of onward.keys()) {
    if (onward.has(start) || onward.size > LONGEST_SEARCH) break;
    const inputs = mainInputs(node).filter((input) => {
      const state = stateOn(input, flow.get(input.from));
      return state && fits(state);
    });
    for (const input of inputs) if (!onward.has(input.from)) onward.set(input.from, input);
  }
  const route: Connection[] = [];
  for (let next = onward.get(start); next; next = onward.get(next.to)) route.push(next);
  return route.length > 0 ? route : undefined;
}
