// Which triggers and responding nodes fit together, as those nodes check it in n8n 2.40.
import { fact } from '../common/fact.ts';
import { valueAt, type JsonPath } from '../common/json.ts';
import { nodesAfter, nodesBefore, reach, subNodes } from '../export/graph.ts';
import { BASE, LANGCHAIN, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { isExpression } from '../script/segments.ts';
import { baseType, knownType } from './catalog/catalog.ts';
import { parameter } from './catalog/parameters.ts';
import { isTrigger } from './triggers.ts';

export interface Mismatch {
  /** From the node that was asked about. */
  readonly keys: JsonPath;
  /** Follows that node's name. */
  readonly problem: string;
  readonly remedy: string;
  /** The run goes on, and only the answer is not the one that was set up. */
  readonly isMild?: boolean;
}

const WEBHOOK = `${BASE}webhook`;
const RESPOND = `${BASE}respondToWebhook`;
const FORM_TRIGGER = `${BASE}formTrigger`;
const FORM = `${BASE}form`;
const WAIT = `${BASE}wait`;
const CHAT_TRIGGER = `${LANGCHAIN}chatTrigger`;
const CHAT = `${LANGCHAIN}chat`;

const CHECKS = new Map<string, (node: WorkflowNode) => Mismatch | undefined>([
  [WEBHOOK, ofWebhook],
  [FORM_TRIGGER, ofFormTrigger],
  [CHAT_TRIGGER, ofChatTrigger],
  [RESPOND, (node) => withoutTrigger(node, [WEBHOOK, FORM_TRIGGER, CHAT_TRIGGER, WAIT], 'a Webhook')],
  [FORM, (node) => withoutTrigger(node, [FORM_TRIGGER], 'an n8n Form Trigger') ?? pageAfterEnding(node)],
  [CHAT, (node) => withoutTrigger(node, [CHAT_TRIGGER], 'a Chat Trigger')],
]);

export function mismatchAt(node: WorkflowNode): Mismatch | undefined {
  return CHECKS.get(baseType(node))?.(node);
}

/** Makes a search for the nearest node of a kind after a given one. One pass backwards serves a whole workflow. */
function nearestAfter(
  isWanted: (node: WorkflowNode) => boolean,
): (node: WorkflowNode) => WorkflowNode | undefined {
  const nearest = fact(({ steps }: Workflow) => originsAmong(steps.filter(isWanted), nodesBefore));
  return (node) =>
    nodesAfter(node)
      .map((next) => nearest(node.workflow).get(next))
      .find(Boolean);
}

/** A response after a Wait that answers through such a node belongs to that Wait. */
const afterWaits = fact(({ steps }: Workflow) =>
  reach(
    steps.filter(
      (node) => node.type === WAIT && !node.disabled && parameter(node, 'responseMode') === 'responseNode',
    ),
    nodesAfter,
  ),
);

// n8n counts disabled nodes too when it looks for these.
const responderAfter = nearestAfter(({ type }) => type === RESPOND);
const ownResponderAfter = nearestAfter(
  (node) => node.type === RESPOND && !afterWaits(node.workflow).has(node),
);
const pageAfter = nearestAfter(({ type }) => type === FORM);

const activeResponderAfter = nearestAfter(({ type, disabled }) => type === RESPOND && !disabled);

const MODE = ['parameters', 'responseMode'];

function withoutResponder(keys: JsonPath, trigger: WorkflowNode, setting: string): Mismatch | undefined {
  if (activeResponderAfter(trigger)) return undefined;
  const disabled = responderAfter(trigger);
  return {
    keys,
    problem: `waits for a Respond to Webhook node, and ${disabled ? `"${disabled.name}" is deactivated, so its caller gets no answer` : 'none follows it, so its caller gets an error'}`,
    remedy: `${disabled ? `activate "${disabled.name}"` : 'connect one after it'}, or choose another option under ${setting}`,
  };
}

function ofWebhook(trigger: WorkflowNode): Mismatch | undefined {
  const mode = parameter(trigger, 'responseMode');
  if (isExpression(mode) || mode === 'streaming') return undefined;
  if (mode === 'responseNode') return withoutResponder(MODE, trigger, 'Respond');
  const isChecked = trigger.version >= 2;
  const unused = ownResponderAfter(trigger);
  if (unused?.disabled && !isChecked) return undefined;
  return (
    unused && {
      keys: MODE,
      problem: `is not set to answer through "${unused.name}", so ${isChecked ? 'every call gets an error and starts no run' : 'that response is never sent'}`,
      remedy: `set Respond to Using 'Respond to Webhook' Node, or delete "${unused.name}"`,
      isMild: !isChecked,
    }
  );
}

function ofFormTrigger(trigger: WorkflowNode): Mismatch | undefined {
  const mode = trigger.parameters.responseMode;
  const responder = responderAfter(trigger);
  if (responder && trigger.version > 2.1) {
    return {
      keys: ['name'],
      problem: `is followed by "${responder.name}", and a form cannot answer through Respond to Webhook, so it does not open`,
      remedy: `replace "${responder.name}" with an n8n Form node whose Page Type is Form Ending`,
    };
  }
  if (mode === 'responseNode') return withoutResponder(MODE, trigger, 'Respond When');
  if (!responder || isExpression(mode)) return undefined;
  return {
    keys: MODE,
    problem: `is not set to answer through "${responder.name}", so the form does not open`,
    remedy: `set Respond When to Using 'Respond to Webhook' Node, or delete "${responder.name}"`,
  };
}

function ofChatTrigger(trigger: WorkflowNode): Mismatch | undefined {
  const keys = ['parameters', 'options', 'responseMode'];
  const mode = valueAt(trigger.json, keys);
  if (isExpression(mode)) return undefined;
  const served = reach([trigger], servedBy);
  const chat = [...served].find((node) => !node.disabled && baseType(node) === CHAT);
  if (!chat) return mode === 'responseNode' ? withoutResponder(keys, trigger, 'Response Mode') : undefined;

  const harm =
    chat.type === CHAT ? 'that node stops the run' : 'nobody sees its message, and the agent carries on';
  if (parameter(trigger, 'mode') === 'webhook') {
    return {
      keys: ['parameters', 'mode'],
      problem: `is an embedded chat, which "${chat.name}" cannot write to, so ${harm}`,
      remedy: 'set Mode to Hosted Chat, and Response Mode under Options to Using Response Nodes',
    };
  }
  if (mode === 'responseNodes') return undefined;
  return {
    keys,
    problem: `is not set to answer through "${chat.name}", so ${harm}`,
    remedy:
      'add Response Mode under Options, set it to Using Response Nodes, and end each branch with a Chat node that sends the reply',
  };
}

/** The nodes that a run goes on to from this one: those after it, and its sub-nodes. */
function servedBy(node: WorkflowNode): WorkflowNode[] {
  return [...nodesAfter(node), ...subNodes(node)];
}

/** For each node that one of some nodes leads to, such a node. */
function originsAmong(starts: readonly WorkflowNode[], step = servedBy): Map<WorkflowNode, WorkflowNode> {
  const origins = new Map(starts.map((start) => [start, start]));
  for (const [node, origin] of origins)
    for (const next of step(node)) if (!origins.has(next)) origins.set(next, origin);
  return origins;
}

const triggerOrigins = fact(({ steps }: Workflow) => originsAmong(steps.filter(isTrigger)));

const originsByType = fact(
  ({ steps }: Workflow) =>
    new Map(
      [WEBHOOK, FORM_TRIGGER, CHAT_TRIGGER, WAIT].map((type) => [
        type,
        originsAmong(steps.filter((node) => node.type === type)),
      ]),
    ),
);

function withoutTrigger(node: WorkflowNode, types: readonly string[], wanted: string): Mismatch | undefined {
  const origins = originsByType(node.workflow);
  if (types.some((type) => origins.get(type)!.has(node))) return undefined;
  const trigger = triggerOrigins(node.workflow).get(node);
  if (!trigger) return undefined;
  // A chat node also finds a Chat Trigger that does not lead to it.
  if (types[0] === CHAT_TRIGGER && origins.get(CHAT_TRIGGER)!.size > 0) return undefined;
  // Version 1 does not look for its trigger, and so can serve a community node.
  const isMild = node.type === RESPOND && node.version < 1.1;
  if (isMild && !knownType(trigger)) return undefined;
  return {
    keys: ['name'],
    problem: `works only after ${wanted}, and the run starts at "${trigger.name}", so it ${isMild ? 'answers nobody' : 'fails'}`,
    isMild,
    remedy: `start the workflow from ${wanted}, or delete "${node.name}"`,
  };
}

function pageAfterEnding(node: WorkflowNode): Mismatch | undefined {
  const next = node.parameters.operation === 'completion' ? pageAfter(node) : undefined;
  return (
    next && {
      keys: ['parameters', 'operation'],
      problem: `ends the form, and "${next.name}" comes after it, so it stops the run`,
      remedy: 'set its Page Type to Next Form Page, or remove the connection that leads on',
    }
  );
}
