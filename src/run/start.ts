import { fact } from '../common/fact.ts';
import { forEachString, isObject, objectsIn, valueAt, type JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { mainInputs, mainOutputs } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { passThrough } from '../nodes/mapping.ts';
import { isManualTrigger, isTrigger } from '../nodes/triggers.ts';
import { isExpression, segmentsOf } from '../script/segments.ts';
import { namesAFieldOf, refuseUnreadInput } from './input.ts';
import { isEditFields } from './nodes/kinds.ts';
import type { Item, RunnerOptions } from './state.ts';

/** Of several triggers: one that leads somewhere, then a manual one, then a pinned one, then the first. */
export const triggerOf: (workflow: Workflow) => WorkflowNode | undefined = fact((workflow) => {
  const merit = (node: WorkflowNode): number =>
    (mainOutputs(node).length > 0 ? 4 : 0) + (isManualTrigger(node) ? 2 : 0) + (pinOf(node) ? 1 : 0);
  const triggers = [...workflow.byName.values()].filter((node) => !node.disabled && isTrigger(node));
  return triggers.sort((a, b) => merit(b) - merit(a))[0];
});

export function startOf(workflow: Workflow, name?: string): WorkflowNode {
  if (name !== undefined) return triggerNamed(workflow, name);
  const trigger = triggerOf(workflow);
  if (trigger) return trigger;
  throw new UserError('the workflow has no trigger to start from: add a Manual Trigger, and connect it');
}

function triggerNamed({ byName }: Workflow, name: string): WorkflowNode {
  const triggers = [...byName.values()].filter((node) => !node.disabled && isTrigger(node));
  const trigger = triggers.find((node) => node.name === name);
  if (trigger) return trigger;
  const names = triggers.map((node) => `"${node.name}"`).join(', ');
  throw new UserError(`cannot start from "${name}": the workflow's enabled triggers are ${names || 'none'}`);
}

/** The Edit Fields node that follows a Manual Trigger and holds only fixed values, as the lesson's Synthetic Input does. */
export function fixtureOf(trigger: WorkflowNode): WorkflowNode | undefined {
  const [only, another] = mainOutputs(trigger);
  if (!isManualTrigger(trigger) || !only || another) return undefined;
  const { to: node } = only;
  if (!isEditFields(node) || node.disabled || passThrough(node) || mainInputs(node).length > 1)
    return undefined;
  let fixed = true;
  forEachString(node.parameters, (value) => {
    if (isExpression(value) && segmentsOf(value).length > 0) fixed = false;
  });
  return fixed ? node : undefined;
}

/** Older exports pin bare objects, and newer ones items. */
export function pinOf(node: WorkflowNode): Item[] | undefined {
  const pinned = valueAt(node.workflow.json, ['pinData', node.name]);
  return Array.isArray(pinned) ? objectsIn(pinned).map(([entry]) => toItem(entry)) : undefined;
}

function toItem(entry: JsonObject): Item {
  if (!isObject(entry.json)) return { json: entry };
  return { json: entry.json, pairedItem: entry.pairedItem as Item['pairedItem'] };
}

/** The output that is fixed before the run, by node. Given input is a pin on the trigger. */
export function pinsFor(trigger: WorkflowNode, { input, keepPin }: RunnerOptions): Map<string, Item[]> {
  const pins = new Map<string, Item[]>();
  for (const node of trigger.workflow.byName.values()) {
    const pinned = node.disabled ? undefined : pinOf(node);
    if (pinned && (keepPin?.(node) ?? true)) pins.set(node.name, pinned);
  }
  if (!input) return pins;
  const items = input.map((json) => ({ json }));
  pins.set(trigger.name, items);
  const fixture = fixtureOf(trigger);
  const fields = new Set(input.flatMap((json) => Object.keys(json)));
  if (fixture && namesAFieldOf(fixture, fields)) pins.set(fixture.name, items);
  else if (fields.size > 0) refuseUnreadInput(trigger, ({ name }) => pins.has(name));
  return pins;
}
