import { isUnconnected, mainInputs, reach } from '../../export/graph.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { isSubNode } from '../../nodes/ports.ts';
import { orAccept } from '../accept.ts';
import { quoted } from '../quoted.ts';
import type { Problem, Rule } from '../rule.ts';
import { mayStartRun, unreachedIn } from '../spare.ts';

const nodes = { Start: 'manualTrigger', First: 'noOp', Second: 'noOp' };

export default {
  id: 'unreachable-node',
  summary: 'Steps that no trigger leads to.',
  reason: `n8n runs only what a trigger leads to, and says nothing of the rest. Steps that are joined to one another
and to no trigger have usually lost a connection. Each such group is one warning, and so is a workflow whose trigger
leads nowhere, or that has none.

Single spare nodes are one note together. Disabled nodes do not count, nor do nodes copied from the canvas without a
trigger. Where [\`broken-connection\`](broken-connection.md) reports a connection that may be the cause, this rule is
silent.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: {
    bad: { nodes, routes: ['First > Second'] },
    good: { nodes, routes: ['Start > First > Second'] },
  },
  *check(workflow, { isOn }) {
    const unreached = unreachedIn(workflow);
    if (unreached.size === 0 || (isOn('broken-connection') && hasBrokenRoute(workflow))) return;
    // Of two nodes with one name, the earlier has no connections, and `duplicate-name` says so.
    const idle = [...unreached].filter((node) => !node.disabled && workflow.byName.get(node.name) === node);
    const steps = idle.filter((node) => !isSubNode(node));
    const triggers = workflow.steps.filter(mayStartRun);
    if (triggers.length === 0) {
      if (workflow.name !== undefined && steps.length > 1)
        yield cutOff(steps, 'the workflow has no trigger', 'add a trigger, and connect it to');
      return;
    }
    if (steps.length > 1 && triggers.every(isUnconnected)) {
      yield cutOff(steps, `"${triggers[0]!.name}" leads nowhere`, `connect "${triggers[0]!.name}" to`);
      return;
    }

    // A sub-node that is wired backwards is a broken connection.
    const spare = idle.filter(
      (node) =>
        isSubNode(node) &&
        node.outgoing.length === 0 &&
        node.incoming.every(({ from }) => unreached.has(from)),
    );
    for (const group of groupsAmong(steps, unreached)) {
      if (group.length > 1)
        yield cutOff(group, 'no trigger leads there', 'connect a trigger or an earlier step to');
      else spare.push(group[0]!);
    }
    if (spare.length > 0) yield unused(spare);
  },
} satisfies Rule;

function hasBrokenRoute(workflow: Workflow): boolean {
  const { byName, looseConnections, malformedConnections } = workflow;
  return (
    malformedConnections.length > 0 ||
    looseConnections.some(({ from, to }) => byName.has(from) || unreachedIn(workflow).has(byName.get(to)!))
  );
}

/** The steps that are joined to one another, in either direction. */
function groupsAmong(steps: readonly WorkflowNode[], unreached: ReadonlySet<WorkflowNode>): WorkflowNode[][] {
  const left = new Set(steps);
  const groups: WorkflowNode[][] = [];
  for (const first of left) {
    const joined = reach([first], ({ incoming, outgoing }) =>
      [...incoming.map(({ from }) => from), ...outgoing.map(({ to }) => to)].filter((node) =>
        unreached.has(node),
      ),
    );
    groups.push([...joined].filter((node) => left.delete(node)));
  }
  return groups;
}

function cutOff(steps: readonly WorkflowNode[], cause: string, remedy: string): Problem {
  const node = steps.find((step) => mainInputs(step).length === 0) ?? steps[0]!;
  const names = [node, ...steps.filter((step) => step !== node)].map(({ name }) => name);
  return {
    node,
    path: [...node.path, 'name'],
    message: `${quoted(names)} never run, since ${cause}`,
    fix: `${remedy} "${node.name}"; if these steps are kept for later, select them and press D to deactivate them; ${orAccept('unreachable-node', 'if they are run by hand')}`,
  };
}

function unused(spare: readonly WorkflowNode[]): Problem {
  const node = spare[0]!;
  const [runs, them] = spare.length > 1 ? ['run', 'them'] : ['runs', 'it'];
  return {
    node,
    path: [...node.path, 'name'],
    message: `${quoted(spare.map(({ name }) => name))} never ${runs}, since no trigger leads there`,
    fix: `connect, deactivate or delete ${them}; ${orAccept('unreachable-node')}`,
    severity: 'info',
  };
}
