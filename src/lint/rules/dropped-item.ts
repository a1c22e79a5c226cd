import { isSink } from '../../analysis/actions.ts';
import { isDeadEnd, isOpen } from '../../analysis/ends.ts';
import type { Exit } from '../../analysis/flow/branches.ts';
import { flowOf } from '../../analysis/flow/flow.ts';
import type { Flow, Visit } from '../../analysis/flow/visit.ts';
import { intakesOf, routeWhere, taintFlows, type Intake } from '../../analysis/taint.ts';
import { fact } from '../../common/fact.ts';
import { parameterPath, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { fixedText } from '../../nodes/decoding/field-paths.ts';
import { describe } from '../../nodes/describe.ts';
import { NOWHERE } from '../../nodes/description.ts';
import { errorOutput, isSubNode } from '../../nodes/ports.ts';
import { codeOf } from '../../nodes/sites.ts';
import { syntaxOf } from '../../script/script.ts';
import { constantOf, walk } from '../../script/tree.ts';
import type { Source } from '../../script/values/taint.ts';
import type { Value } from '../../script/values/value.ts';
import { asked, ASKING, ifTrue, save, validator } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';

const nodes = {
  ...asked,
  Check: validator,
  'Valid?': ifTrue('={{ $json.valid }}'),
  Save: save('={{ $json.category }}'),
};
const routes = [...ASKING, 'Ask > Check > Valid? > Save'];

export default {
  id: 'dropped-item',
  summary:
    'An item can vanish: at an open failure branch or error output, or at a question about only the first.',
  reason: `An item that leaves by an output with nothing connected is gone, and the run still succeeds. Those are the
items that most need a person.

After a model call, the rule looks at error outputs, at branches on the result of a check, and at a Switch on the
model's words that has no fallback. A branch that ends in Edit Fields or No Operation keeps nothing either. A filter on
what the model decided, or a declined approval, is meant to end there.

Anywhere, it finds a Send and Wait that can get several items. That asks about the first, and the others are lost.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: {
    bad: { nodes, routes },
    good: { nodes: { ...nodes, Review: save('review') }, routes: [...routes, 'Valid?:1 > Review'] },
  },
  *check(workflow) {
    const flow = flowOf(workflow);
    for (const visit of flow.values()) {
      const { node, arrival, state } = visit;
      if (node.disabled) continue;
      if (arrival.severalFrom && asksAboutFirstItem(node)) yield unasked(node, arrival.severalFrom, flow);
      const reply = [...(state ?? arrival).replies.keys()].at(-1);
      if (!reply || isSubNode(node)) continue;
      const failures = errorOutput(node);
      const isErrorOpen = failures !== undefined && isDeadEnd(node, failures);
      const lost = isErrorOpen
        ? 'that fails'
        : visit.branching?.exits.map((exit) => lostAt(visit, exit)).find(Boolean);
      if (!lost) continue;
      yield {
        node,
        path: [...node.path, isErrorOpen ? 'onError' : 'name'],
        route: routeWhere(reply.node, node, flow, () => true),
        message: `an item ${lost} at "${node.name}" goes nowhere, and the run still succeeds`,
        fix: isErrorOpen
          ? 'connect the error output to a queue that a person reviews, or set On Error to Stop Workflow'
          : 'give every outcome a connected output, and send failures to a queue that a person reviews',
      };
    }
  },
} satisfies Rule;

function asksAboutFirstItem(node: WorkflowNode): boolean {
  const { question, responds, effect } = describe(node);
  return (
    !!question && !responds && effect.kind === 'act' && !isSubNode(node) && node.json.executeOnce !== true
  );
}

function unasked(node: WorkflowNode, source: WorkflowNode, flow: Flow): Problem {
  return {
    node,
    path: parameterPath(node, 'operation'),
    route: routeWhere(source, node, flow, () => true),
    message: `"${node.name}" asks about the first item only, so the other items from "${source.name}" are lost`,
    fix: `put a Loop Over Items with a Batch Size of 1 before "${node.name}", and lead every branch after it back to that loop`,
  };
}

/** Describes the items that are lost at one exit of a branching node. */
function lostAt({ node, branching }: Visit, exit: Exit): string | undefined {
  const { exits, operands } = branching!;
  if (!isDeadEnd(node, exit.output)) return undefined;
  // A filter on what the model said is meant to end there. A verdict is something that the workflow worked out.
  const isVerdict = operands.some(({ cases }) =>
    cases.some(({ evidence }) => evidence.some(({ source }) => source.origin === 'reply')),
  );
  if (isVerdict && exit.failed.length > 0) return 'that fails the check';
  const isOtherConnected = exits.some((other) => other.failed.length > 0 && !isOpen(node, other.output));
  if (
    isVerdict &&
    exit.passed.length > 0 &&
    isOtherConnected &&
    isOpen(node, exit.output) &&
    !isUsedAnywhere(exit.passed[0]!)
  )
    return 'that passes the check';
  return exit === exits.at(-1) &&
    exit.output === NOWHERE &&
    exit.isPossible &&
    leavesChoiceOut(node, operands)
    ? 'that matches no rule'
    : undefined;
}

/** A branch that only raises an alarm has nothing to do with good items, which go on by another route. */
function isUsedAnywhere(reply: Source): boolean {
  const flows = taintFlows<Intake>(reply.node.workflow, {
    sources: ['reply'],
    sinks: (visit) => (isSink(visit.node) ? intakesOf(visit) : []),
    sanitisers: [({ source, check }) => source.root !== reply || check === 'failed'],
  });
  return flows.size > 0;
}

/** Whether a Switch sorts by the model's words, and the model can say something that none of its rules names. */
function leavesChoiceOut(node: WorkflowNode, operands: readonly Value[]): boolean {
  const conditions = describe(node).branches!.rules.flatMap((rule) => rule.conditions);
  const words = conditions.map(({ test, isNegated, right }) =>
    (test === 'equals' || test === 'contains') && !isNegated ? fixedText(right) : undefined,
  );
  // A Switch with one rule is a filter.
  if (
    describe(node).branches!.rules.length < 2 ||
    words.some((word) => word === undefined || word === 'true' || word === 'false')
  )
    return false;
  if (!operands.every(({ taints }) => taints.some(({ source }) => source.origin === 'reply'))) return false;
  return !listsInCode(node.workflow).some((list) => list.every((choice) => words.includes(choice)));
}

/** The lists of words in the workflow's code, any of which a check may hold a reply to. */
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
