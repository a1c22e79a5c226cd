import { fact } from '../common/fact.ts';
import { mainOutputs, type Follow } from '../export/graph.ts';
import { onError, type Connection, type WorkflowNode } from '../export/workflow.ts';
import { isExpression } from '../script/segments.ts';
import type { Port } from './catalog/description.ts';
import { isDisplayed, topLevel } from './catalog/parameters.ts';
import { describe } from './describe.ts';

export interface NodePorts {
  readonly ports: readonly Port[];
  /** The node can have other ports than these. */
  readonly open: boolean;
}

const UNKNOWN: NodePorts = { ports: [], open: true };
const TOOL: Port = { kind: 'ai_tool' };

/** What can be connected to the node under its current settings. */
export const inputsOf: (node: WorkflowNode) => NodePorts = fact((node) => portsOf(node, 'inputs'));

/** Where the node can lead under its current settings, with its error output last if it has one. */
export const outputsOf: (node: WorkflowNode) => NodePorts = fact((node) => {
  const labels = describe(node).outputLabels;
  const own = labels
    ? { ports: labels.map((label) => ({ kind: 'main', label })), open: false }
    : portsOf(node, 'outputs');
  if (onError(node) !== 'continueErrorOutput' || own.open) return own;
  return { ports: [...own.ports, { kind: 'main', label: 'error' }], open: false };
});

/** The output by which failed items leave, if the node has one for them. */
export function errorOutput(node: WorkflowNode): number | undefined {
  if (node.disabled || onError(node) !== 'continueErrorOutput') return undefined;
  const { ports, open } = outputsOf(node);
  return open ? Math.max(1, ports.length) : ports.length - 1;
}

/** A sub-node is attached to another node, and takes no items itself. */
export const isSubNode: (node: WorkflowNode) => boolean = fact((node) => {
  const { ports } = outputsOf(node);
  const kinds = ports.length > 0 ? ports : node.outgoing;
  return kinds.length > 0 && kinds.every(({ kind }) => kind !== 'main');
});

/** The connections that can carry an item. A disabled node passes its input to its first output. */
export const liveOutputs: Follow = fact((node): readonly Connection[] => {
  const outputs = mainOutputs(node);
  if (outputs.every(({ output }) => output === 0)) return outputs;
  if (node.disabled) return outputs.filter(({ output }) => output === 0);
  const { ports, open } = outputsOf(node);
  return open ? outputs : outputs.filter(({ output }) => output < ports.length);
});

/** The name that the canvas gives an output, where the node has more than one. */
export function outputLabel(node: WorkflowNode, output: number): string | undefined {
  const { ports } = outputsOf(node);
  // Where the ports are not known, a node is taken to have one output of its own.
  if (ports.length === 0 && output < 2 && onError(node) === 'continueErrorOutput')
    return output ? 'error' : 'success';
  if (ports.length < 2) return output > 0 ? `output ${output}` : undefined;
  return (
    ports[output]?.label ??
    (ports.length === 2 && ports[1]?.label === 'error' ? 'success' : `output ${output}`)
  );
}

function portsOf(node: WorkflowNode, side: 'inputs' | 'outputs'): NodePorts {
  const level = topLevel(node);
  if (!level) return UNKNOWN;
  const { variant, description } = level.known;
  if (variant !== 'node')
    return { ports: side === 'outputs' || variant === 'approvalTool' ? [TOOL] : [], open: false };
  const { sets, open = false } = description[side];
  if (sets.length === 1) return { ports: sets[0]!.ports, open };
  const set = sets.find((candidate) => isDisplayed(candidate, level));
  for (const name in set?.show) if (isExpression(node.parameters[name])) return UNKNOWN;
  return { ports: set?.ports ?? [], open };
}
