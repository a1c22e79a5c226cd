// The nodes that bring other people's messages: chats, bots, mail and feeds.
import { valueAt } from '../../common/json.ts';
import { words } from '../../common/words.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { withField } from '../../script/values/objects.ts';
import { fieldOf, object, openObject, unknown, type Value } from '../../script/values/value.ts';
import { baseType } from '../catalog/catalog.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, core, own, ownFields, PASSES_ON, type Decoder } from '../decoding/decoder.ts';
import { taintsFrom } from '../decoding/sources.ts';
import type { Trigger } from '../description.ts';
import { senderFields } from '../operations/parties.ts';
import { withoutLogin } from './webhook.ts';

/** An outsider's text, but for the fields that say who wrote it, and the figures that the app adds. */
function message(node: WorkflowNode, figures = ''): Value {
  const figure = unknown(taintsFrom(node, 'fetched', [], 'figure'));
  const item = [...words(figures)].reduce(
    (item, path) => withField(item, path.split('.'), figure),
    openObject(taintsFrom(node, 'outsider')),
  );
  return senderFields(baseType(node)).reduce((item, path) => {
    const form = WRITTEN_BY_SENDER.test(path.join('.')) ? 'text' : 'figure';
    return withField(item, path, unknown(taintsFrom(node, 'sender', [], form)));
  }, item);
}

/** A mail's From line and a chat's session id are any text that the sender likes. The other such fields are ids. */
const WRITTEN_BY_SENDER = /^(?:(?:headers\.)?from|sender|replyTo|sessionId)$/i;

/** The apps in which anyone can fill in a form, book, order, apply, comment or open a ticket. */
const PUBLIC_APPS = `acuitySchedulingTrigger calTrigger calendlyTrigger eventbriteTrigger facebookLeadAdsTrigger
  facebookTrigger formIoTrigger githubTrigger gitlabTrigger googleBusinessProfileTrigger gumroadTrigger helpScoutTrigger
  koBoToolboxTrigger shopifyTrigger webflowTrigger wooCommerceTrigger workableTrigger zendeskTrigger`;

function withChatInput(item: Value): Value {
  return withField(item, ['chatInput'], fieldOf(item, 'chatInput'));
}

/** Telegram sends an update's id, and the update under the name of its kind. */
function ofUpdates(node: WorkflowNode, item: Value): Value {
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

/** A node that sends a message puts out the app's receipt in place of the item. */
function receipt(fields: string, operation?: string): Decoder {
  return (node, { effect, question }) =>
    effect.action === 'send' && !question && (!operation || parameter(node, 'operation') === operation)
      ? { output: ownFields(node, fields) }
      : undefined;
}

export default [
  ...ai('chatTrigger manualChatTrigger', (node) => ({
    trigger: {
      kind: 'chat',
      openUnless: publicChat(node),
      isOwnersAlone: !node.parameters.public,
      returnsLastItem: true,
    },
    output: own(withChatInput(message(node))),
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
      output: own(ofUpdates(node, message(node, 'update_id message.date message.chat.type'))),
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
    output: own(message(node, 'messages.0.timestamp messages.0.type metadata')),
  })),
  ...core('slackTrigger microsoftTeamsTrigger', (node) => ({
    trigger: { kind: 'bot' },
    output: own(message(node)),
  })),
  ...core('gmailTrigger microsoftOutlookTrigger emailReadImap', (node) => ({
    trigger: { kind: 'mail' },
    output: own(message(node, 'date internalDate historyId sizeEstimate labelIds labels receivedDateTime')),
  })),
  ...core('gmail microsoftOutlook', (node, usual) => {
    if (usual.effect.kind !== 'read')
      return receipt(node.type.includes('gmail') ? 'id threadId labelIds' : 'success')(node, usual);
    if (!['message', 'thread', 'folderMessage'].includes(parameter(node, 'resource') as string))
      return undefined;
    const looked = unknown(taintsFrom(node, 'fetched'));
    return {
      output: own(
        openObject(taintsFrom(node, 'outsider'), [
          ['id', looked],
          ['threadId', looked],
        ]),
      ),
    };
  }),
  ...core('rssFeedRead rssFeedReadTrigger', (node, { trigger }) => ({
    output: own(openObject(taintsFrom(node, 'outsider'))),
    uses: { url: 'address', feedUrl: 'address' },
    count: trigger ? 'one' : 'several',
  })),
  ...core('typeformTrigger jotFormTrigger surveyMonkeyTrigger wufooTrigger formstackTrigger', (node) => ({
    output: own(openObject(taintsFrom(node, 'outsider'))),
  })),
  ...core(PUBLIC_APPS, (node) => ({
    trigger: { kind: 'event', isPartlyStrangers: true },
    output: own(openObject(taintsFrom(node, 'outsider'))),
  })),
  ...core('telegram', receipt('ok result')),
  ...core(
    'emailSend',
    receipt(
      'accepted rejected rejectedErrors pending ehlo envelope envelopeTime messageId messageSize messageTime response',
    ),
  ),
  ...core('slack', receipt('ok channel message message_timestamp ts warning response_metadata', 'post')),
  ...core('discord', () => ({ uses: { webhookUri: 'address' } })),
];
