import { guardKind } from '../analysis/guards.ts';
import { destinationsOf } from '../analysis/hosts.ts';
import { maxModelCalls } from '../analysis/loops/model-calls.ts';
import { fact } from '../common/fact.ts';
import { nodesAfter, reach, subNodes } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { typeLabel } from '../nodes/catalog/type-label.ts';
import { effectOf } from '../nodes/effect.ts';
import { callsModel } from '../nodes/models.ts';
import { isManualTrigger, isTrigger } from '../nodes/triggers.ts';
import type { Concern } from './comparison.ts';
import { lostGates } from './gates.ts';
import { currentName, type Matching } from './match.ts';
import { changedParties } from './parties.ts';

/** What the changes mean for what a workflow can do, gravest first. Nothing here is masked yet. */
export function concernsOf(matching: Matching): Concern[] {
  const all = [actions, guards, lostGates, changedParties, modelCalls, starts].flatMap((find) => [
    ...find(matching),
  ]);
  // What is said of a new or changed action already names its host.
  const named = new Set(
    all.filter(({ kind }) => kind === 'new-action' || kind === 'changed-action').map(({ node }) => node),
  );
  return all.filter(({ kind, node }) => kind !== 'changed-host' || !named.has(node));
}

/** The nodes that a run can get to. Nodes copied from the canvas may come without a trigger, and then all count. */
const reachable = fact(({ nodes }: Workflow): Set<WorkflowNode> => {
  const triggers = nodes.filter(isTrigger);
  const next = (node: WorkflowNode): WorkflowNode[] => [...nodesAfter(node), ...subNodes(node)];
  return reach(triggers.length > 0 ? triggers : nodes, next);
});

function runs(node: WorkflowNode): boolean {
  return !node.disabled && reachable(node.workflow).has(node);
}

function acts(node: WorkflowNode): boolean {
  return effectOf(node).kind === 'act' || effectOf(node).kind === 'unknown';
}

/** Such as "makes an HTTP request to example.com". */
function deed(node: WorkflowNode): string {
  const hosts = destinationsOf(node).map(({ host }) => host ?? 'a host that is decided at run time');
  return effectOf(node).does + (hosts.length > 0 ? ` to ${hosts.join(' and ')}` : '');
}

function* actions({ after, predecessors }: Matching): Generator<Concern> {
  for (const node of after.nodes.filter(acts)) {
    const old = predecessors.get(node);
    const concern = (kind: Concern['kind'], says: string): Concern => ({
      kind,
      node: node.name,
      message: `"${node.name}" ${says}`,
    });
    const is = effectOf(node).kind === 'act' ? 'is' : 'may be';
    if (!old || !acts(old)) yield concern('new-action', `${is} a new outside action: it ${deed(node)}`);
    else if (runs(node) && !runs(old))
      yield concern('new-action', `did not run before, and now does: it ${deed(node)}`);
    else if (deed(old) !== deed(node))
      yield concern('changed-action', `acts differently: it ${deed(node)}, and no longer ${deed(old)}`);
  }
}

const GUARDS = [
  { kind: 'check', neededFor: callsModel, did: "checked a model's reply" },
  { kind: 'approval', neededFor: () => true, did: "waited for a person's answer" },
];

function* guards(matching: Matching): Generator<Concern> {
  const { before, after, successors } = matching;
  for (const { kind, did } of GUARDS.filter(({ neededFor }) => after.nodes.some(neededFor))) {
    for (const old of before.nodes.filter((node) => runs(node) && guardKind(node) === kind)) {
      const current = successors.get(old);
      if (current && runs(current) && guardKind(current) === kind) continue;
      const node = currentName(old, matching);
      yield { kind: 'check-gone', node, message: `"${node}" ${did}, and ${fateOf(current)}` };
    }
  }
}

function fateOf(guard: WorkflowNode | undefined): string {
  if (!guard) return 'is gone';
  if (guard.disabled) return 'is now disabled';
  return runs(guard) ? 'no longer does' : 'is no longer connected';
}

function* modelCalls({ before, after }: Matching): Generator<Concern> {
  const [old, most] = [maxModelCalls(before), maxModelCalls(after)];
  if (most <= old) return;
  const now =
    most === Infinity ? 'any number of model calls' : `up to ${most} model ${most === 1 ? 'call' : 'calls'}`;
  yield {
    kind: 'more-model-calls',
    node: null,
    message: `one item can now cause ${now}, where it was ${old || 'none'}`,
  };
}

function* starts({ before, after, predecessors }: Matching): Generator<Concern> {
  if (after.json.active === true && before.json.active !== true)
    yield { kind: 'activated', node: null, message: 'the workflow is now active, so its triggers start it' };
  for (const node of after.nodes.filter(
    (node) => isTrigger(node) && !node.disabled && !isManualTrigger(node),
  )) {
    const old = predecessors.get(node);
    if (old?.type === node.type && !old.disabled) continue;
    yield {
      kind: 'new-trigger',
      node: node.name,
      message: `"${node.name}" is a new way to start the workflow (${typeLabel(node)})`,
    };
  }
}
