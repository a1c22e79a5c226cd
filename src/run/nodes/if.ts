import { BASE } from '../../export/workflow.ts';
import { conditionsHold } from '../field-types.ts';
import { entries, setting } from '../settings.ts';
import type { Execute, Executors, Item, Turn } from '../state.ts';
import { guarded } from './each-item.ts';
import { compares } from './older-conditions.ts';

const ifNode: Execute = (turn) => {
  const [passed, failed]: [Item[], Item[]] = [[], []];
  turn.items.forEach((item, index) => (passes(turn, index) ? passed : failed).push(item));
  return [passed, failed];
};

function passes(turn: Turn, index: number): boolean {
  if (turn.node.version < 2) return passesOlder(turn, index);
  return guarded(
    turn,
    () => conditionsHold(turn, setting(turn, 'conditions', index), index),
    () => false,
  );
}

function passesOlder(turn: Turn, index: number): boolean {
  const needsAll =
    setting(turn, 'combineOperation', index) === 'all' || setting(turn, 'combineConditions', index) === 'AND';
  for (const type of ['boolean', 'dateTime', 'number', 'string']) {
    for (const { operation, value1, value2 } of entries(turn, `conditions.${type}`, index)) {
      if (compares(turn, operation, value1, value2) !== needsAll) return !needsAll;
    }
  }
  return needsAll;
}

// A Filter is an If whose second output the editor hides.
export default { [`${BASE}if`]: ifNode, [`${BASE}filter`]: ifNode } satisfies Executors;
