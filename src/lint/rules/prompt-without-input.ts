import { isSink, mayBeQuery } from '../../analysis/actions.ts';
import { flowOf } from '../../analysis/flow/flow.ts';
import { evaluationsOf, type Visit } from '../../analysis/flow/visit.ts';
import { valueAt, type JsonPath } from '../../common/json.ts';
import { mainInputs } from '../../export/graph.ts';
import { parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import type { Model } from '../../nodes/description.ts';
import { isSubNode } from '../../nodes/ports.ts';
import { bracedValuesOf, isInUse } from '../../nodes/sites.ts';
import { lacks } from '../../script/values/objects.ts';
import { asked, ASKING } from '../example-nodes.ts';
import type { Context, Problem, Rule } from '../rule.ts';

const Ask = { type: 'chainLlm', parameters: { promptType: 'define', text: 'Classify the message.' } };

export default {
  id: 'prompt-without-input',
  summary: 'A prompt reads nothing from its input.',
  reason: `A model sees its prompt, and not the item that arrives. Asked about a message that it was never given, it
makes an answer up. A prompt that is taken from a chat needs a \`chatInput\` field, and without one the run stops.

The rule is quiet where there is nothing to read, since only a schedule, a manual start or an action comes before the
prompt. It is also quiet where the model has another input: tools, a memory, or pictures that may arrive at an agent.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: { nodes: { ...asked, Ask }, routes: ASKING }, good: { nodes: asked, routes: ASKING } },
  *check(workflow, context) {
    for (const visit of flowOf(workflow).values()) {
      const { model } = behaviourOf(visit.node);
      if (!model?.prompt || isSubNode(visit.node)) continue;
      const problem =
        model.prompt === 'chatInput' ? chatPrompt(visit) : writtenPrompt(visit, model, model.prompt, context);
      if (problem) yield problem;
    }
  },
} satisfies Rule;

function chatPrompt({ node, arrival }: Visit): Problem | undefined {
  if (!lacks(arrival.item, 'chatInput')) return undefined;
  return {
    node,
    path: [...node.path, 'name'],
    message: `"${node.name}" takes its prompt from a chat, but no chatInput arrives, so the model never sees the item`,
    fix: 'set Source for Prompt to Define below, and drag in the fields that the model needs',
  };
}

function writtenPrompt(visit: Visit, model: Model, keys: JsonPath, context: Context): Problem | undefined {
  const { node, arrival } = visit;
  const reads = evaluationsOf(visit).some(
    ({ site, trace }) => (trace.references.length > 0 || trace.isOpaque) && isInUse(site),
  );
  if (reads || model.hasOtherInput || typeof valueAt(node.parameters, keys) !== 'string') return undefined;
  if (hasUnevaluatedRead(node)) {
    // Under `team`, one cause is one finding.
    if (context.preset === 'team' && context.isOn('expression-not-enabled')) return undefined;
  } else {
    const maySeeFile = model.seesFiles && arrival.files?.length !== 0;
    if (maySeeFile || !getsData(node)) return undefined;
  }
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `the prompt of "${node.name}" reads nothing from its input, so the model never sees the item`,
    fix: 'with the prompt set to Expression, drag in the fields that the model needs; or, if it needs none, ignore the finding in the config',
  };
}

/** Whether the author wrote a read, in a field that is not in expression mode. */
function hasUnevaluatedRead(node: WorkflowNode): boolean {
  return bracedValuesOf(node).some(({ value, isEvaluated }) => !isEvaluated && /\{\{\s*\$/.test(value));
}

const MOST_STEPS_BACK = 20;

/** Whether more arrives than a signal to start, or the receipt for an action. */
function getsData(node: WorkflowNode): boolean {
  const receivers = new Set([node]);
  for (const receiver of receivers) {
    for (const { from } of mainInputs(receiver)) {
      if (behaviourOf(from).output.kind !== 'same') {
        if (putsOutData(from)) return true;
      } else if (receivers.size < MOST_STEPS_BACK) receivers.add(from);
    }
  }
  return false;
}

function putsOutData(node: WorkflowNode): boolean {
  const kind = behaviourOf(node).trigger?.kind;
  if (kind === 'manual' || kind === 'schedule') return false;
  return !isSink(node) || mayBeQuery(node);
}
