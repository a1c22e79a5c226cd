// Decides how a node runs: computed as n8n would, or answered from the script.
import { fact } from '../common/fact.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import { answered } from './answers/answered.ts';
import { isNamedIn } from './answers/script.ts';
import { standingIn } from './model.ts';
import { EXECUTORS } from './nodes/index.generated.ts';
import { passOn } from './nodes/no-operation.ts';
import type { Execute, Executor, RunnerOptions } from './state.ts';
import { Unsupported } from './stops.ts';

const BY_TYPE = new Map(EXECUTORS.flatMap((executors) => Object.entries(executors)));

const ANSWERED: Executor = { execute: answered, isAnswered: true };

/** A node runs as a tool as it does by itself. */
const ownExecutor = fact((node: WorkflowNode): Executor => {
  const known = knownType(node);
  const entry = BY_TYPE.get(known?.variant === 'tool' ? known.type : node.type) ?? ANSWERED;
  if (typeof entry === 'function') return { execute: entry };
  return (entry.when?.(node) ?? true) ? entry : ANSWERED;
});

export function isComputed(node: WorkflowNode): boolean {
  return !ownExecutor(node).isAnswered;
}

/** A node that the answers name is answered, even if it could be computed. */
export function executorOf(node: WorkflowNode, options: RunnerOptions): Execute {
  if (node.disabled) return passOn;
  const { execute, isAnswered } = ownExecutor(node);
  if (isAnswered) return execute;
  if (isNamedIn(options, node)) return answered;
  const known = knownType(node);
  if (known && known.version !== node.version)
    throw new Unsupported(`version ${node.version} of the ${known.description.label} node`);
  const field = options.replyField?.(node);
  return field === undefined ? execute : standingIn(execute, field);
}
