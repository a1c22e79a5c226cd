// Gmail, Outlook, IMAP and SMTP.
import { openObject, unknown } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { core, own, type Decoder } from '../decoding/decoder.ts';
import { fixedText } from '../decoding/field-paths.ts';
import { receipt, receivedMessage } from '../decoding/messages.ts';
import { taintsFrom } from '../decoding/sources.ts';

const MAIL_RESOURCES = new Set<unknown>(['message', 'thread', 'folderMessage']);

/** A mail that is read is an outsider's text, except its ids. One that is sent leaves a receipt with these fields. */
function mailbox(receiptFields: string): Decoder {
  return (node, usual) => {
    if (usual.effect.kind !== 'read') return receipt(receiptFields)(node, usual);
    if (!MAIL_RESOURCES.has(parameter(node, 'resource'))) return undefined;
    const id = unknown(taintsFrom(node, 'fetched'));
    return {
      output: own(
        openObject(taintsFrom(node, 'outsider'), [
          ['id', id],
          ['threadId', id],
        ]),
      ),
    };
  };
}

/** A node whose setting `key` takes e-mail addresses. */
function addressed(key: string, decode: Decoder): Decoder {
  return (node, usual) => {
    const written = parameter(node, key);
    const text = fixedText(written);
    // An empty setting, and braces outside expression mode, are faults of their own.
    if (!written || text === undefined || /@|\{\{/.test(text)) return decode(node, usual);
    const unfilled = {
      keys: [key],
      problem: 'has a recipient that is no e-mail address, so the message cannot be sent',
      remedy: "open the node and type the recipient's address in",
    };
    return { ...decode(node, usual), unfilled };
  };
}

export default [
  ...core('gmailTrigger microsoftOutlookTrigger emailReadImap', (node) => ({
    trigger: { kind: 'mail' },
    count: parameter(node, 'maxResults') === 1 ? 'one' : 'several',
    output: own(
      receivedMessage(node, 'date internalDate historyId sizeEstimate labelIds labels receivedDateTime'),
    ),
  })),
  ...core('gmail', addressed('sendTo', mailbox('id threadId labelIds'))),
  ...core('microsoftOutlook', addressed('toRecipients', mailbox('success'))),
  ...core(
    'emailSend',
    addressed(
      'toEmail',
      receipt(
        'accepted rejected rejectedErrors pending ehlo envelope envelopeTime messageId messageSize messageTime response',
      ),
    ),
  ),
];
