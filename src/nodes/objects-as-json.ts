import type { JsonPath } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { declarationAt } from './catalog/parameters.ts';
import { describe } from './describe.ts';

/** Edit Fields has these, and so have the forms and workflow tools that share its code. */
const JSON_TEMPLATES: readonly unknown[] = ['jsonOutput', 'objectValue'];

/**
 * Whether a node fills in a setting's braces itself, and so writes an object there as JSON. In any other setting, even
 * the JSON body of a request, an object with text round it becomes `[object Object]`.
 */
export function writesObjectsAsJson(node: WorkflowNode, keys: JsonPath): boolean {
  const names = [...JSON_TEMPLATES, ...(describe(node).fillsBraces ?? [])];
  return keys.some((key) => names.includes(key)) || !!declarationAt(node, keys)?.editor;
}
