// What the nodes that receive or send a message put out.
import { words } from '../../common/words.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { withField } from '../../script/values/objects.ts';
import { openObject, unknown, type Value } from '../../script/values/value.ts';
import { baseType } from '../catalog/catalog.ts';
import { parameter } from '../catalog/parameters.ts';
import { senderFields } from '../operations/parties.ts';
import { ownFields, type Decoder } from './decoder.ts';
import { taintsFrom } from './sources.ts';

/** All of it is an outsider's text, except the fields that name the sender, and the `figures` that the app adds. */
export function receivedMessage(node: WorkflowNode, figures = ''): Value {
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

/** A node that sends a message puts out the app's receipt in place of the item. */
export function receipt(fields: string, operation?: string): Decoder {
  return (node, { effect, question }) =>
    effect.action === 'send' && !question && (!operation || parameter(node, 'operation') === operation)
      ? { output: ownFields(node, fields) }
      : undefined;
}
