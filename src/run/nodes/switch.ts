import { BASE, onError } from '../../export/workflow.ts';
import { outputsOf } from '../../nodes/ports.ts';
import { conditionsHold } from '../field-types.ts';
import { asText, entries, group, setting } from '../settings.ts';
import type { Execute, Executors, Item, Turn } from '../state.ts';
import { NodeError, Unsupported } from '../stops.ts';
import { guarded } from './each-item.ts';
import { compares } from './older-conditions.ts';

const switchNode: Execute = (turn) => {
  const { ports, open } = outputsOf(turn.node);
  if (open) throw new Unsupported('a Switch with no fixed number of outputs');
  const length = ports.length - (onError(turn.node) === 'continueErrorOutput' ? 1 : 0);
  const outputs = Array.from({ length }, (): Item[] => []);
  turn.items.forEach((item, index) => {
    const send = (): void => {
      for (const choice of choicesFor(turn, index, length)) {
        const output = /^\d+$/.test(asText(choice)) ? outputs[Number(choice)] : undefined;
        if (!output)
          throw new NodeError(
            `there is no output ${asText(choice)}: they are numbered from 0 to ${length - 1}`,
          );
        output.push(item);
      }
    };
    guarded(turn, send, ({ message }) => void outputs[0]?.push({ json: { error: message } }));
  });
  return outputs;
};

function choicesFor(turn: Turn, index: number, outputs: number): unknown[] {
  if (setting(turn, 'mode') === 'expression') return [setting(turn, 'output', index)];
  if (turn.node.version < 3) return olderChoices(turn, index);
  const { allMatchingOutputs, fallbackOutput = 'none' } = group(turn, 'options', index);
  const matches: number[] = [];
  for (const [at, { conditions }] of entries(turn, 'rules.values', index).entries()) {
    if (!conditionsHold(turn, conditions, index)) continue;
    matches.push(at);
    if (!allMatchingOutputs) break;
  }
  if (matches.length > 0 || fallbackOutput === 'none') return matches;
  return [fallbackOutput === 'extra' ? outputs - 1 : fallbackOutput];
}

function olderChoices(turn: Turn, index: number): unknown[] {
  const value = setting(turn, 'value1', index);
  const rules = entries(turn, 'rules.rules', index);
  const at = rules.findIndex(({ operation, value2 }) => compares(turn, operation, value, value2));
  if (at >= 0) return [turn.node.version < 2 ? rules[at]!.output : at];
  return [setting(turn, 'fallbackOutput', index)].filter((fallback) => fallback !== -1);
}

export default { [`${BASE}switch`]: switchNode } satisfies Executors;
