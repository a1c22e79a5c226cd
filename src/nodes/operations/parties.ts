// Who gets a message, and who set a trigger off.
import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import type { Setting } from './table.ts';

type Paths = readonly (readonly string[])[];

function pathsByType(lists: Record<string, string>, prefix = BASE): [string, Paths][] {
  return Object.entries(lists).map(([name, list]) => [
    prefix + name,
    list.split(/\s+/).map((path) => path.split('.')),
  ]);
}

/** Over all versions and sending operations. A reply's recipient follows from the message that it names. */
export const RECIPIENTS: ReadonlyMap<string, Paths> = new Map(
  pathsByType({
    amqp: 'sink',
    awsSes: 'toAddresses additionalFields.ccAddresses additionalFields.bccAddresses email',
    awsSns: 'topic',
    ciscoWebex: 'roomId toPersonId toPersonEmail',
    discord: 'channelId userId webhookUri',
    emailSend: 'toEmail ccEmail bccEmail options.ccEmail options.bccEmail',
    gmail: `sendTo toList messageId threadId options.ccList options.bccList additionalFields.toList
    additionalFields.ccList additionalFields.bccList`,
    googleChat: 'spaceId',
    googleDrive: 'permissionsUi',
    kafka: 'topic',
    mailgun: 'toEmail ccEmail bccEmail',
    mailjet: 'toEmail to additionalFields.ccEmail additionalFields.ccAddresses additionalFields.bccEmail',
    mandrill: 'toEmail options.bccAddress',
    matrix: 'roomId userId',
    mattermost: 'channelId userId',
    messageBird: 'recipients',
    microsoftOutlook: `toRecipients to messageId additionalFields.toRecipients additionalFields.ccRecipients
    additionalFields.bccRecipients additionalFields.recipients`,
    microsoftTeams: 'channelId chatId',
    mocean: 'to',
    mqtt: 'topic',
    msg91: 'to',
    plivo: 'to',
    pushover: 'userKey',
    quickbooks: 'email',
    rabbitmq: 'queue exchange routingKey',
    redis: 'channel',
    rocketchat: 'channel',
    sendGrid: 'toEmail additionalFields.ccEmail additionalFields.bccEmail',
    sendInBlue: 'receipients additionalFields.receipientsCC additionalFields.receipientsBCC',
    slack: 'channelId channel user',
    sms77: 'to',
    telegram: 'chatId',
    twake: 'channelId',
    twilio: 'to',
    twist: 'channelId threadId conversationId',
    twitter: 'user',
    vonage: 'to',
    whatsApp: 'recipientPhoneNumber',
    zulip: 'to stream',
  }),
);

/** The parameters that say who gets a `send`, of those that are set. Undefined where we know of none for the type. */
export function recipientKeys(type: string, setting: Setting): Paths | undefined {
  return RECIPIENTS.get(type)?.filter((keys) => (setting(...keys) ?? '') !== '');
}

export const SENDERS: ReadonlyMap<string, Paths> = new Map([
  ...pathsByType({
    emailReadImap: 'from metadata.message-id metadata.return-path',
    gmailTrigger: 'id threadId From from headers.from messageId replyTo',
    microsoftOutlookTrigger: 'id conversationId from sender replyTo',
    slackTrigger: 'channel user ts thread_ts item.channel item.ts',
    telegramTrigger: `message.chat.id message.from.id message.message_id edited_message.chat.id edited_message.from.id
    edited_message.message_id channel_post.chat.id channel_post.from.id channel_post.message_id
    edited_channel_post.chat.id edited_channel_post.from.id edited_channel_post.message_id
    callback_query.message.chat.id callback_query.message.from.id callback_query.message.message_id
    message.message_thread_id callback_query.id callback_query.from.id inline_query.id inline_query.from.id`,
    twilioTrigger: 'data.from',
    whatsAppTrigger: 'messages.0.from messages.0.id contacts.0.wa_id',
  }),
  ...pathsByType({ chatTrigger: 'sessionId' }, LANGCHAIN),
]);

/** The paths in a trigger's item that identify who set it off. All that is under such a path does too. */
export function senderFields(type: string): Paths {
  return SENDERS.get(type) ?? [];
}
