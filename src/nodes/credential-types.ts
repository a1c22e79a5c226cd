import { isObject } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { topLevel } from './catalog/parameters.ts';
import { requiredCredentials } from './credentials.ts';

/** A credential that a node is given and never reads, while it lacks the one that it needs. */
export function unusedCredential(node: WorkflowNode): { given: string; needed: string } | undefined {
  const { credentials } = node.json;
  if (!isObject(credentials)) return undefined;
  const level = topLevel(node);
  // A node such as HTTP Request takes any type that its settings name.
  if (!level || level.known.variant === 'approvalTool' || level.named.has('nodeCredentialType'))
    return undefined;
  const required = requiredCredentials(node);
  const needed = required.find((type) => !Object.hasOwn(credentials, type));
  const given = needed && Object.keys(credentials).find((type) => !required.includes(type));
  return needed && given ? { given, needed } : undefined;
}
