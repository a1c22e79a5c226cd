// Gmail, Outlook, IMAP and SMTP.
import { openObject, unknown } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { core, own, type Decoder } from '../decoding/decoder.ts';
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

export default [
  ...core('gmailTrigger microsoftOutlookTrigger emailReadImap', (node) => ({
    trigger: { kind: 'mail' },
    count: 'several',
    output: own(
      receivedMessage(node, 'date internalDate historyId sizeEstimate labelIds labels receivedDateTime'),
    ),
  })),
  ...core('gmail', mailbox('id threadId labelIds')),
  ...core('microsoftOutlook', mailbox('success')),
  ...core(
    'emailSend',
    receipt(
      'accepted rejected rejectedErrors pending ehlo envelope envelopeTime messageId messageSize messageTime response',
    ),
  ),
];
