// The nodes that bring other people's messages: chats, bots, mail and feeds.
import { valueAt } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { withField } from '../../script/values/objects.ts';
import { openObject, unknown, type Value } from '../../script/values/value.ts';
import { baseType } from '../catalog/catalog.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, core, own, PASSES_ON } from '../decoding/decoder.ts';
import { taintsFrom } from '../decoding/sources.ts';
import type { Trigger } from '../description.ts';
import { senderFields } from '../operations/parties.ts';
import { withoutLogin } from './webhook.ts';

/** An outsider's text, but for the fields that say who wrote it. */
function message(node: WorkflowNode): Value {
  const sender = unknown(taintsFrom(node, 'sender'));
  return senderFields(baseType(node)).reduce(
    (item, path) => withField(item, path, sender),
    openObject(taintsFrom(node, 'outsider')),
  );
}

function publicChat(node: WorkflowNode): Trigger['openUnless'] {
  const open = node.parameters.public ? withoutLogin(node, 'Basic Auth') : undefined;
  return open && { ...open, isForStrangers: true };
}

export default [
  ...ai('chatTrigger manualChatTrigger', (node) => ({
    trigger: {
      kind: 'chat',
      openUnless: publicChat(node),
      returnsLastItem: true,
    },
    output: own(message(node)),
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
      output: own(message(node)),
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
    output: own(message(node)),
  })),
  ...core('slackTrigger microsoftTeamsTrigger', (node) => ({
    trigger: { kind: 'bot' },
    output: own(message(node)),
  })),
  ...core('gmailTrigger microsoftOutlookTrigger emailReadImap', (node) => ({
    trigger: { kind: 'mail' },
    output: own(message(node)),
  })),
  ...core('gmail microsoftOutlook', (node, { effect }) => {
    if (
      effect.kind !== 'read' ||
      !['message', 'thread', 'folderMessage'].includes(parameter(node, 'resource') as string)
    )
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
  ...core('discord', () => ({ uses: { webhookUri: 'address' } })),
];
