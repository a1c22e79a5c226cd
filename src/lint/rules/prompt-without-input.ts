import { parameter } from '../../workflow/catalog/parameters.ts';
import { promptersOf, promptExpressions } from '../../workflow/flow/prompts.ts';
import { mainInputs, subNodes } from '../../workflow/graph.ts';
import { BASE, LANGCHAIN, parameterPath, type WorkflowNode } from '../../workflow/workflow.ts';
import { asked, ASKING } from '../example-nodes.ts';
import type { Rule } from '../rule.ts';

const Ask = { type: 'chainLlm', parameters: { promptType: 'define', text: 'Classify the message.' } };

export default {
  id: 'prompt-without-input',
  summary: 'A prompt reads nothing from its input.',
  reason: `A model sees its prompt, and not the item that arrives. Asked about a message that it was never given, it
makes an answer up.

A prompt that comes straight after a schedule or a manual start has nothing to read, and an agent with tools or a
memory can fetch what it needs.`,
  severity: { strict: 'warning', team: 'warning' },
  examples: { bad: { nodes: { ...asked, Ask }, routes: ASKING }, good: { nodes: asked, routes: ASKING } },
  *check(workflow, { preset }) {
    for (const node of promptersOf(workflow)) {
      const prompt =
        HAS_PROMPT.has(node.type) && parameter(node, 'promptType') === 'define' && node.parameters.text;
      if (typeof prompt !== 'string' || !getsData(node) || hasOtherSource(node)) continue;
      if (INVENTS.test(prompt)) continue;
      if (promptExpressions(node).some(({ script }) => READS_DATA.test(script.text))) continue;
      // Under `team`, braces outside expression mode are reported as that.
      if (preset === 'team' && /\{\{\s*\$/.test(prompt) && !prompt.startsWith('=')) continue;
      yield {
        node,
        path: parameterPath(node, 'text'),
        message: `the prompt of "${node.name}" reads nothing from its input, so the model never sees the item`,
        fix: 'switch the prompt to Expression, and drag in the fields that the model needs',
      };
    }
  },
} satisfies Rule;

const HAS_PROMPT = new Set([`${LANGCHAIN}chainLlm`, `${LANGCHAIN}agent`]);
const BARE_STARTS = new Set(
  ['manualTrigger', 'scheduleTrigger', 'cron', 'interval'].map((type) => BASE + type),
);
/** A prompt that asks for something new needs no input. */
const INVENTS = /\b(?:random|content creator|invent)\b/i;
const READS_DATA = /\$(?!now\b|today\b)/;

function getsData(node: WorkflowNode): boolean {
  return mainInputs(node).some(({ from }) => !BARE_STARTS.has(from.type));
}

function hasOtherSource(node: WorkflowNode): boolean {
  const isFetching = subNodes(node, 'ai_tool').length + subNodes(node, 'ai_memory').length > 0;
  return isFetching || /imageBinary|passthroughBinary/.test(JSON.stringify(node.parameters));
}
