import { unicodeEscape } from '../../common/json.ts';
import { STICKY_NOTE } from '../../export/workflow.ts';
import { refusingLosses } from '../expression.ts';
import type { Shape } from '../shape.ts';
import type { Definition } from '../step.ts';
import { anyNode, checkParameters } from './any.ts';

/** No Operation, for routes to meet at. */
export function noOpNode(): Definition {
  return anyNode('noOp@1');
}

/** Edit Fields in JSON mode, which gives this one item. */
export function fixedItemNode(item: object): Definition {
  // Two braces in a text would look like an expression that was never switched on.
  const jsonOutput = JSON.stringify(item, refusingLosses, 2).replace(/\{(?=\{)/g, unicodeEscape);
  return anyNode('set@3.4', { mode: 'raw', jsonOutput });
}

export function manualTriggerNode(): Definition {
  return anyNode('manualTrigger@1', {}, {});
}

export function scheduleNode(cron: string): Definition {
  return anyNode('scheduleTrigger@1.2', {
    rule: { interval: [{ field: 'cronExpression', expression: cron }] },
  });
}

export function pauseNode(seconds: number): Definition {
  return anyNode('wait@1.1', { amount: seconds });
}

export function mergeNode(version: number, inputs: number, parameters: object, shape?: Shape): Definition {
  checkParameters(parameters);
  return anyNode(`merge@${version}`, { numberInputs: inputs > 2 ? inputs : undefined, ...parameters }, shape);
}

export function noteNode(content: string, look: object): Definition {
  return { type: STICKY_NOTE, version: 1, write: () => ({ parameters: { content, ...look }, shape: {} }) };
}
