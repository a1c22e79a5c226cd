// The approvals and branches that stood between the start of a run and an action, and no longer do. Nothing is masked yet.
import { isSink } from '../analysis/actions.ts';
import { flowOf, toolTaints } from '../analysis/flow/flow.ts';
import { fact } from '../common/fact.ts';
import { mainInputs, mainOutputs, reach, subNodes } from '../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../export/workflow.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { effectOf } from '../nodes/effect.ts';
import { isSubNode, liveOutputs, outputLabel } from '../nodes/ports.ts';
import { isTrigger } from '../nodes/triggers.ts';
import type { Standing } from '../script/values/taint.ts';
import type { Concern } from './comparison.ts';
import { currentName, type Matching } from './match.ts';

/** What a run gets to, when it takes only the connections that `isOpen` accepts. */
function reached(workflow: Workflow, isOpen: (connection: Connection) => boolean): Set<WorkflowNode> {
  const triggers = workflow.steps.filter(isTrigger);
  const starts =
    triggers.length > 0
      ? triggers
      : workflow.steps.filter((node) => !isSubNode(node) && mainInputs(node).length === 0);
  return reach(starts, (node) => [
    ...liveOutputs(node)
      .filter(isOpen)
      .map(({ to }) => to),
    ...subNodes(node),
  ]);
}

const runnable = fact((workflow: Workflow) => reached(workflow, () => true));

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

/** The actions that still run in both workflows, and that some connections kept a run from only in the old one. */
function freed(
  { before, after, successors }: Matching,
  wasGate: (connection: Connection) => boolean,
  isGate: (connection: Connection) => boolean,
): WorkflowNode[] {
  const old = reached(before, (connection) => !wasGate(connection));
  const gated = actionsOf(before).filter((action) => !old.has(action));
  if (gated.length === 0) return [];
  const now = reached(after, (connection) => !isGate(connection));
  return gated.flatMap((action) => {
    const current = successors.get(action);
    return current && !current.disabled && now.has(current) ? current : [];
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
  const isYes = (connection: Connection): boolean => isTakenOn('given', connection);
  const unapproved = actionsOf(before).flatMap((old) => {
    const action = successors.get(old);
    const runs = action && !action.disabled && runnable(after).has(action);
    return runs && isApproved(old) && isApproved(action) === false ? action : [];
  });
  const withoutNo = reached(after, (connection) => !isTakenOn('refused', connection));
  for (const action of [...freed(matching, isYes, isYes), ...unapproved]) {
    const now = withoutNo.has(action) ? 'can now run without one' : 'now runs after a no';
    yield [action, 'approval-gone', `ran only after a person's yes, and ${now}`];
  }
}

function* lostBranches(matching: Matching): Generator<Loss> {
  if (isWiredAlike(matching)) return;
  for (const old of matching.before.steps) {
    const { branches, judges } = behaviourOf(old);
    if (!branches && !judges) continue;
    const current = matching.successors.get(old);
    const stillBranches = current && (behaviourOf(current).branches ?? behaviourOf(current).judges);
    const name = currentName(old, matching);
    for (const output of new Set(mainOutputs(old).map((connection) => connection.output))) {
      const wasGate = (connection: Connection): boolean =>
        connection.from === old && connection.output === output;
      const isGate = (connection: Connection): boolean =>
        !!stillBranches && connection.from === current && isSameBranch(old, output, connection);
      const label = outputLabel(old, output);
      const when = label
        ? `on the "${label}" branch of "${name}"`
        : `for the items that "${name}" let through`;
      const now = !current
        ? 'that node is gone'
        : current.disabled
          ? 'that node is now disabled'
          : 'can now run otherwise';
      for (const action of freed(matching, wasGate, isGate))
        yield [action, 'branch-gone', `ran only ${when}, and ${now}`];
    }
  }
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

/** Saves a search for each branch in the usual change, which is to a node's settings. */
function isWiredAlike({ before, after, successors }: Matching): boolean {
  const wiring = (node: WorkflowNode, nameOf: (other: WorkflowNode) => string | undefined): string =>
    JSON.stringify([
      node.type,
      node.disabled,
      node.outgoing.map(({ to, output }) => [nameOf(to), output, ruleAt(node, output)]),
    ]);
  return (
    before.steps.length === after.steps.length &&
    before.steps.every((old) => {
      const current = successors.get(old);
      return current && wiring(old, (to) => successors.get(to)?.name) === wiring(current, ({ name }) => name);
    })
  );
}
