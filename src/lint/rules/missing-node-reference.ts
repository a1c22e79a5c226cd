import { flowOf } from '../../analysis/flow/flow.ts';
import { evaluationsOf } from '../../analysis/flow/visit.ts';
import { routeAround } from '../../analysis/joins.ts';
import { isStarted, isUpstream, runnersOf, shareTrigger } from '../../analysis/upstream.ts';
import { fact } from '../../common/fact.ts';
import { groupBy } from '../../common/group-by.ts';
import { mainInputs, reach } from '../../export/graph.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { isInUse, locationOf, type Site } from '../../nodes/sites.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import type { Reference } from '../../script/interpreter/trace.ts';
import { settingField } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';
import { isSpare } from '../spare.ts';

const reading = (name: string) => ({
  nodes: { Start: 'manualTrigger', Row: settingField('id', `={{ $('${name}').item.json.id }}`) },
  routes: ['Start > Row'],
});

export default {
  id: 'missing-node-reference',
  summary: 'A reference to a node that is gone, or cannot have run yet.',
  reason: `An expression or Code that names a node which is not there stops the run. So does one that asks for the
items of a node which has not run. \`.item\` needs more: a route from that node to this one.

The rule reads \`$('x')\`, \`$node["x"]\`, \`$node.x\`, \`$items("x")\`, \`$item(0).$node["x"]\` and older Python's
\`_('x')\`. It leaves alone comments, computed names, a \`$\` that the code declares itself, and disabled nodes. A
node on a parallel branch may have run, so \`.first()\` and \`.all()\` of one are fine. So is any node that exists,
behind \`isExecuted\` or in a \`try\`.

Where routes meet, \`.item\` of a node that only one of them passes is empty or fails on the others, and any read of a
node that belongs to another trigger fails. The same goes for a Merge that appends the routes, chooses the other one, or
has both at one input. That is a warning, unless a branch or a test in the script comes in between.

Under \`team\`, each lost name is one finding, a warning where the script is ready for a failure, and a note if only
spare nodes read it.`,
  severity: { strict: 'error', team: 'error' },
  examples: { bad: reading('Old name'), good: reading('Start') },
  *check(workflow, { preset }) {
    const isTeam = preset === 'team';
    // A lost name is reported once for each reader. Under `team` it is once in all, and `broken-connection` counts.
    const reported = new Set(isTeam ? workflow.looseConnections.flatMap(({ from, to }) => [from, to]) : []);
    // A warning about one route must not hide an error about the same name.
    const reportedOnRoute = new Set<string>();
    const flow = flowOf(workflow);
    const isNote = (node: WorkflowNode): boolean => isTeam && isSpare(node);
    const notes = new Map<string, Problem>();
    for (const node of workflow.steps) {
      if (!isTeam) for (const names of [reported, reportedOnRoute]) names.clear();
      let hasRouteFault = false;
      for (const { site, trace } of evaluationsOf(flow.get(node)!)) {
        for (const reference of trace.references) {
          const { name, span } = reference;
          const fault = name && !reported.has(name) && faultOf(site, name, reference);
          if (!fault || (fault.route && (hasRouteFault || reportedOnRoute.has(name))) || !isInUse(site))
            continue;
          // Two routes that each lack the other's node are one mistake.
          hasRouteFault ||= !!fault.route;
          const problem = { node, ...locationOf(site, span), ...fault };
          if (isNote(node)) {
            if (!notes.has(name)) notes.set(name, { ...problem, severity: 'info' });
            continue;
          }
          (fault.route ? reportedOnRoute : reported).add(name);
          // A script that catches the error goes on without the node's data.
          yield isTeam && reference.isGuarded ? { ...problem, severity: 'warning' } : problem;
        }
      }
    }
    for (const [name, note] of notes) if (!reported.has(name)) yield note;
  },
} satisfies Rule;

type Fault = Pick<Problem, 'message' | 'fix' | 'route' | 'severity'>;

function faultOf(site: Site, name: string, reference: Reference): Fault | undefined {
  const { node } = site;
  const { access, isGuarded } = reference;
  const source = node.workflow.byName.get(name);
  if (!source) {
    const likely = renamedNode(node, name);
    return {
      message: `"${node.name}" reads from "${name}", but no node has that name`,
      fix: likely
        ? `write "${likely}", if that is the node that is meant`
        : 'write the present name of the node, or add the node again',
    };
  }

  if (isUpstream(source, node)) return faultOnOneRoute(source, site, reference);
  // A trigger can answer its caller once the run is over.
  const runners = runnersOf(node).filter((runner) => isStarted(runner) && !isTrigger(runner));
  const isSubNodeRead = runnersOf(source)[0] !== source;
  if (isGuarded || access === 'other' || isSubNodeRead || runners.length === 0) return undefined;
  if (runners.some((runner) => isUpstream(source, runner))) return undefined;
  // A broken connection may be all that separates the two.
  if (node.workflow.looseConnections.length > 0 && !isStarted(source)) return undefined;

  if (runners.every((runner) => cannotHaveRun(source, runner))) {
    return {
      message: `"${node.name}" reads from "${name}", which cannot have run by then`,
      fix: `read from a node that comes before "${node.name}", or connect "${name}" ahead of it`,
    };
  }
  if (access !== 'paired') return undefined;
  return {
    message: `"${node.name}" asks for the matching item of "${name}", but no route leads from there to here`,
    fix: `connect "${name}" ahead of "${node.name}", for instance through a Merge, or use .first() in place of .item`,
  };
}

function faultOnOneRoute(source: WorkflowNode, site: Site, reference: Reference): Fault | undefined {
  const route = routeAround(source, site, reference);
  return (
    route && {
      route: [route],
      severity: 'warning',
      message: `"${site.node.name}" reads from "${source.name}", where the items that come by way of "${route.from.name}" have not been, so it gets nothing for them or stops the run`,
      fix: `read from a node that every route passes, or end each route with an Edit Fields that gives the value the same name; if both routes run at once, lead each to its own input of a Merge that combines them`,
    }
  );
}

function cannotHaveRun(source: WorkflowNode, reader: WorkflowNode): boolean {
  if (!shareTrigger(source, reader)) return true;

  return source === reader || (isUpstream(reader, source) && !isReachedWithout(source, reader));
}

/** Whether some trigger leads to `goal` by a route that does not pass `avoided`. */
function isReachedWithout(goal: WorkflowNode, avoided: WorkflowNode): boolean {
  const before = reach([goal], (node) =>
    mainInputs(node).flatMap(({ from }) => (from === avoided ? [] : from)),
  );
  return [...before].some(isTrigger);
}

/** Pasting a node adds a digit to its name, and retyping one changes its case or spaces. */
function stemOf(name: string): string {
  return name.toLowerCase().replace(/[\s\d]/g, '');
}

const nodesByStem = fact(({ nodes }: Workflow) => groupBy(nodes, ({ name }) => stemOf(name)));

function renamedNode({ workflow }: WorkflowNode, lost: string): string | undefined {
  const alike = nodesByStem(workflow).get(stemOf(lost));
  return alike?.length === 1 ? alike[0]!.name : undefined;
}
