import { BASE, type WorkflowNode } from '../../export/workflow.ts';
import { digest, nextSeed, randomUuid, recode } from '../bytes.ts';
import { asText, setting, settingsOf } from '../settings.ts';
import type { Executors, Item, Turn } from '../state.ts';
import { asInN8n, NodeError } from '../stops.ts';
import { eachItem, fileOf } from './each-item.ts';

function bytesOf(turn: Turn, path: string, index: number): string {
  const text = setting(turn, path, index);
  if (typeof text !== 'string') throw new NodeError(`the ${path} must be text, and is ${asText(text)}`);
  return recode(text, 'utf8', 'latin1');
}

function hashed(turn: Turn, item: Item, index: number): string {
  const read = (path: string): string => asText(setting(turn, path, index));
  const data = setting(turn, 'binaryData', index)
    ? recode(asText(fileOf(item, read('binaryPropertyName')).data), 'base64', 'latin1')
    : bytesOf(turn, 'value', index);
  const key = read('action') === 'hmac' ? bytesOf(turn, 'secret', index) : undefined;
  const [type, encoding] = [read('type'), read('encoding')];
  return asInN8n(() => recode(digest(type, data, key), 'hex', encoding));
}

/** It looks random, and is the same in each run. */
function generated(turn: Turn, index: number): string {
  const encoding = asText(setting(turn, 'encodingType', index));
  if (encoding === 'uuid') return randomUuid(turn.run);
  const length = Number(setting(turn, 'stringLength', index));
  let text = '';
  while (text.length < length) {
    const more = asInN8n(() => recode(nextSeed(turn.run), 'hex', encoding));
    text += turn.run.spend(encoding === 'base64' ? more.replace(/\W/g, '') : more);
  }
  return text.slice(0, length);
}

function withValue(turn: Turn, item: Item, index: number): Item {
  const value = setting(turn, 'action') === 'generate' ? generated(turn, index) : hashed(turn, item, index);
  const json = { ...item.json, [asText(setting(turn, 'dataPropertyName', index))]: value };
  return { ...item, json, binary: setting(turn, 'binaryData', index) ? undefined : item.binary };
}

/** The other actions need a key, which from version 2 is in a credential. */
function needsNoCredential(node: WorkflowNode): boolean {
  const { action } = settingsOf(node);
  return action === 'hash' || action === 'generate' || (action === 'hmac' && node.version < 2);
}

export default {
  [`${BASE}crypto`]: {
    when: needsNoCredential,
    execute: (turn) => [eachItem(turn, (item, index) => withValue(turn, item, index))],
  },
} satisfies Executors;
