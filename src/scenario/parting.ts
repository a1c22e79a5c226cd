// Where a run left the way to a node that a scenario names.
import { hostsOf, nodesBefore, reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { outputLabel } from '../nodes/ports.ts';
import { isTrigger } from '../nodes/triggers.ts';
import type { RunResult, Step } from '../run/types.ts';
import { nodesRun } from './coverage.ts';

/** The names of the nodes that a name in a scenario stands for. */
export type Pick = (name: string) => readonly string[];

export interface Evidence {
  readonly result: RunResult;
  readonly workflow: Workflow;
  readonly pick: Pick;
  /** The route, by node. */
  readonly steps: ReadonlyMap<string, readonly Step[]>;
}

/** The node itself if it ran, or else the nearest one before it that did, with the way that the run took from there. */
export function parting(
  name: string,
  { workflow, pick, steps, result }: Evidence,
): { node: string; hint?: string } {
  const ran = nodesRun(result, workflow);
  const itself = pick(name).find((node) => ran.has(node));
  if (itself !== undefined) return { node: itself };
  const targets = pick(name).flatMap((node) => workflow.byName.get(node) ?? []);
  const before = reach(targets, (node) =>
    ran.has(node.name) ? [] : [...nodesBefore(node), ...hostsOf(node)],
  );
  const last = result.route.findLast(({ node }) => before.has(workflow.byName.get(node)!));
  if (!last) {
    const trigger = [...before].find(isTrigger);
    const advice = trigger
      ? `: the run started at "${result.route[0]?.node}", so add \`start: ${trigger.name}\``
      : '';
    return { node: name, hint: `nothing that ran leads to "${name}"${advice}` };
  }
  const node = workflow.byName.get(last.node)!;
  const isTool = targets.some((target) => hostsOf(target).includes(node));
  const way = isTool ? 'did not call it' : wayFrom(node, steps.get(node.name)!);
  return { node: node.name, hint: `"${name}" was not reached: "${node.name}" ${way}` };
}

function wayFrom(node: WorkflowNode, steps: readonly Step[]): string {
  const taken = new Set(
    steps.flatMap(({ outputs }) => outputs.flatMap((items, at) => (items.length > 0 ? at : []))),
  );
  if (taken.size === 0) return 'put out no items';
  const labels = [...taken].flatMap((output) => outputLabel(node, output) ?? []);
  if (labels.length === 0) return 'was the last node on the way';
  return `sent its items to ${labels.map((label) => `"${label}"`).join(' and ')}`;
}
