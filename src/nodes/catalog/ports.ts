import { fact } from '../../common/fact.ts';
import { objectsIn, valueAt, type Json } from '../../common/json.ts';
import { mainOutputs, type Follow } from '../../export/graph.ts';
import { BASE, LANGCHAIN, onError, type Connection, type WorkflowNode } from '../../export/workflow.ts';
import { isExpression } from '../../script/segments.ts';
import type { Port } from './description.ts';
import { isDisplayed, parameter, topLevel } from './parameters.ts';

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
  const branches = BRANCHES.get(node.type)?.(node);
  const own = branches
    ? { ports: branches.map((label) => ({ kind: 'main', label })), open: false }
    : portsOf(node, 'outputs');
  if (onError(node) !== 'continueErrorOutput' || own.open) return own;
  return { ports: [...own.ports, { kind: 'main', label: 'error' }], open: false };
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

/** The outputs of nodes that have one for each of the user's own rules or categories. */
const BRANCHES = new Map<string, (node: WorkflowNode) => string[] | undefined>([
  [`${BASE}switch`, switchBranches],
  [`${BASE}webhook`, webhookBranches],
  [
    `${LANGCHAIN}textClassifier`,
    (node) => [
      ...labels(valueAt(node.parameters, ['categories', 'categories']), 'category'),
      ...(valueAt(node.parameters, ['options', 'fallback']) === 'other' ? ['Other'] : []),
    ],
  ],
  [
    `${LANGCHAIN}sentimentAnalysis`,
    (node) => {
      const categories = valueAt(node.parameters, ['options', 'categories']);
      return (typeof categories === 'string' ? categories : 'Positive, Neutral, Negative')
        .split(',')
        .map((c) => c.trim());
    },
  ],
]);

const MOST_OUTPUTS = 1000;

function switchBranches(node: WorkflowNode): string[] | undefined {
  if (node.version < 2) return undefined;
  if (parameter(node, 'mode') === 'expression') {
    const length = parameter(node, node.version < 3 ? 'outputsAmount' : 'numberOutputs');
    return typeof length === 'number' && length <= MOST_OUTPUTS
      ? Array.from({ length }, (_, at) => `${at}`)
      : undefined;
  }
  const rules = labels(
    valueAt(node.parameters, ['rules', node.version < 3 ? 'rules' : 'values']),
    'outputKey',
  );
  if (rules.length === 0) return undefined;
  return valueAt(node.parameters, ['options', 'fallbackOutput']) === 'extra' ? [...rules, 'Fallback'] : rules;
}

function webhookBranches(node: WorkflowNode): string[] | undefined {
  const methods = parameter(node, 'httpMethod');
  return Array.isArray(methods) ? methods.filter((method) => typeof method === 'string') : undefined;
}

function labels(list: Json | undefined, key: string): string[] {
  return objectsIn(list).map(([{ [key]: label }, index]) =>
    typeof label === 'string' && label ? label : `${index}`,
  );
}
