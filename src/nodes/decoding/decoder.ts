import { words } from '../../common/words.ts';
import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { object, unknown, type Value } from '../../script/values/value.ts';
import type { Description, Output } from '../description.ts';
import { taintsFrom } from './sources.ts';

/** Says how a node differs from what the catalog alone makes of it. */
export type Decoder = (node: WorkflowNode, usual: Description) => Partial<Description> | undefined;

/** Each file in `types/` exports these by default. */
export type Decoders = readonly (readonly [type: string, Decoder])[];

/** A decoder for some of n8n's core and app nodes, by their names with spaces between. */
export function core(names: string, decoder: Decoder): Decoders {
  return [...words(names)].map((name) => [BASE + name, decoder]);
}

/** The same for its AI nodes. */
export function ai(names: string, decoder: Decoder): Decoders {
  return [...words(names)].map((name) => [LANGCHAIN + name, decoder]);
}

export const SAME: Output = { kind: 'same' };
export const UNKNOWN_OUTPUT: Output = { kind: 'unknown' };
export const RETURNED: Output = { kind: 'returned' };

/** The items that leave are ones that arrived, unchanged. */
export const PASSES_ON = { output: SAME, files: 'same' } as const;

/** Items that have just these fields, with spaces between, from another system or from the node's own work. */
export function ownFields(node: WorkflowNode, names: string): Output {
  const value = unknown(taintsFrom(node, 'fetched'));
  return own(object([...words(names)].map((name) => [name, value])));
}

export function own(value: Value): Output {
  return { kind: 'own', value };
}
