import type { WorkflowNode } from '../../export/workflow.ts';
import { knownType } from './catalog.ts';

/** A type without its package. */
export function shortName(type: string): string {
  return type.slice(type.lastIndexOf('.') + 1);
}

/** What the editor calls the node's type. A type that the catalog lacks goes by its name without its package. */
export function typeLabel(node: WorkflowNode): string {
  return knownType(node)?.description.label ?? shortName(node.type);
}
