import { mainOutputs } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { outputLabel, outputsOf } from '../nodes/ports.ts';

/** What the canvas calls each output of a node. A node with one output has no branches. */
export function branchesOf(node: WorkflowNode): string[] {
  const length = Math.max(outputsOf(node).ports.length, ...mainOutputs(node).map(({ output }) => output + 1));
  return length < 2 ? [] : Array.from({ length }, (_, at) => outputLabel(node, at) ?? `output ${at}`);
}

/** By its label or its number, or -1. */
export function outputNamed(node: WorkflowNode, name: string): number {
  const branches = branchesOf(node);
  const at = branches.indexOf(name);
  return at < 0 && /^\d+$/.test(name) && Number(name) < branches.length ? Number(name) : at;
}
