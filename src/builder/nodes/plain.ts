import { unicodeEscape } from '../../common/json.ts';
import type { Definition } from '../step.ts';
import { anyNode } from './any.ts';

/** No Operation, for routes to meet at. */
export function noOpNode(): Definition {
  return anyNode('noOp@1');
}

/** Edit Fields in JSON mode, which gives this one item. */
export function fixedItemNode(item: object): Definition {
  // Two braces in a text would look like an expression that was never switched on.
  const jsonOutput = JSON.stringify(item, null, 2).replace(/\{(?=\{)/g, unicodeEscape);
  return anyNode('set@3.4', { mode: 'raw', jsonOutput });
}
