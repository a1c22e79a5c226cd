import type { WorkflowNode } from '../workflow.ts';

/** What the editor calls the node's type. A type that the catalog lacks goes by its name without its package. */
export function typeLabel(node: WorkflowNode): string {
  return node.known?.description.label ?? node.type.slice(node.type.lastIndexOf('.') + 1);
}
