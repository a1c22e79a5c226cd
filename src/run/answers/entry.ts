// The entry that a user pastes into the answers. Loaded only when an answer is missing, since the table is large.
import { own, type Json } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { baseType } from '../../nodes/catalog/catalog.ts';
import { describe } from '../../nodes/describe.ts';
import { settingsOf } from '../settings.ts';
import type { Answer } from '../types.ts';
import outputs from './outputs.json' with { type: 'json' };

/** By `type major-version resource operation`: an item with blank values, as JSON. */
const BLANK_ITEMS: Record<string, string> = outputs;

/** An item with the fields that n8n lists for the node's operation, all blank. It is empty where n8n lists none. */
export function blankAnswerFor(node: WorkflowNode): Answer {
  const { resource, operation } = settingsOf(node);
  const key = [
    baseType(node),
    Math.floor(node.version),
    ...[resource, operation].filter((part) => typeof part === 'string'),
  ];
  const item = JSON.parse(own(BLANK_ITEMS, key.join(' ')) ?? '{}') as Json;
  return describe(node).count === 'several' ? [item] : item;
}
