// Given input is the output of the trigger. A workflow that starts from fixed data would never look at it.
import { forEachString } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { nodesAfter, reach } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { passThrough } from '../nodes/mapping.ts';
import { scriptsOf } from '../nodes/sites.ts';
import { isManualTrigger } from '../nodes/triggers.ts';
import { isCode, isEditFields, isNoOperation } from './nodes/kinds.ts';

export function namesAFieldOf(fixture: WorkflowNode, fields: ReadonlySet<string>): boolean {
  let shared = false;
  forEachString(fixture.parameters, (value, path) => {
    if (path.at(-1) === 'name') shared ||= fields.has(value);
    if (path.at(-1) === 'jsonOutput') shared ||= [...fields].some((field) => value.includes(`"${field}"`));
  });
  return shared;
}

const READS_ITEMS = /\$(?:json|input|items?|data|node)\b|\$\(|\bitems?\b/;

const sourcesOf = (node: WorkflowNode): string[] => scriptsOf(node).map(({ script }) => script.text);

/** Throws if each way from a Manual Trigger ends in data of the workflow's own, and no node reads the trigger by name. */
export function refuseUnreadInput(trigger: WorkflowNode, isPinned: (node: WorkflowNode) => boolean): void {
  if (!isManualTrigger(trigger)) return;
  const onlyPasses = (node: WorkflowNode): boolean =>
    node.disabled || (isNoOperation(node) && !isPinned(node) && nodesAfter(node).length > 0);
  const isFixed = (node: WorkflowNode): boolean =>
    isPinned(node) ||
    ((isEditFields(node) || isCode(node)) &&
      !passThrough(node) &&
      !sourcesOf(node).some((text) => READS_ITEMS.test(text)));

  const reached = [...reach(nodesAfter(trigger), (node) => (onlyPasses(node) ? nodesAfter(node) : []))];
  const receivers = reached.filter((node) => !onlyPasses(node));
  if (receivers.length === 0 || !receivers.every(isFixed)) return;
  const names = [trigger, ...reached.filter(onlyPasses)].map(({ name }) => name);
  const scripts = trigger.workflow.nodes.flatMap(sourcesOf);
  if (scripts.some((text) => names.some((name) => text.includes(name)))) return;
  throw new UserError(
    `the input would not be used, since "${receivers[0]!.name}" puts fixed data in its place: ` +
      'give items with the fields of that node if it is an Edit Fields node right after the trigger, or take the node out',
  );
}
