import { isObject, type Json } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { isDisplayed, topLevel } from './catalog/parameters.ts';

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

/** Whether a node is set to authenticate. That stays in an export whose credentials were taken out. */
export function authenticates({ parameters: { authentication } }: WorkflowNode): boolean {
  return !!authentication && authentication !== 'none';
}
