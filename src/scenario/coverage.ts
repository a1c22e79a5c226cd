// Which nodes and branches of a workflow some runs have reached.
import type { Workflow } from '../export/workflow.ts';
import { isSubNode } from '../nodes/ports.ts';
import type { RunResult, Step } from '../run/types.ts';
import { branchesOf } from './branches.ts';

export interface Coverage {
  readonly nodes: { readonly total: number; readonly missed: readonly string[] };
  readonly branches: {
    readonly total: number;
    readonly missed: readonly { readonly node: string; readonly branch: string }[];
  };
}

/** By the name of each node that ran, the outputs by which items left it. */
export type Reached = Map<string, Set<number>>;

/** The steps of a route, each followed by those of the sub-workflows that it ran. */
export function stepsIn(route: readonly Step[]): Step[] {
  return route.flatMap((step) => [step, ...(step.subRoutes ?? []).flatMap(stepsIn)]);
}

const NODES_RUN = new WeakMap<RunResult, ReadonlySet<string>>();

/** With the tools that a model called, which are no steps of the route. */
export function nodesRun(result: RunResult): ReadonlySet<string> {
  if (!NODES_RUN.has(result))
    NODES_RUN.set(result, new Set([...stepsIn(result.route), ...result.sent].map(({ node }) => node)));
  return NODES_RUN.get(result)!;
}

export function addRun(reached: Reached, result: RunResult): void {
  for (const node of nodesRun(result)) if (!reached.has(node)) reached.set(node, new Set());
  for (const { node, outputs } of result.route)
    for (const [at, items] of outputs.entries()) if (items.length > 0) reached.get(node)!.add(at);
}

/** Disabled nodes do not count, and of the sub-nodes only tools do. */
export function coverageOf(workflow: Workflow, reached: Reached): Coverage {
  const nodes = workflow.steps.filter(
    (node) => !node.disabled && (!isSubNode(node) || node.outgoing.some(({ kind }) => kind === 'ai_tool')),
  );
  const branches = nodes.flatMap((node) =>
    branchesOf(node).map((branch, output) => ({ node: node.name, branch, output })),
  );
  return {
    nodes: {
      total: nodes.length,
      missed: nodes.map(({ name }) => name).filter((name) => !reached.has(name)),
    },
    branches: {
      total: branches.length,
      missed: branches
        .filter(({ node, output }) => !reached.get(node)?.has(output))
        .map(({ node, branch }) => ({ node, branch })),
    },
  };
}
