import type { WorkflowNode } from '../export/workflow.ts';
import { knownType } from '../nodes/catalog/catalog.ts';
import type { RunError } from './types.ts';

/** A failure that n8n would report too, so that Retry On Fail and On Error apply to it. */
export class NodeError extends Error {}

export class ModelError extends NodeError {}

/** The message names what is not modelled. Nothing in a workflow can catch it. */
export class Unsupported extends Error {}

/** The node is answered, and the script has nothing for it. */
export class MissingAnswer extends Unsupported {
  readonly node: WorkflowNode;

  constructor(node: WorkflowNode, detail = '') {
    const known = knownType(node);
    super(`${known ? `the ${known.description.label} node` : `the node type ${node.type}`}${detail}`);
    this.node = node;
  }
}

/** Nothing in a workflow can catch it. */
export class LimitError extends Error {
  readonly limit: NonNullable<RunError['limit']>;

  constructor(limit: LimitError['limit'], message: string) {
    super(message);
    this.limit = limit;
  }
}

export function tooDeep(): LimitError {
  return new LimitError(
    'stack',
    'code or data is nested too deeply, as when a function calls itself without end',
  );
}

/** The result of `work`, or the node error that it throws. */
export function attempt<T>(work: () => T): T | NodeError {
  try {
    return work();
  } catch (error) {
    if (error instanceof NodeError) return error;
    throw error;
  }
}

/** Runs logic that n8n runs too, so that whatever it throws is an error of the node. */
export function asInN8n<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError) throw error;
    throw new NodeError((error as Error).message);
  }
}

/** The entry for a name that a workflow gives. A name that the table lacks is not modelled. */
export function modelled<T>(table: Readonly<Record<string, T>>, name: unknown, what: string): T {
  if (typeof name === 'string' && Object.hasOwn(table, name)) return table[name]!;
  throw new Unsupported(`${what} ${JSON.stringify(name)}`);
}
