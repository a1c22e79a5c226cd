import { fact } from '../common/fact.ts';
import type { JsonPath } from '../common/json.ts';
import { BASE, type WorkflowNode } from '../export/workflow.ts';
import { baseType } from './catalog/catalog.ts';
import { declarationAt, parameter } from './catalog/parameters.ts';
import { fixedText } from './decoding/field-paths.ts';
import { describe } from './describe.ts';
import type { Use } from './description.ts';
import { operationOf, settingOf } from './operations/declared.ts';
import { recipientKeys } from './operations/parties.ts';

/** The parameters that say who gets a message. Undefined for a node that sends none, or where we know of none. */
export const recipientsOf: (node: WorkflowNode) => readonly JsonPath[] | undefined = fact((node) =>
  describe(node).effect.action === 'send' ? recipientKeys(baseType(node), settingOf(node)) : undefined,
);

/** What a node does with one of its settings, by the keys from its parameters. */
export function useOf(node: WorkflowNode, keys: JsonPath): Use | undefined {
  const { uses } = describe(node);
  if (uses && Object.hasOwn(uses, keys[0]!)) return uses[keys[0]!];
  if (recipientsOf(node)?.some((path) => path.every((key, at) => keys[at] === key))) return 'recipient';
  const declaration = declarationAt(node, keys);
  if (declaration?.editor === 'sqlEditor') return 'sql';
  return declaration?.type === 'json' ? 'json' : undefined;
}

/** The parameters that a node uses in one way. */
export function parametersUsedAs(node: WorkflowNode, use: Use): string[] {
  return Object.entries(describe(node).uses ?? {}).flatMap(([name, one]) => (one === use ? name : []));
}

/** The file that a node takes from its input. The other nodes with such a setting name a file that they make. */
export function fileInputOf(node: WorkflowNode): { key: string; name: string } | undefined {
  const isUpload = /upload|analy[sz]e|transcribe|^send/i.test(operationOf(node)?.split(' ').at(-1) ?? '');
  const [key] = isUpload
    ? ['binaryPropertyName', 'inputDataFieldName'].filter((name) => parameter(node, name) !== undefined)
    : parametersUsedAs(node, 'file');
  const name = key && fixedText(parameter(node, key));
  return name && !name.includes(',') ? { key, name } : undefined;
}

/** Whether a recipient follows from a message that the setting names, so that no new address can be put there. */
export function isReplyTo([key]: JsonPath): boolean {
  return key === 'messageId' || key === 'threadId';
}

/** Whether a node is one of n8n's own, for an app or a database. Its AI nodes work on what the workflow gives them. */
export function isAppNode(node: WorkflowNode): boolean {
  return baseType(node).startsWith(BASE);
}
