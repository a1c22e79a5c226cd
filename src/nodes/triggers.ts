import { BASE, type WorkflowNode } from '../export/workflow.ts';
import { knownType } from './catalog/catalog.ts';

/** Start is the manual trigger of exports from before n8n 1. */
const MANUAL = new Set([`${BASE}manualTrigger`, `${BASE}start`]);

export function isManualTrigger({ type }: WorkflowNode): boolean {
  return MANUAL.has(type);
}

/** n8n itself knows a community trigger by the end of its type. */
export function isTrigger(node: WorkflowNode): boolean {
  const known = knownType(node);
  return known ? !!known.description.trigger : node.type.endsWith('Trigger') || isManualTrigger(node);
}
