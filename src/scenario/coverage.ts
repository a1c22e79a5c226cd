// Which nodes and branches of a workflow some runs have reached.
import { hostsOf } from '../export/graph.ts';
import type { Workflow } from '../export/workflow.ts';
import { isSubNode } from '../nodes/ports.ts';
import type { RunResult, Step } from '../run/types.ts';
import { branchesOf } from './branches.ts';
import { toolCalled, toolNamesIn, toolsIn } from './tools.ts';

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
export function nodesRun(result: RunResult, workflow: Workflow): ReadonlySet<string> {
  if (!NODES_RUN.has(result)) {
    const called = result.calls.flatMap(({ node, reply }) => {
      const tools = toolsIn(workflow).filter((tool) => hostsOf(tool).some(({ name }) => name === node));
      return toolNamesIn(reply).flatMap((name) => toolCalled(name, tools)?.name ?? []);
    });
    const listed = [...stepsIn(result.route), ...result.sent].map(({ node }) => node);
    NODES_RUN.set(result, new Set([...listed, ...called]));
  }
  return NODES_RUN.get(result)!;
}

export function addRun(reached: Reached, result: RunResult, workflow: Workflow): void {
  for (const node of nodesRun(result, workflow)) if (!reached.has(node)) reached.set(node, new Set());
  for (const { node, outputs } of result.route)
    for (const [at, items] of outputs.entries()) if (items.length > 0) reached.get(node)!.add(at);
}

/** Disabled nodes do not count, and of the sub-nodes only tools do. */
export function coverageOf(workflow: Workflow, reached: Reached): Coverage {
  const nodes = workflow.steps.filter(
    (node) => !node.disabled && (!isSubNode(node) || toolsIn(workflow).includes(node)),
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
