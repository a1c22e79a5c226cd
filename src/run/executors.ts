// Decides how a node runs: computed as n8n would, or answered from the script.
import { fact } from '../common/fact.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import { answered } from './answers/answered.ts';
import { isNamedIn } from './answers/script.ts';
import { standingIn } from './model.ts';
import { EXECUTORS } from './nodes/index.generated.ts';
import { passOn } from './nodes/no-operation.ts';
import type { Execute, RunnerOptions } from './state.ts';
import { Unsupported } from './stops.ts';

const BY_TYPE = new Map(EXECUTORS.flatMap((executors) => Object.entries(executors)));

const computationOf = fact((node: WorkflowNode): Execute | undefined => {
  const entry = BY_TYPE.get(node.type);
  return typeof entry === 'object' ? (entry.when(node) ? entry.execute : undefined) : entry;
});

export function isComputed(node: WorkflowNode): boolean {
  return !!computationOf(node);
}

/** A node that the answers name is answered, even if it could be computed. */
export function executorOf(node: WorkflowNode, options: RunnerOptions): Execute {
  if (node.disabled) return passOn;
  const execute = computationOf(node);
  if (!execute || isNamedIn(options, node)) return answered;
  const known = knownType(node);
  if (known && known.version !== node.version)
    throw new Unsupported(`version ${node.version} of the ${known.description.label} node`);
  const field = options.replyField?.(node);
  return field === undefined ? execute : standingIn(execute, field);
}
