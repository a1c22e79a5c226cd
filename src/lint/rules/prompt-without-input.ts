import { sinkKind } from '../../analysis/flow/actions.ts';
import { lacksChatInput, promptersOf, promptExpressions, promptKeys } from '../../analysis/flow/prompts.ts';
import { passesItemsOn } from '../../analysis/shape/passing.ts';
import { valueAt } from '../../common/json.ts';
import { mainInputs, subNodes } from '../../export/graph.ts';
import { BASE, LANGCHAIN, parameterPath, type WorkflowNode } from '../../export/workflow.ts';
import { bracedValuesOf } from '../../nodes/sites.ts';
import { asked, ASKING } from '../example-nodes.ts';
import type { Context, Problem, Rule } from '../rule.ts';

const Ask = { type: 'chainLlm', parameters: { promptType: 'define', text: 'Classify the message.' } };

export default {
  id: 'prompt-without-input',
  summary: 'A prompt reads nothing from its input.',
  reason: `A model sees its prompt, and not the item that arrives. Asked about a message that it was never given, it
makes an answer up. A prompt that is taken from a chat needs a \`chatInput\` field, and without one the run stops.

A prompt has nothing to read if only a schedule, a manual start or an action comes before it. An agent with tools or a
memory can fetch what it needs.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: { nodes: { ...asked, Ask }, routes: ASKING }, good: { nodes: asked, routes: ASKING } },
  check: (workflow, context) =>
    promptersOf(workflow).flatMap((node) => chatPrompt(node) ?? writtenPrompt(node, context) ?? []),
} satisfies Rule;

function chatPrompt(node: WorkflowNode): Problem | undefined {
  if (!lacksChatInput(node)) return undefined;
  return {
    node,
    path: [...node.path, 'name'],
    message: `"${node.name}" takes its prompt from a chat, but no chatInput arrives, so the model never sees the item`,
    fix: 'set Source for Prompt to Define below, and drag in the fields that the model needs',
  };
}

function writtenPrompt(node: WorkflowNode, context: Context): Problem | undefined {
  if (promptExpressions(node).some(({ script }) => READS_DATA.test(script.text))) return undefined;
  const keys = promptKeys(node);
  const prompt = keys && valueAt(node.parameters, keys);
  if (!keys || typeof prompt !== 'string' || hasOtherSource(node)) return undefined;
  const leavesBraces = context.preset === 'team' && context.isOn?.('expression-not-enabled');
  const needsInput = hasDeadBraces(node) ? !leavesBraces : getsData(node) && !needsNoFields(node, prompt);
  if (!needsInput) return undefined;
  return {
    node,
    path: parameterPath(node, ...keys),
    message: `the prompt of "${node.name}" reads nothing from its input, so the model never sees the item`,
    fix: 'with the prompt set to Expression, drag in the fields that the model needs',
  };
}

const BARE_STARTS = new Set(
  ['manualTrigger', 'scheduleTrigger', 'cron', 'interval'].map((type) => BASE + type),
);
const INVENTS = /\b(?:random|content creator|invent)\b/i;
const NAMES_FILE = /\b(?:uploaded|attached|image|photo)/i;
const READS_DATA = /\$(?!now\b|today\b|workflow\b|runIndex\b|itemIndex\b)/;
const MOST_STEPS_BACK = 20;

/** A prompt may ask for something new, and an agent is shown the pictures that arrive. */
function needsNoFields({ type }: WorkflowNode, prompt: string): boolean {
  return INVENTS.test(prompt) || (type === `${LANGCHAIN}agent` && NAMES_FILE.test(prompt));
}

/** Whether the author wrote a read, in a field that is not in expression mode. */
function hasDeadBraces(node: WorkflowNode): boolean {
  return bracedValuesOf(node).some(({ value, isEvaluated }) => !isEvaluated && /\{\{\s*\$/.test(value));
}

/** Whether more arrives than a signal to start, or the receipt for an action. */
function getsData(node: WorkflowNode): boolean {
  const passers = new Set([node]);
  for (const passer of passers) {
    for (const { from } of mainInputs(passer)) {
      if (!passesItemsOn(from)) {
        if (!BARE_STARTS.has(from.type) && !sinkKind(from)) return true;
      } else if (passers.size < MOST_STEPS_BACK) passers.add(from);
    }
  }
  return false;
}

function hasOtherSource(node: WorkflowNode): boolean {
  const isFetching = subNodes(node, 'ai_tool').length + subNodes(node, 'ai_memory').length > 0;
  return (
    isFetching ||
    /imageBinary|imageUrl|passthroughBinary|attachments|builtInTools":\{"|"type":"(?:image|file)/.test(
      JSON.stringify(node.parameters),
    )
  );
}
