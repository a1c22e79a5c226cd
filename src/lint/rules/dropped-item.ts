import { isSink } from '../../analysis/actions.ts';
import { isDeadEnd, isOpen } from '../../analysis/ends.ts';
import type { Exit } from '../../analysis/flow/branches.ts';
import { flowOf } from '../../analysis/flow/flow.ts';
import type { Visit } from '../../analysis/flow/visit.ts';
import { closesLoop } from '../../analysis/order.ts';
import { intakesOf, routeWhere, taintFlows, type Intake } from '../../analysis/taint.ts';
import { fact } from '../../common/fact.ts';
import { mainInputs } from '../../export/graph.ts';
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
  summary: 'An item can vanish: at an open failure branch or error output, or where only the first goes on.',
  reason: `An item that leaves by an output with nothing connected is gone, and the run still succeeds. Those are the
items that most need a person.

After a model call, the rule looks at error outputs, at branches on the result of a check, and at a Switch on the
model's words that has no fallback. A branch that ends in Edit Fields or No Operation keeps nothing either. A filter on
what the model decided, or a declined approval, is meant to end there.

Anywhere, it finds three nodes that get several items and go on with the first: a Send and Wait, a Loop Over Items that
nothing leads back to, and code that runs once and reads one item of a list that the workflow split up.`,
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
      const several = arrival.severalFrom;
      const firstOnly = several && node.json.executeOnce !== true && takesOnlyFirst(visit, several);
      if (firstOnly) {
        yield {
          node,
          path: firstOnly.path,
          route: routeWhere(several, node, flow, () => true),
          message: `"${node.name}" ${firstOnly.does}, so the other items from "${several.name}" are lost`,
          fix: firstOnly.fix,
        };
      }
      const reply = [...(state ?? arrival).replies.keys()].at(-1);
      if (!reply || isSubNode(node)) continue;
      const failures = errorOutput(node);
      const isErrorOpen = failures !== undefined && !node.json.alwaysOutputData && isDeadEnd(node, failures);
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

/** How a node that gets several items goes on with the first alone. */
function takesOnlyFirst(
  visit: Visit,
  source: WorkflowNode,
): (Pick<Problem, 'path' | 'fix'> & { does: string }) | undefined {
  const { node } = visit;
  const { question, responds, effect, batches } = describe(node);
  if (question && !responds && effect.kind === 'act' && !isSubNode(node)) {
    return {
      path: parameterPath(node, 'operation'),
      does: 'asks about the first item only',
      fix: `put a Loop Over Items with a Batch Size of 1 before "${node.name}", and lead every branch after it back to that loop`,
    };
  }
  if (batches && !isOpen(node, batches.output) && !mainInputs(node).some(closesLoop)) {
    return {
      path: [...node.path, 'name'],
      does: 'hands out its first batch only, since nothing leads back to it',
      fix: `connect the last step for each batch back to "${node.name}", or delete it, since n8n runs each node for all items`,
    };
  }
  // A search often finds one row, and then the first is all. A list that was split up is meant to be many.
  if (describe(source).output.kind === 'own' || !readsOnlyFirst(visit)) return undefined;
  return {
    path: parameterPath(node, ...visit.code[0]!.site.keys),
    does: 'runs once and reads only the first item',
    fix: 'set its Mode to Run Once for Each Item, read the item with $json, and return one object',
  };
}

function readsOnlyFirst({ node, code: [code] }: Visit): boolean {
  if (describe(node).runsCode !== 'once' || !code || code.trace.isOpaque) return false;
  const { references } = code.trace;
  return (
    references.some(({ name }) => name === undefined) && references.every(({ access }) => access !== 'all')
  );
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
