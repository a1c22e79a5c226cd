// Where routes meet before a node, so that what it reads may be there on only some of them.
import { fact } from '../common/fact.ts';
import { mainInputs } from '../export/graph.ts';
import type { Connection, WorkflowNode } from '../export/workflow.ts';
import { behaviourOf } from '../nodes/describe.ts';
import type { Merge } from '../nodes/description.ts';
import { liveOutputs, outputsOf } from '../nodes/ports.ts';
import { isInUse, type Site } from '../nodes/sites.ts';
import { isConditional } from '../script/conditional.ts';
import { interpret } from '../script/interpreter/interpret.ts';
import type { MissingField, Reference } from '../script/interpreter/trace.ts';
import { fieldOf, UNKNOWN } from '../script/values/value.ts';
import { visitOf } from './flow/flow.ts';
import { evaluationsOf, stateOn, type Visit } from './flow/visit.ts';
import { closesLoop } from './order.ts';
import { isUpstream, shareTrigger, triggersOf } from './upstream.ts';

interface Join {
  readonly merge: Merge | undefined;
  /** The connections that meet. The items of each go on to the reader, since nothing in between sorts them. */
  readonly routes: readonly Connection[];
  /** The nodes from there to the reader, without that one. */
  readonly between: readonly WorkflowNode[];
}

const MOST_STEPS_BACK = 20;
/** A node's scripts are interpreted again for each route. */
const MOST_ROUTES = 12;

/** The nearest place before a node, or at its input, where items arrive by one route or another. */
const joinBefore = fact((reader: WorkflowNode): Join | undefined => {
  const between: WorkflowNode[] = [];
  for (let node = reader; between.length < MOST_STEPS_BACK; between.push(node)) {
    const inputs = mainInputs(node);
    if (inputs.length === 0) return undefined;
    if (inputs.length > 1) {
      const { merge, batches } = behaviourOf(node);
      if (batches || between.some(maySort)) return undefined;
      return { merge, routes: inputs.slice(0, MOST_ROUTES), between };
    }
    node = inputs[0]!.from;
  }
  return undefined;
});

function maySort(node: WorkflowNode): boolean {
  const { branches, runsCode } = behaviourOf(node);
  return !!branches || runsCode === 'once' || outputsOf(node).ports.length !== 1;
}

function carriesItems(connection: Connection): boolean {
  const { from, output, to } = connection;
  const triggers = triggersOf(from.workflow).filter((trigger) => !trigger.disabled && leadsTo(trigger, to));
  // A manual trigger beside another is there for trying the workflow out.
  const real = triggers.filter((trigger) => behaviourOf(trigger).trigger!.kind !== 'manual');
  const exits = visitOf(from).branching?.exits.filter((exit) => exit.output === output) ?? [];
  return (
    liveOutputs(from).includes(connection) &&
    (exits.length === 0 || exits.some(({ isPossible }) => isPossible)) &&
    (real.length > 0 ? real : triggers).some((trigger) => leadsTo(trigger, from))
  );
}

function leadsTo(earlier: WorkflowNode, later: WorkflowNode): boolean {
  return earlier === later || isUpstream(earlier, later);
}

export interface MissingOnRoute {
  readonly route: Connection;
  readonly missing: readonly (MissingField & { readonly site: Site })[];
}

/**
 * A route whose items have nothing of what a node reads from its input, although those of another may. A node that finds
 * some of it there may be written for both, and a branch may be there to tell the routes apart.
 */
export function fieldsMissingOnRoute(visit: Visit): MissingOnRoute | undefined {
  if (visit.branching || visit.settings.length + visit.code.length === 0) return undefined;
  const join = joinBefore(visit.node);
  // The items that a Merge brings together are meant to differ.
  if (!join || join.merge || join.between.some((node) => behaviourOf(node).output.kind !== 'same'))
    return undefined;
  const readers = evaluationsOf(visit).filter(({ trace }) =>
    trace.references.some(({ name }) => name === undefined),
  );
  // What no route has is reported as such.
  if (readers.length === 0 || readers.some(({ trace }) => trace.missing.some((one) => !one.isExpected)))
    return undefined;
  // What only a later turn of a loop brings, such as feedback, is meant to be empty on the first.
  const returning = join.routes.filter(closesLoop);
  const isError = ({ path }: MissingField): boolean =>
    fieldOf(visit.arrival.item, path[0]!).taints.some(({ source }) => source.origin === 'failure');
  for (const route of returning.length > 0 ? returning : join.routes) {
    const item = stateOn(route, visitOf(route.from))?.item;
    if (!item?.fields) continue;
    const reads = readers.map(({ site }) =>
      interpret(site.script, { item, itemOf: () => UNKNOWN }).missing.map((one) => ({ ...one, site })),
    );
    if (reads.some(({ length }) => length === 0)) continue;
    const missing = reads
      .flat()
      .filter(
        (one) =>
          !one.isExpected && !isError(one) && !isConditional(one.site.script, one.span) && isInUse(one.site),
      );
    if (missing.length > 0 && carriesItems(route)) return { route, missing };
  }
  return undefined;
}

/** A route on which a read of an earlier node gives nothing or fails, since the route does not pass that node. */
export function routeAround(source: WorkflowNode, site: Site, reference: Reference): Connection | undefined {
  const { access, isGuarded, span } = reference;
  const join = joinBefore(site.node);
  if (!join || isGuarded || access === 'other' || join.between.includes(source)) return undefined;
  // Any other read than `.item` needs only that the node has run, which it may have on a parallel branch.
  const routes = !join.merge
    ? join.routes
    : access === 'paired'
      ? routesThrough(join, source, site.node)
      : [];
  const route = routes.find(
    (one) =>
      !leadsTo(source, one.from) &&
      (access === 'paired' || !shareTrigger(source, one.from)) &&
      carriesItems(one),
  );
  return route && !isConditional(site.script, span) ? route : undefined;
}

/** The connections to a Merge along which `.item` has to find the source, for one item or another. */
function routesThrough(
  { merge, routes, between }: Join,
  source: WorkflowNode,
  reader: WorkflowNode,
): readonly Connection[] {
  const { appends, pairs, keptInput } = merge!;
  if (appends) return [reader, ...between].every(takesEachItem) ? routes : [];
  const inputs =
    keptInput === undefined
      ? routes.filter(({ from }) => leadsTo(source, from)).map(({ input }) => input)
      : [keptInput];
  return pairs && new Set(inputs).size === 1 ? routes.filter(({ input }) => input === inputs[0]) : [];
}

function takesEachItem(node: WorkflowNode): boolean {
  const { count, runsCode } = behaviourOf(node);
  return count !== 'one' && runsCode !== 'once' && node.json.executeOnce !== true;
}
