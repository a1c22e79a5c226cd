// n8n's own chat, and the bots of chat apps.
import { valueAt } from '../../common/json.ts';
import { words } from '../../common/words.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { withField } from '../../script/values/objects.ts';
import { fieldOf, object, openObject, type Value } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, core, own, PASSES_ON } from '../decoding/decoder.ts';
import { receipt, receivedMessage } from '../decoding/messages.ts';
import { taintsFrom } from '../decoding/sources.ts';
import type { Trigger } from '../description.ts';
import { withoutLogin } from './webhook.ts';

function withChatInput(item: Value): Value {
  return withField(item, ['chatInput'], fieldOf(item, 'chatInput'));
}

/** Telegram sends an update's id, and the update under the name of its kind. */
function telegramUpdate(node: WorkflowNode, item: Value): Value {
  const kinds = parameter(node, 'updates');
  if (!Array.isArray(kinds) || kinds.length === 0 || kinds.includes('*')) return item;
  const names = ['update_id', ...UPDATE_KINDS, ...kinds.filter((kind) => typeof kind === 'string')];
  return object(names.map((name) => [name, fieldOf(item, name)]));
}

/** A workflow is often ready for kinds that its trigger is not set to today. */
const UPDATE_KINDS = words(
  'message edited_message channel_post edited_channel_post callback_query inline_query',
);

function publicChat(node: WorkflowNode): Trigger['openUnless'] {
  const open = node.parameters.public ? withoutLogin(node, 'Basic Auth') : undefined;
  return open && { ...open, isForStrangers: true };
}

function answersByNodes({ parameters }: WorkflowNode): boolean {
  return valueAt(parameters, ['options', 'responseMode']) === 'responseNodes';
}

export default [
  ...ai('chatTrigger manualChatTrigger', (node) => ({
    trigger: {
      kind: 'chat',
      openUnless: publicChat(node),
      isOwnersAlone: !node.parameters.public,
      returnsLastItem: !answersByNodes(node),
      needsResponder: answersByNodes(node),
    },
    output: own(withChatInput(receivedMessage(node))),
  })),
  ...ai('chat', (node, { question }) => {
    const waits = !question && parameter(node, 'waitUserReply') === true;
    if (!waits) return question ? { responds: 'settings' } : { ...PASSES_ON, responds: 'settings' };
    return {
      responds: 'settings',
      question: { resumesOnlyOnYes: false, canTimeOut: false },
      output: own(openObject(taintsFrom(node, 'answer'))),
    };
  }),
  ...core('telegramTrigger', (node) => {
    const isRestricted = ['chatIds', 'userIds'].some((list) =>
      valueAt(node.parameters, ['additionalFields', list]),
    );
    const openUnless = {
      keys: ['additionalFields'],
      remedy: 'add Restrict to Chat IDs under Additional Fields, with the chats that may use it',
    };
    return {
      trigger: { kind: 'bot', openUnless: isRestricted ? undefined : openUnless },
      output: own(telegramUpdate(node, receivedMessage(node, 'update_id message.date message.chat.type'))),
    };
  }),
  ...core('whatsAppTrigger twilioTrigger', (node) => ({
    trigger: {
      kind: 'bot',
      openUnless: {
        keys: [],
        isForStrangers: true,
        remedy: "follow it with an If that compares the sender's number with those that may use it",
      },
    },
    output: own(receivedMessage(node, 'messages.0.timestamp messages.0.type metadata')),
  })),
  ...core('slackTrigger microsoftTeamsTrigger', (node) => ({
    trigger: { kind: 'bot' },
    output: own(receivedMessage(node)),
  })),
  ...core('telegram', receipt('ok result')),
  ...core('slack', receipt('ok channel message message_timestamp ts warning response_metadata', 'post')),
  ...core('discord', () => ({ uses: { webhookUri: 'address' } })),
];
