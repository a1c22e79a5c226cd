import { outputsOf } from '../../workflow/catalog/ports.ts';
import { exitsOf, newsOf } from '../../workflow/flow/conditions.ts';
import { flowOf, routeOf } from '../../workflow/flow/flow.ts';
import { marksTested } from '../../workflow/flow/guards.ts';
import type { Arrival } from '../../workflow/flow/state.ts';
import { mainOutputs } from '../../workflow/graph.ts';
import { BASE, onError, type WorkflowNode } from '../../workflow/workflow.ts';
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

The rule looks at error outputs, and at branches on the result of a check. A filter on what the model decided, or a
declined approval, is meant to end there.`,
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

function isOpen(node: WorkflowNode, output: number): boolean {
  return !mainOutputs(node).some((connection) => connection.output === output);
}

function hasOpenErrorOutput(node: WorkflowNode): boolean {
  if (node.disabled || onError(node) !== 'continueErrorOutput') return false;
  const { ports, open } = outputsOf(node);
  return !open && isOpen(node, ports.length - 1);
}

/** Describes the items that a branch on a check's result loses. */
function lostAtBranch(node: WorkflowNode, arrival: Arrival): string | undefined {
  const exits = exitsOf(node);
  for (const { output, conditions, holds } of exits) {
    // The rules of a Switch often cover every case between them.
    if (!isOpen(node, output) || (node.type === `${BASE}switch` && !holds && exits.length > 2)) continue;
    for (const condition of conditions) {
      const news = newsOf(condition) * (holds ? 1 : -1);
      const kinds = news ? marksTested(condition, arrival).map(({ kind }) => kind) : [];
      if (kinds.includes('answer') || !(kinds.includes('verdict') || kinds.includes('status'))) continue;
      if (news < 0) return 'that fails the check';
      if (node.type === `${BASE}if` && /valid/i.test(condition.left as string))
        return 'that passes the check';
    }
  }
  return undefined;
}
