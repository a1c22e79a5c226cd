// Whose conversations a memory keeps apart.
import { hostsOf } from '../export/graph.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { requiredCredentials } from '../nodes/credentials.ts';
import { fixedText } from '../nodes/decoding/field-paths.ts';
import { behaviourOf, describe } from '../nodes/describe.ts';
import { lacks } from '../script/values/objects.ts';
import { constantIn } from '../script/values/value.ts';
import { unguardedFrom } from './callers.ts';
import { bringsStrangersText } from './exposure.ts';
import { visitOf } from './flow/flow.ts';
import type { Visit } from './flow/visit.ts';
import { triggersOf } from './upstream.ts';

/** The trigger that lets many people write to a memory whose key is the same for all of them. */
export function sharedThrough(memory: WorkflowNode): WorkflowNode | undefined {
  const key = behaviourOf(memory).memory?.key;
  if (!key || !isFixed(memory, key)) return undefined;
  const agents = hostsOf(memory).filter((host) => behaviourOf(host).model);
  return triggersOf(memory.workflow).find(
    (trigger) =>
      !trigger.disabled &&
      bringsStrangersText(trigger) &&
      !isPublicFeed(trigger) &&
      unguardedFrom(trigger).reached.some((node) => agents.includes(node)),
  );
}

/** What can be read without a login is no one's secret, and a memory of it is often meant. */
function isPublicFeed(trigger: WorkflowNode): boolean {
  return describe(trigger).trigger!.kind === 'event' && requiredCredentials(trigger).length === 0;
}

function isFixed(memory: WorkflowNode, key: string): boolean {
  const setting = visitOf(memory).settings.find(({ braced }) => braced.keys[0] === key);
  if (!setting) return !!fixedText(parameter(memory, key));
  return setting.parts.every(
    ({ trace: { result, references, varies, isOpaque } }) =>
      constantIn(result) !== undefined || (references.length === 0 && !varies && !isOpaque),
  );
}

/** Whether a memory looks for a `sessionId` that neither its input nor a Chat Trigger has. */
export function lacksSessionId({ node, arrival }: Visit): boolean {
  const { memory } = describe(node);
  if (!memory || memory.key || !lacks(arrival.item, 'sessionId')) return false;
  if (hostsOf(node).every(({ disabled }) => disabled)) return false;
  return !triggersOf(node.workflow).some((trigger) => describe(trigger).trigger!.kind === 'chat');
}
