// The ways in which a node loses items while the run succeeds.
import { fact } from '../common/fact.ts';
import { mainInputs } from '../export/graph.ts';
import type { Connection, Workflow, WorkflowNode } from '../export/workflow.ts';
import { fixedText } from '../nodes/decoding/field-paths.ts';
import { behaviourOf, describe } from '../nodes/describe.ts';
import type { Condition } from '../nodes/description.ts';
import { errorOutput, isSubNode } from '../nodes/ports.ts';
import { codeOf } from '../nodes/sites.ts';
import { syntaxOf } from '../script/script.ts';
import { constantOf, walk } from '../script/tree.ts';
import type { Source } from '../script/values/taint.ts';
import type { Value } from '../script/values/value.ts';
import { isSink } from './actions.ts';
import { isDeadEnd, isUnwired } from './ends.ts';
import type { Branching, Exit } from './flow/branches.ts';
import { visitOf } from './flow/flow.ts';
import type { Visit } from './flow/visit.ts';
import { closesLoop } from './order.ts';
import { intakesOf, settingsInUse, taintFlows, type Intake } from './taint.ts';

/** Why a node that gets several items goes on with only the first. */
export type FirstOnly = 'question' | 'batch' | 'code';

export function firstOnlyAt(visit: Visit): FirstOnly | undefined {
  const { node, arrival } = visit;
  if (!arrival.severalFrom || node.json.executeOnce === true) return undefined;
  const { question, responds, effect, batches } = describe(node);
  const isSendAndWait = question && !responds && effect.kind === 'act' && !isSubNode(node);
  if (isSendAndWait) return 'question';
  if (batches && !isUnwired(node, batches.output) && !mainInputs(node).some(closesLoop)) return 'batch';
  return readsOnlyFirst(visit) && expectsSeveral(visit, arrival.severalFrom) ? 'code' : undefined;
}

/** A search for something that the item names is often meant to find one row, and so is one whose first row is picked. */
function expectsSeveral({ node, arrival, code }: Visit, source: WorkflowNode): boolean {
  const { output, trigger } = describe(source);
  if (output.kind !== 'own' || trigger) return source !== node;
  const search = visitOf(source);
  const picksFirst =
    arrival.item === search.state?.item &&
    code[0]!.trace.references.every(({ access }) => access !== 'current');
  return !picksFirst && settingsInUse(search).every(({ value }) => value.allTaints.length === 0);
}

/** Whether the author may count on a search to leave one row: a table can hold settings, and a filter can pick a name. */
export function mayLeaveOneRow(source: WorkflowNode, route: readonly Connection[]): boolean {
  const { output, trigger, findsKnown } = describe(source);
  return output.kind === 'own' && !trigger && (!!findsKnown || route.some(picksByValue));
}

function picksByValue({ from, output }: Connection): boolean {
  const { branches } = behaviourOf(from);
  const rule = branches?.rules.find((one) => one.output === output);
  return !!rule && isUnwired(from, branches!.otherwise) && rule.conditions.some(isMatch);
}

function isMatch({ test, isNegated }: Condition): boolean {
  return (test === 'equals' || test === 'contains') && !isNegated;
}

function readsOnlyFirst({ node, code: [code] }: Visit): boolean {
  if (describe(node).runsCode !== 'once' || !code || code.trace.isOpaque) return false;
  const { references } = code.trace;
  return (
    references.some(({ name }) => name === undefined) && references.every(({ access }) => access !== 'all')
  );
}

/** Which items leave a node by an output that leads nowhere. */
export type Lost = 'error' | 'failed check' | 'passed check' | 'unmatched';

export function lostAt(visit: Visit): Lost | undefined {
  const { node, branching } = visit;
  const failures = errorOutput(node);
  if (failures !== undefined && !node.json.alwaysOutputData && isDeadEnd(node, failures)) return 'error';
  return branching?.exits.map((exit) => lostAtExit(node, branching, exit)).find(Boolean);
}

function lostAtExit(node: WorkflowNode, { exits, operands }: Branching, exit: Exit): Lost | undefined {
  if (!isDeadEnd(node, exit.output)) return undefined;
  if (operands.some(isCheckResult)) {
    if (exit.failed.length > 0) return 'failed check';
    const [reply] = exit.passed;
    const handlesFailures = exits.some(({ failed, output }) => failed.length > 0 && !isUnwired(node, output));
    if (reply && handlesFailures && isUnwired(node, exit.output) && !reachesSink(reply))
      return 'passed check';
  }
  const discardsTheRest = exit === exits.at(-1) && exit.isPossible && isUnwired(node, exit.output);
  return discardsTheRest && missesAChoice(node, operands) ? 'unmatched' : undefined;
}

/** Whether the workflow worked a value out by checking a reply. A filter on the reply itself is meant to drop items. */
function isCheckResult({ cases }: Value): boolean {
  return cases.some(({ evidence }) => evidence.some(({ source }) => source.origin === 'reply'));
}

/** Whether good replies are used by some route. If so, a branch that only raises an alarm need not pass them on. */
function reachesSink(reply: Source): boolean {
  const flows = taintFlows<Intake>(reply.node.workflow, {
    sources: ['reply'],
    sinks: (visit) => (isSink(visit.node) ? intakesOf(visit) : []),
    sanitisers: [({ source, check }) => source.root !== reply || check === 'failed'],
  });
  return flows.size > 0;
}

/** Whether a Switch sorts by the model's words, and the model can say something that none of its rules names. */
function missesAChoice(node: WorkflowNode, operands: readonly Value[]): boolean {
  const { rules } = describe(node).branches!;
  // A Switch with one rule is a filter.
  if (rules.length < 2) return false;
  const words = rules.flatMap(({ conditions }) => conditions).map(wordMatchedBy);
  if (words.some((word) => word === undefined || word === 'true' || word === 'false')) return false;
  if (!operands.every(({ taints }) => taints.some(({ source }) => source.origin === 'reply'))) return false;
  return !listsInCode(node.workflow).some((list) => list.every((choice) => words.includes(choice)));
}

function wordMatchedBy(condition: Condition): string | undefined {
  return isMatch(condition) ? fixedText(condition.right) : undefined;
}

/** The lists of words in the workflow's code, any of which may be the choices that a check allows. */
const listsInCode = fact(({ steps }: Workflow): string[][] => {
  const lists: string[][] = [];
  for (const { script } of steps.flatMap(codeOf)) {
    const { tree } = syntaxOf(script);
    if (!tree) continue;
    walk(tree, ({ tree: part }) => {
      const words = part.type === 'ArrayExpression' ? part.elements.map(constantOf) : [];
      if (words.length > 1 && words.every((word) => typeof word === 'string')) lists.push(words);
    });
  }
  return lists;
});
