// What a write or an action does with what it is given, and who gets it.
import type { JsonPath } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { effectOf } from '../nodes/effect.ts';
import { asksModel } from '../nodes/models.ts';
import { isReplyTo, recipientsOf, useOf } from '../nodes/uses.ts';
import type { Taint } from '../script/values/taint.ts';
import type { Visit } from './flow/visit.ts';
import { isStarted, isUpstream, runnersOf, triggersOf } from './upstream.ts';

/** Whether a node keeps what it is given, or acts on it. Asking a model or a person does neither, and nor does a GET. */
export function isSink(node: WorkflowNode): boolean {
  const { kind } = effectOf(node);
  if (node.disabled || (kind !== 'store' && kind !== 'act')) return false;
  const { question, subWorkflow, request, trigger } = describe(node);
  if (question || subWorkflow || trigger || asksModel(node)) return false;
  return request?.method !== 'GET' && request?.method !== 'HEAD';
}

/** Who gets what a node sends. */
export interface Recipient {
  /** `unknown` is computed from something that we cannot trace. */
  readonly is: 'sender' | 'fixed' | 'unknown' | 'looked up' | 'picked by the model';
  /** The setting that says so, and what it comes from. */
  readonly keys?: JsonPath;
  readonly taint?: Taint;
}

const WORST_FIRST: readonly Recipient['is'][] = [
  'picked by the model',
  'looked up',
  'unknown',
  'sender',
  'fixed',
];

/** Undefined for a node that sends no message. */
export function recipientOf(visit: Visit): Recipient | undefined {
  const { node, settings } = visit;
  const { responds, effect } = describe(node);
  if (responds) return { is: 'sender' };
  if (effect.action !== 'send') return undefined;
  const found = settings
    .filter(({ braced }) => useOf(node, braced.keys) === 'recipient')
    .flatMap(({ braced: { keys }, value, parts }): Recipient[] => {
      const readsItem = parts.some(({ trace }) => trace.references.length > 0);
      if (value.allTaints.length === 0)
        return [{ is: readsItem && value.isOpen ? 'unknown' : 'fixed', keys }];
      const all = value.allTaints.map((taint) => ({ is: recipientFrom(taint), keys, taint }));
      // A setting that names the message to reply to, or that can hold the sender, may well lead back to the sender.
      const isInDoubt = isReplyTo(keys) || all.some(({ is }) => is === 'sender');
      return all.map((one) =>
        isInDoubt && one.is !== 'sender' && one.is !== 'fixed' ? { ...one, is: 'unknown' } : one,
      );
    });
  const worst = WORST_FIRST.map((is) => found.find((one) => one.is === is)).find(Boolean);
  if (worst && worst.is !== 'fixed') return worst;
  if (isOwnChat(node)) return { is: 'sender' };
  return { is: recipientsOf(node) ? 'fixed' : 'unknown' };
}

function recipientFrom({ source: { origin, node }, form }: Taint): Recipient['is'] {
  if (origin === 'reply') return form === 'figure' ? 'fixed' : 'picked by the model';
  if (origin === 'sender' || origin === 'answer') return 'sender';
  const { trigger, question, effect } = describe(node);
  if (trigger?.isPartlyStrangers) return 'unknown';
  // Whoever calls a webhook or fills in a form says where the answer goes.
  if (origin === 'outsider' && (trigger || question))
    return trigger?.kind === 'mail' ? 'looked up' : 'sender';
  // The receipt for one message, or the event that started the run, often says where the next one goes.
  return trigger || effect.action === 'send' || origin === 'result' || origin === 'failure'
    ? 'unknown'
    : 'looked up';
}

/** Whether a bot's own trigger leads to the node. A private bot often has the sender's chat id typed in. */
function isOwnChat(node: WorkflowNode): boolean {
  const app = node.type.replace(/Tool$/, '');
  return triggersOf(node.workflow).some(
    (trigger) =>
      trigger.type === `${app}Trigger` &&
      describe(trigger).trigger?.kind === 'bot' &&
      runnersOf(node).some((runner) => isUpstream(trigger, runner) || !isStarted(runner)),
  );
}

/** Whether an action may change nothing. A POST, or code that makes one, is as often a query as a write. */
export function mayBeQuery(node: WorkflowNode): boolean {
  return effectOf(node).action === 'other';
}
