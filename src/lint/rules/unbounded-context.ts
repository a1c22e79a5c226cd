import { flowOf } from '../../analysis/flow/flow.ts';
import { isOneExpression } from '../../analysis/flow/settings.ts';
import type { Visit } from '../../analysis/flow/visit.ts';
import { subNodes } from '../../export/graph.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import { isSubNode } from '../../nodes/ports.ts';
import { isInUse, locationOf } from '../../nodes/sites.ts';
import { useOf } from '../../nodes/uses.ts';
import { asked, ASKING } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';

const Ask = {
  type: 'chainLlm',
  parameters: { promptType: 'define', text: '=Classify: {{ JSON.stringify($json) }}' },
};

export default {
  id: 'unbounded-context',
  summary: 'A whole item, every item or a memory goes into a prompt.',
  reason: `A prompt that takes a whole item also takes whatever an earlier node adds to it: personal data, headers, other
people's messages. A memory adds the earlier messages. All of it costs tokens, and gives hostile text more ways in.`,
  severity: { strict: 'warning', team: 'info' },
  examples: { bad: { nodes: { ...asked, Ask }, routes: ASKING }, good: { nodes: asked, routes: ASKING } },
  check: (workflow) =>
    workflow.steps
      .filter((node) => behaviourOf(node).model && !isSubNode(node))
      .flatMap((node) => wideRead(flowOf(workflow).get(node)!) ?? memory(node) ?? []),
} satisfies Rule;

function wideRead({ node, settings }: Visit): Problem | undefined {
  for (const { braced, parts } of settings) {
    for (const { site, trace } of parts) {
      const [read] = trace.wholeReads;
      if (!read || !isInUse(site)) continue;
      // An item that is the whole body of a request was put together as one.
      const isRequestBody = useOf(node, braced.keys) === 'json' && isOneExpression(braced.value);
      if (isRequestBody && !site.script.text.includes('{')) continue;
      return {
        node,
        ...locationOf(site, read.span),
        message: `the prompt of "${node.name}" takes in ${read.access === 'all' ? 'every item' : 'a whole item'}, however much that holds`,
        fix: 'name the few fields that the model needs, such as {{ $json.subject }}',
      };
    }
  }
  return undefined;
}

function memory(node: WorkflowNode): Problem | undefined {
  const attached = subNodes(node, 'ai_memory').find(({ disabled }) => !disabled);
  return (
    attached && {
      node,
      path: [...attached.path, 'name'],
      message: `"${attached.name}" adds earlier messages to each prompt of "${node.name}"`,
      fix: 'remove the memory, unless the task is a conversation',
    }
  );
}
