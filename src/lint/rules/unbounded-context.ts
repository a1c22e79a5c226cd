import { promptersOf, promptExpressions } from '../../analysis/flow/prompts.ts';
import { glanceAt } from '../../analysis/shape/glance.ts';
import { subNodes } from '../../export/graph.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { locationOf, type Site } from '../../nodes/sites.ts';
import { readsOf, type Read } from '../../script/reads.ts';
import { spanOf, type Place } from '../../script/tree.ts';
import { asked, ASKING } from '../example-nodes.ts';
import type { Problem, Rule } from '../rule.ts';

const Ask = {
  type: 'chainLlm',
  parameters: { promptType: 'define', text: '=Classify: {{ JSON.stringify($json) }}' },
};

export default {
  id: 'unbounded-context',
  summary: 'A whole item, every item or a memory goes into a prompt.',
  reason: `Whatever an earlier node adds then goes to the model too: personal data, headers, other people's messages.
It costs tokens, and gives a hostile text more ways in.`,
  severity: { strict: 'warning', team: 'info' },
  examples: { bad: { nodes: { ...asked, Ask }, routes: ASKING }, good: { nodes: asked, routes: ASKING } },
  check: (workflow) => promptersOf(workflow).flatMap((node) => wideRead(node) ?? memory(node) ?? []),
} satisfies Rule;

function wideRead(node: WorkflowNode): Problem | undefined {
  for (const site of promptExpressions(node)) {
    const read = mayBeWide(site) && readsOf(site.script).find(isWide);
    if (!read) continue;
    return {
      node,
      ...locationOf(site, spanOf(read.place.tree)),
      message: `the prompt of "${node.name}" takes in ${read.access === 'all' ? 'every item' : 'a whole item'}, however much that holds`,
      fix: 'name the few fields that the model needs, such as {{ $json.subject }}',
    };
  }
  return undefined;
}

function mayBeWide({ node, keys, script }: Site): boolean {
  // An item that is the whole body of a request was put together as one.
  if (keys[0] === 'jsonBody' && !/messages|contents|prompt|input\b/.test(node.parameters.jsonBody as string))
    return false;
  const glimpses = glanceAt(script.text);
  return !glimpses || glimpses.some(({ fields }) => fields.length === 0);
}

const KEEPS_LIST = new Set<unknown>([undefined, 'toJsonString', 'map', 'flatMap', 'filter', 'join']);
/** An item in these places is tested or taken apart, and not passed on. */
const TAKEN_APART = new Set(['test', 'init']);

function isWide({ access, fields, rest, place }: Read): boolean {
  if (access === 'other' || fields?.length || TAKEN_APART.has(place.key) || isGuard(place)) return false;
  if (access === 'all') return rest.every(({ key }) => KEEPS_LIST.has(key));
  return rest.length === 0 || rest[0]!.key === 'toJsonString';
}

function isGuard({ key, parent }: Place): boolean {
  const holder = parent?.tree;
  return (
    holder?.type === 'UnaryExpression' ||
    (holder?.type === 'LogicalExpression' && holder.operator === '&&' && key === 'left')
  );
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
