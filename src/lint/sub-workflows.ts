// A sub-workflow is part of the workflow that runs it. What is wrong in it is reported at the node that runs it.
import { fact } from '../common/fact.ts';
import { reach } from '../export/graph.ts';
import { parameterPath, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { calledWorkflow, inlineWorkflow, workflowKeys } from '../nodes/sub-workflow.ts';
import type { Context, Problem, Rule } from './rule.ts';

const inlineCallers = fact(({ steps }: Workflow) =>
  steps.filter((node) => !node.disabled && inlineWorkflow(node)),
);

/** What a rule finds in a workflow and in those that it holds inline. Every path starts at that workflow. */
export function problemsIn(workflow: Workflow, rule: Rule, context: Context): Problem[] {
  const problems: Problem[] = [];
  for (const problem of rule.check(workflow, context)) {
    const owner = problem.node?.workflow ?? workflow;
    problems.push(owner === workflow ? problem : atCaller(callerOf(workflow, owner), problem));
  }
  for (const caller of rule.coversInline ? [] : inlineCallers(workflow)) {
    for (const problem of problemsIn(inlineWorkflow(caller)!, rule, context))
      problems.push(atCaller(caller, problem));
  }
  return problems;
}

function callerOf({ steps }: Workflow, called: Workflow): WorkflowNode {
  const calledBy = (nodes: readonly WorkflowNode[]): Workflow[] =>
    nodes.flatMap((node) => calledWorkflow(node) ?? []);
  return steps.find((node) => reach(calledBy([node]), (inner) => calledBy(inner.steps)).has(called))!;
}

function atCaller(node: WorkflowNode, { message, fix, route, severity }: Problem): Problem {
  const path = parameterPath(node, ...workflowKeys(node));
  return {
    node,
    path,
    route,
    severity,
    message: `in the workflow that "${node.name}" runs, ${message}`,
    fix,
  };
}
