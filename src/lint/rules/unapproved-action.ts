import { isSink, recipientOf, type Recipient } from '../../analysis/actions.ts';
import type { Visit } from '../../analysis/flow/visit.ts';
import {
  intakesOf,
  isToolTaint,
  routeOf,
  taintFlows,
  type Intake,
  type TaintFlow,
} from '../../analysis/taint.ts';
import { effectOf } from '../../nodes/effect.ts';
import type { Action } from '../../nodes/operations/table.ts';
import { isContent, isText, type Taint } from '../../script/values/taint.ts';
import { asked, ASKING, ifTrue } from '../example-nodes.ts';
import type { Problem, Rule, Severity } from '../rule.ts';

const text = "={{ $('Ask').item.json.text }}";
const mail = { sendTo: 'desk@example.com', subject: 'May this be posted?', message: text };
const Send = { type: 'twitter', parameters: { text } };
const Approve = {
  type: 'gmail',
  parameters: { ...mail, operation: 'sendAndWait', approvalOptions: { values: { approvalType: 'double' } } },
};

export default {
  id: 'unapproved-action',
  summary: `Model output reaches an action without a person's tested "yes".`,
  reason: `A reply can have the right shape and still be wrong, and a sent message cannot be taken back.

An approval is a Send and Wait, a form or a Wait for a call, followed by a branch on the answer. An agent's tool needs
a human review step between it and the agent. The severity follows the harm:

| Model output, without a person's tested yes | Severity |
| --- | --- |
| Is published, paid, deleted or executed; goes to a recipient that is looked up or that the model picks | error |
| Overwrites a record; goes to an address or a recipient that flowlatch cannot trace | warning |
| Goes to a fixed recipient, or is added to the owner's own sheet, table or folder | note |
| Goes back to the sender, as the trigger names them; is a draft or a label | nothing |

After a person's no, a warning becomes an error, and so does sending the refused text to a fixed recipient. Keeping it
in your own records stays a note.
A GET is no action, and nor is a write to a Data Table.`,
  severity: { strict: 'off', team: 'error' },
  examples: {
    bad: { nodes: { ...asked, Send }, routes: [...ASKING, 'Ask > Send'] },
    good: {
      nodes: { ...asked, Approve, 'Yes?': ifTrue('={{ $json.data.approved }}'), Send },
      routes: [...ASKING, 'Ask > Approve > Yes? > Send'],
    },
  },
  *check(workflow) {
    const flows = taintFlows<Intake>(workflow, {
      sources: ['reply'],
      sinks: (visit) => (isSink(visit.node) && effectOf(visit.node).kind === 'act' ? intakesOf(visit) : []),
      sanitisers: [(taint) => !isContent(taint) || taint.approval === 'given'],
    });
    for (const [node, all] of flows) {
      const { taint, sink, visit, flow } = all.find(({ taint }) => taint.approval === 'refused') ?? all[0];
      const harm = harmOf(visit, all);
      if (!harm) continue;
      yield {
        node,
        path: sink.path,
        severity: harm.severity,
        route: routeOf(taint, node, flow, ({ approval }) => approval !== 'given'),
        ...wordingOf(harm, taint, visit),
      };
    }
  },
} satisfies Rule;

function wordingOf(harm: Harm, taint: Taint, visit: Visit): Pick<Problem, 'message' | 'fix'> {
  const { node } = visit;
  const model = taint.source.node.name;
  const lack = taint.approval === 'refused' ? 'after a person has said no' : "without a person's yes";
  return {
    message: isToolTaint(node, taint)
      ? `through its tool "${node.name}", "${model}" ${harm.does('what it decides')}, and no person approves it`
      : `"${node.name}" ${harm.does(`the output of "${model}"`)}, ${lack}`,
    fix: `${remedyFor(taint, visit)}; or, if this is meant, ignore the finding in the config`,
  };
}

function remedyFor(taint: Taint, visit: Visit): string {
  if (taint.approval === 'refused')
    return 'connect this node to the branch of the If that a yes takes, and to no other';
  if (isToolTaint(visit.node, taint)) return 'add a human review step between the agent and this tool';
  return askFirst(visit, taint.source.node.name);
}

/** Send and Wait asks about one item, and puts out only the answer. */
function askFirst({ arrival }: Visit, model: string): string {
  const oneByOne = arrival.severalFrom ? 'inside a Loop Over Items with batches of one, ' : '';
  return `${oneByOne}ask a person with Send and Wait for Response, test {{ $json.data.approved }} in an If, and connect its true branch to this node; only the answer arrives then, so read the text with $('${model}').item.json in place of $json`;
}

interface Harm {
  readonly severity: Severity;
  /** Completes a sentence that starts with the node's name. */
  does(output: string): string;
}

const BY_ACTION: Partial<Record<Action, Harm>> = {
  publish: { severity: 'error', does: (output) => `publishes ${output}` },
  pay: { severity: 'error', does: (output) => `moves money on ${output}` },
  delete: { severity: 'error', does: (output) => `deletes on ${output}` },
  execute: { severity: 'error', does: (output) => `executes ${output}` },
  overwrite: { severity: 'warning', does: (output) => `overwrites a record with ${output}` },
  other: { severity: 'warning', does: (output) => `sends ${output} where flowlatch cannot know its effect` },
  add: { severity: 'info', does: (output) => `adds ${output} to your own records` },
};

const BY_RECIPIENT: Partial<Record<Recipient['is'], Harm>> = {
  'picked by the model': {
    severity: 'error',
    does: (output) => `sends ${output} to a recipient that the model picks`,
  },
  'looked up': { severity: 'error', does: (output) => `sends ${output} to a recipient that is looked up` },
  unknown: {
    severity: 'warning',
    does: (output) => `sends ${output} to a recipient that flowlatch cannot trace`,
  },
  fixed: { severity: 'info', does: (output) => `sends ${output} to a fixed recipient` },
};

/** Undefined where the output only goes back to the sender, or waits for a person. */
function harmOf(visit: Visit, flows: readonly TaintFlow<Intake>[]): Harm | undefined {
  const recipient = recipientOf(visit);
  const { action = 'other' } = effectOf(visit.node);
  const harm = recipient ? BY_RECIPIENT[recipient.is] : BY_ACTION[action];
  const refused = flows.filter(({ taint }) => taint.approval === 'refused');
  if (harm && harm.severity !== 'info' && refused.length > 0) return { ...harm, severity: 'error' };
  // A message to a fixed recipient may just report the no, unless all that it takes from the model is the refused text.
  const isAllRefusedText = refused.length === flows.length && refused.every(({ taint }) => isText(taint));
  if (harm && recipient && isAllRefusedText) return { ...harm, severity: 'error' };
  // A command or a query that only has a figure from the model in it is still the author's own.
  const isOwnProgram = action === 'execute' && !flows.some(({ taint }) => isText(taint));
  return isOwnProgram ? BY_ACTION.other : harm;
}
