// The approvals and branches that stood between the start of a run and an action, and no longer do. Nothing is masked yet.
import { isSink } from '../analysis/actions.ts';
import { flowOf, toolTaints } from '../analysis/flow/flow.ts';
import { triggersOf } from '../analysis/upstream.ts';
import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { flowOrder, mainInputs, mainOutputs, subNodes } from '../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../export/workflow.ts';
import { behaviourOf, isBranching } from '../nodes/describe.ts';
import { effectOf } from '../nodes/effect.ts';
import { isSubNode, liveOutputs, outputLabel } from '../nodes/ports.ts';
import { isTrigger } from '../nodes/triggers.ts';
import type { Standing } from '../script/values/taint.ts';
import type { Concern } from './comparison.ts';
import { currentName, type Matching } from './match.ts';

/** A set of gates, as one bit for each. */
type Gates = bigint;

/** For each node that a run gets to, the gates that are on every route to it. `gatesOn` gives those of one connection. */
function gatesBefore(
  workflow: Workflow,
  gatesOn: (connection: Connection) => Gates,
): Map<WorkflowNode, Gates> {
  const triggers = triggersOf(workflow);
  const starts =
    triggers.length > 0
      ? triggers
      : workflow.steps.filter((node) => !isSubNode(node) && mainInputs(node).length === 0);
  const before = new Map(starts.map((node) => [node, 0n]));
  const changed = new Set(starts);
  const arrive = (node: WorkflowNode, gates: Gates): void => {
    const known = before.get(node);
    const common = gates & (known ?? gates);
    if (common === known) return;
    before.set(node, common);
    changed.add(node);
  };
  const inOrder = flowOrder(workflow).flat();
  while (changed.size > 0) {
    for (const node of inOrder) {
      if (!changed.delete(node)) continue;
      const gates = before.get(node)!;
      for (const connection of liveOutputs(node)) arrive(connection.to, gates | gatesOn(connection));
      for (const attached of subNodes(node)) arrive(attached, gates);
    }
  }
  return before;
}

const runnable = fact((workflow: Workflow) => new Set(gatesBefore(workflow, () => 0n).keys()));

const actionsOf = fact((workflow: Workflow): WorkflowNode[] =>
  [...runnable(workflow)].filter((node) => {
    const { kind } = effectOf(node);
    return (
      isSink(node) ||
      (!node.disabled &&
        !isTrigger(node) &&
        (kind === 'unknown' || (kind === 'act' && !!behaviourOf(node).subWorkflow)))
    );
  }),
);

/** The actions that run in both workflows, each with the gates that it has lost. */
function freed(
  { before, after, successors }: Matching,
  gatesOn: (connection: Connection) => Gates,
): { action: WorkflowNode; lost: Gates }[] {
  const [were, are] = [gatesBefore(before, gatesOn), gatesBefore(after, gatesOn)];
  return actionsOf(before).flatMap((old) => {
    const action = successors.get(old);
    if (!action || action.disabled || !are.has(action)) return [];
    const lost = were.get(old)! & ~are.get(action)!;
    return lost ? { action, lost } : [];
  });
}

/** What a person has answered, for the items on a connection, as far as the node that it leaves shows. */
function isTakenOn(answer: 'given' | 'refused', { from, output }: Connection): boolean {
  const { question, branches } = behaviourOf(from);
  if (question?.resumesOnlyOnYes) return answer === 'given';
  const exits =
    branches &&
    flowOf(from.workflow)
      .get(from)
      ?.branching?.exits.filter((exit) => exit.output === output);
  return !!exits?.length && exits.every((exit) => exit.answer === answer);
}

/** Whether a person has said yes to a reply on every route to a node. It also sees an answer that code tests. */
function isApproved(node: WorkflowNode): boolean | undefined {
  const replies = flowOf(node.workflow).get(node)?.arrival.replies.values() ?? [];
  const standings = isSubNode(node) ? toolTaints(node) : [...replies];
  if (standings.length === 0) return undefined;
  const isGiven = ({ approval }: Standing): boolean => approval === 'given';
  return isSubNode(node) ? standings.every(isGiven) : standings.some(isGiven);
}

export function* lostGates(matching: Matching): Generator<Concern> {
  const told = new Set<WorkflowNode>();
  for (const [action, kind, says] of [...lostApprovals(matching), ...lostBranches(matching)]) {
    if (!told.has(action)) yield { kind, node: action.name, message: `"${action.name}" ${says}` };
    told.add(action);
  }
}

type Loss = readonly [action: WorkflowNode, kind: Concern['kind'], says: string];

function* lostApprovals(matching: Matching): Generator<Loss> {
  const { before, after, successors } = matching;
  if (!before.steps.some((node) => behaviourOf(node).question)) return;
  const unapproved = actionsOf(before).flatMap((old) => {
    const action = successors.get(old);
    const runs = action && !action.disabled && runnable(after).has(action);
    return runs && isApproved(old) && isApproved(action) === false ? action : [];
  });
  const withoutYes = freed(matching, (connection) => BigInt(isTakenOn('given', connection)));
  const noBefore = gatesBefore(after, (connection) => BigInt(isTakenOn('refused', connection)));
  for (const action of [...withoutYes.map((one) => one.action), ...unapproved]) {
    const now = noBefore.get(action) ? 'now runs after a no' : 'can now run without one';
    yield [action, 'approval-gone', `ran only after a person's yes, and ${now}`];
  }
}

function* lostBranches(matching: Matching): Generator<Loss> {
  const branching = matching.before.steps.filter((node) => isBranching(behaviourOf(node)));
  const branches = branching.flatMap((old) =>
    [...groupBy(mainOutputs(old), ({ output }) => output)].map(([output, links]) => {
      const current = matching.successors.get(old);
      const exits = current && isBranching(behaviourOf(current)) ? mainOutputs(current) : [];
      return {
        old,
        current,
        output,
        links: [...links, ...exits.filter((now) => isSameBranch(old, output, now))],
      };
    }),
  );
  const gates = new Map<Connection, Gates>();
  for (const [at, { links }] of branches.entries())
    for (const link of links) gates.set(link, (gates.get(link) ?? 0n) | (1n << BigInt(at)));

  for (const { action, lost } of freed(matching, (connection) => gates.get(connection) ?? 0n)) {
    const { old, current, output } = branches[lowestBit(lost)]!;
    const name = currentName(old, matching);
    const label = outputLabel(old, output);
    const when = label ? `on the "${label}" branch of "${name}"` : `for the items that "${name}" let through`;
    const now = !current
      ? 'that node is gone'
      : current.disabled
        ? 'that node is now disabled'
        : 'can now run otherwise';
    yield [action, 'branch-gone', `ran only ${when}, and ${now}`];
  }
}

function lowestBit(bits: bigint): number {
  return (bits & -bits).toString(2).length - 1;
}

/** A new rule in a Switch moves the outputs below it, so a rule is known by its conditions too. */
function isSameBranch(old: WorkflowNode, output: number, now: Connection): boolean {
  const was = ruleAt(old, output);
  const hasMoved = mainOutputs(now.from).some((one) => ruleAt(now.from, one.output) === was);
  return was && hasMoved ? ruleAt(now.from, now.output) === was : now.output === output;
}

function ruleAt(node: WorkflowNode, output: number): string | undefined {
  const { branches } = behaviourOf(node);
  const rules = branches?.rules.filter((rule) => rule.output === output) ?? [];
  if (rules.length > 0) return JSON.stringify(rules.map(({ conditions }) => conditions));
  return branches ? 'otherwise' : outputLabel(node, output);
}
