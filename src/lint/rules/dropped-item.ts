import { leavesChoiceOut } from '../../analysis/flow/choices.ts';
import { exitsOf, NOWHERE, type Exit } from '../../analysis/flow/conditions.ts';
import { isDeadEnd, isOpen } from '../../analysis/flow/ends.ts';
import { flowOf } from '../../analysis/flow/flow.ts';
import { testsAt, type Test } from '../../analysis/flow/guards.ts';
import { routeOf } from '../../analysis/flow/route.ts';
import type { Arrival } from '../../analysis/flow/state.ts';
import { BASE, onError, type WorkflowNode } from '../../export/workflow.ts';
import { outputsOf } from '../../nodes/catalog/ports.ts';
import { asked, ASKING, ifTrue, save, validator } from '../example-nodes.ts';
import type { Rule } from '../rule.ts';

const nodes = {
  ...asked,
  Check: validator,
  'Valid?': ifTrue('={{ $json.valid }}'),
  Save: save('={{ $json.category }}'),
};
const routes = [...ASKING, 'Ask > Check > Valid? > Save'];

export default {
  id: 'dropped-item',
  summary: 'After a model call, an item can vanish: an open failure branch or error output.',
  reason: `An item that leaves by an output with nothing connected is gone, and the run still succeeds. Those are the
items that most need a person.

The rule looks at error outputs, at branches on the result of a check, and at a Switch on the model's words that has no
fallback. A branch that ends in Edit Fields or No Operation keeps nothing either. A filter on what the model decided,
or a declined approval, is meant to end there.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: {
    bad: { nodes, routes },
    good: { nodes: { ...nodes, Review: save('review') }, routes: [...routes, 'Valid?:1 > Review'] },
  },
  *check(workflow) {
    for (const [node, { arrival, state }] of flowOf(workflow)) {
      const model = [...state.replies.keys()].at(-1);
      const isErrorOpen = hasOpenErrorOutput(node);
      const lost = isErrorOpen ? 'that fails' : arrival && lostAtBranch(node, arrival);
      if (!lost) continue;
      yield {
        node,
        path: [...node.path, isErrorOpen ? 'onError' : 'name'],
        route: model && routeOf(model, node),
        message: `an item ${lost} at "${node.name}" goes nowhere, and the run still succeeds`,
        fix: isErrorOpen
          ? 'connect the error output to a queue that a person reviews, or set On Error to Stop Workflow'
          : 'give every outcome a connected output, and send failures to a queue that a person reviews',
      };
    }
  },
} satisfies Rule;

function hasOpenErrorOutput(node: WorkflowNode): boolean {
  if (node.disabled || onError(node) !== 'continueErrorOutput') return false;
  const { ports, open } = outputsOf(node);
  return !open && isDeadEnd(node, ports.length - 1);
}

/** Describes the items that a branching node loses. */
function lostAtBranch(node: WorkflowNode, arrival: Arrival): string | undefined {
  for (const exit of exitsOf(node)) {
    const lost = isDeadEnd(node, exit.output) && lostAtExit(node, exit, testsAt(exit, arrival));
    if (lost) return lost;
  }
  return undefined;
}

function lostAtExit(node: WorkflowNode, exit: Exit, tests: readonly Test[]): string | undefined {
  if (node.type === `${BASE}switch` && !exit.holds) {
    // Failures get as far as the fallback only if no rule is for them.
    if (tests.length > 0 && tests.every(isFailedCheck)) return 'that fails the check';
    return exit.output === NOWHERE && leavesChoiceOut(node, exit, tests) ? 'that matches no rule' : undefined;
  }
  if (tests.some(isFailedCheck)) return 'that fails the check';
  // An If that only raises an alarm has nothing to do with good items, so this takes a verdict by that name.
  const isValidBranch = tests.some(
    (test, at) => test.news > 0 && isCheck(test) && /valid/i.test(exit.conditions[at]!.left as string),
  );
  return isValidBranch && isOpen(node, exit.output) && node.type === `${BASE}if`
    ? 'that passes the check'
    : undefined;
}

function isFailedCheck(test: Test): boolean {
  return test.news < 0 && isCheck(test);
}

function isCheck({ marks }: Test): boolean {
  const kinds = marks.map(({ kind }) => kind);
  return !kinds.includes('answer') && (kinds.includes('verdict') || kinds.includes('status'));
}
