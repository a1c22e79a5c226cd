import type { WorkflowNode } from '../export/workflow.ts';
import { describe } from './describe.ts';

export function isTrigger(node: WorkflowNode): boolean {
  return !!describe(node).trigger;
}

export function isManualTrigger(node: WorkflowNode): boolean {
  return describe(node).trigger?.kind === 'manual';
}
