// What a stranger can get at through a trigger or an agent.
import { activeSubNodes, reach } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import { authenticates, credentialsOf, requiredCredentials } from '../nodes/credentials.ts';
import { describe } from '../nodes/describe.ts';
import { effectOf } from '../nodes/effect.ts';
import { isLookUpService } from '../nodes/operations/offered.ts';
import { isTable } from '../nodes/tables.ts';
import { isAppNode } from '../nodes/uses.ts';

/** The tools that an agent or an MCP server can use without approval, with those of the agents among them. */
export function toolsOf(host: WorkflowNode): WorkflowNode[] {
  const toolsUnder = (node: WorkflowNode): WorkflowNode[] =>
    describe(node).question ? [] : activeSubNodes(node, 'ai_tool');
  // A tool behind a person's review is in that person's hands.
  return [...reach(activeSubNodes(host, 'ai_tool'), toolsUnder)].filter((tool) => !describe(tool).question);
}

/** Whether a node works on the owner's own mail, files or records. A public source needs no login. */
export function usesOwnData(node: WorkflowNode): boolean {
  const { effect, request, trigger, model } = describe(node);
  if (isTable(node)) return true;
  if ((effect.kind !== 'read' && effect.kind !== 'act') || request || trigger || model) return false;
  return hasAppLogin(node) && !looksUp(node);
}

function hasAppLogin(node: WorkflowNode): boolean {
  return isAppNode(node) && (requiredCredentials(node).length > 0 || credentialsOf(node).length > 0);
}

function looksUp(node: WorkflowNode): boolean {
  const known = knownType(node);
  return !!known && isLookUpService(known);
}

export function readsOwnData(node: WorkflowNode): boolean {
  const { kind, action } = describe(node).effect;
  return usesOwnData(node) && (kind === 'read' || kind === 'none' || action === 'execute');
}

/** Whether a node lists or looks for records, as against fetching one that it names. */
export function searches(node: WorkflowNode): boolean {
  const { count, givesNothing } = describe(node);
  return count === 'several' || givesNothing === 'nothing found';
}

/** Whether a tool reads something that can be private or public, such as a vector store or a service behind a login. */
export function mayReadOwnData(node: WorkflowNode): boolean {
  const { effect, request, subWorkflow } = describe(node);
  if (request) return request.method === 'GET' && authenticates(node);
  if (hasAppLogin(node)) return looksUp(node);
  const hasEmbeddings = (store: WorkflowNode): boolean => activeSubNodes(store, 'ai_embedding').length > 0;
  return (
    !!subWorkflow ||
    (effect.kind !== 'act' && [node, ...activeSubNodes(node, 'ai_vectorStore')].some(hasEmbeddings))
  );
}

/** Whether a node deletes, pays or runs a command or query. */
export function isDestructive(node: WorkflowNode): boolean {
  const { action } = effectOf(node);
  return action === 'delete' || action === 'pay' || action === 'execute';
}

/** Whether text that is written by someone other than the owner leaves a node. */
export function bringsStrangersText(node: WorkflowNode): boolean {
  const { trigger, output } = describe(node);
  if (trigger && trigger.kind !== 'mail' && trigger.kind !== 'event') return !!trigger.openUnless;
  return output.kind === 'own' && output.value.allTaints.some(({ source }) => source.origin === 'outsider');
}
