import { valueAt, type Json, type JsonObject } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { credentialName, credentialsOf, requiredCredentials } from '../nodes/credentials.ts';
import { twinOf } from './identity.ts';

function wish(type: string, name: string | undefined): string {
  return `${type}: ${name}`;
}

/** The credentials that a file names. */
export function credentialWishes({ nodes }: Workflow): string[] {
  const wishes = nodes.flatMap(credentialsOf).map(([type, chosen]) => wish(type, credentialName(chosen)));
  return [...new Set(wishes)];
}

/**
 * What a node is uploaded with. A choice made in the editor is kept, until the file names a credential that it did
 * not name before. A file's ids are never sent: on another instance they can belong to someone else's credential.
 */
export function credentialsToSend(
  node: WorkflowNode,
  stored: Workflow | undefined,
  lastWishes: readonly string[],
): JsonObject | undefined {
  const twin = twinOf(node, stored);
  const credentials = new Map(twin && credentialsOf(twin).filter(([, chosen]) => isBound(chosen)));
  for (const [type, chosen] of credentialsOf(node)) {
    const name = credentialName(chosen);
    // n8n looks up `id: null` by name, and binds an entry with no id to any credential of its type.
    if (name && !(credentials.has(type) && lastWishes.includes(wish(type, name))))
      credentials.set(type, { id: null, name });
  }
  return credentials.size > 0 ? Object.fromEntries(credentials) : undefined;
}

function isBound(chosen: Json | undefined): boolean {
  return !!valueAt(chosen, ['id']) || !!valueAt(chosen, ['__aiGatewayManaged']);
}

/** What is left to choose in the editor. */
export function credentialAdvice(stored: Workflow): string[] {
  return stored.nodes.flatMap((node) => {
    if (node.disabled) return [];
    const given = credentialsOf(node);
    const unbound = given.find(([, chosen]) => !isBound(chosen));
    if (unbound)
      return `choose a credential for "${node.name}": n8n has none, or several, called "${credentialName(unbound[1])}"`;
    const isNeeded = requiredCredentials(node).length > 0;
    return isNeeded && given.length === 0 ? `choose a credential for "${node.name}"` : [];
  });
}
