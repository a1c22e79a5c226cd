import { isObject, type Json } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { isDisplayed, parameter, topLevel } from './catalog/parameters.ts';

/** The credentials that the export names for a node. */
export function credentialsOf({ json }: WorkflowNode): [type: string, chosen: Json | undefined][] {
  return Object.entries(isObject(json.credentials) ? json.credentials : {});
}

/** Old exports have a plain string. */
export function credentialName(chosen: Json | undefined): string | undefined {
  const name = isObject(chosen) ? chosen.name : chosen;
  return typeof name === 'string' && name ? name : undefined;
}

/** The types of credential that a node cannot run without, as it is set up. */
export function requiredCredentials(node: WorkflowNode): string[] {
  const level = topLevel(node);
  if (!level) return [];
  const { credentials = [] } = level.known.description;
  return credentials.filter((one) => one.required && isDisplayed(one, level)).map(({ name }) => name);
}

/** The credentials that the export names, or else those that the node's type asks for. */
export function credentialNeeds(node: WorkflowNode): { type: string; name: string | null }[] {
  const named = credentialsOf(node).map(([type, chosen]) => ({ type, name: credentialName(chosen) ?? null }));
  if (named.length > 0 || !topLevel(node)) return named;
  const chosen = [parameter(node, 'nodeCredentialType'), parameter(node, 'genericAuthType')];
  const types = [...chosen, ...requiredCredentials(node)].filter((type) => typeof type === 'string' && type);
  return [...new Set(types as string[])].map((type) => ({ type, name: null }));
}

/** Whether a node is set to authenticate. That stays in an export whose credentials were taken out. */
export function authenticates({ parameters: { authentication } }: WorkflowNode): boolean {
  return !!authentication && authentication !== 'none';
}
