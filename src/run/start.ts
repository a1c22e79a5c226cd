import { fact } from '../common/fact.ts';
import { forEachString, isObject, objectsIn, valueAt, type JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { mainInputs, mainOutputs } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { passThrough } from '../nodes/mapping.ts';
import { isManualTrigger, isTrigger } from '../nodes/triggers.ts';
import { isExpression, segmentsOf } from '../script/segments.ts';
import { itemOf } from './answers/answered.ts';
import { namesAFieldOf, refuseUnreadInput } from './input.ts';
import { isEditFields } from './nodes/kinds.ts';
import type { Item, RunnerOptions } from './state.ts';

/** The fields by which input shows what kind of trigger it is from. */
const TELLING_FIELDS: Record<string, readonly string[]> = {
  chat: ['chatInput'],
  webhook: ['body', 'query', 'headers'],
};

function enabledTriggers({ byName }: Workflow): WorkflowNode[] {
  return [...byName.values()].filter((node) => !node.disabled && isTrigger(node));
}

/**
 * The triggers with the best claim to start a run: those that lead somewhere, then those that the input is from, then a
 * manual one, then pinned ones.
 */
export function likeliestTriggers(
  workflow: Workflow,
  [item = {}]: readonly JsonObject[] = [],
): WorkflowNode[] {
  const givesInput = (node: WorkflowNode): boolean =>
    TELLING_FIELDS[describe(node).trigger!.kind]?.some((field) => item[field] !== undefined) ?? false;
  const claims = [
    (node: WorkflowNode): boolean => mainOutputs(node).length > 0,
    givesInput,
    isManualTrigger,
    pinOf,
  ];
  return claims.reduce(
    (left, claim) => (left.some(claim) ? left.filter(claim) : left),
    enabledTriggers(workflow),
  );
}

export const triggerOf: (workflow: Workflow) => WorkflowNode | undefined = fact(
  (workflow) => likeliestTriggers(workflow)[0],
);

export function startOf(workflow: Workflow, name?: string, input?: readonly JsonObject[]): WorkflowNode {
  if (name !== undefined) return triggerNamed(workflow, name);
  const trigger = input ? likeliestTriggers(workflow, input)[0] : triggerOf(workflow);
  if (trigger) return trigger;
  throw new UserError('the workflow has no trigger to start from: add a Manual Trigger, and connect it');
}

function triggerNamed(workflow: Workflow, name: string): WorkflowNode {
  const triggers = enabledTriggers(workflow);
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
  const items = input.map(itemOf);
  pins.set(trigger.name, items);
  const fixture = fixtureOf(trigger);
  const fields = new Set(input.flatMap((json) => Object.keys(json)));
  if (fixture && namesAFieldOf(fixture, fields)) pins.set(fixture.name, items);
  else if (fields.size > 0) refuseUnreadInput(trigger, ({ name }) => pins.has(name));
  return pins;
}
