import { evidenceOf } from '../values/cases.ts';
import { both, NO_EVIDENCE } from '../values/evidence.ts';
import { union } from '../values/taint.ts';
import { boundsOf, EITHER_WAY } from '../values/tests.ts';
import { canBe, UNKNOWN, type Value } from '../values/value.ts';
import { handleOf } from './handles.ts';
import { elementOf, lengthOf } from './heap.ts';
import { NO_LOOP, type Machine } from './machine.ts';

/** How often a loop's body runs. */
export interface Turns {
  readonly least: number;
  readonly most: number;
  readonly kind: 'items' | 'list' | 'repeat';
}

export const ANY_TURNS: Turns = { least: 0, most: Infinity, kind: 'list' };

/** The turns of a loop through a list. */
export function turnsOver(machine: Machine, list: Value): Turns {
  const [least, most] = boundsOf(lengthOf(machine, list));
  return { least, most, kind: handleOf(list, 'object')?.role === 'items' ? 'items' : 'list' };
}

/** The element for one turn of a loop. What a filter found out about it holds during that turn. */
export function someElement(machine: Machine, list: Value): Value {
  const element = elementOf(machine, list);
  machine.evidence = both(machine.evidence, evidenceOf(element.cases) ?? NO_EVIDENCE);
  return element.cases.length > 0 ? element : UNKNOWN;
}

const MOST_PASSES = 3;

/** Runs a loop's body until a further turn would carry nothing new. */
export function repeat(machine: Machine, { least, most, kind }: Turns, body: () => void): void {
  const { loop, memory } = machine;
  const isPerItem = kind === 'items' && loop === NO_LOOP;
  const since = ++memory.clock;
  machine.loop = {
    since,
    isPerItem,
    times: isPerItem ? 1 : loop.times * most,
    isRepeated: loop.isRepeated || (kind === 'repeat' && most > 1),
  };
  const { length } = machine.reaches;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    machine.reaches.length = length;
    if (!runTurn(machine, since, pass === 0 && least > 0, body)) break;
  }
  machine.loop = loop;
}

/** True if the turn changed something that it had read, so that the next one can come out differently. */
function runTurn(machine: Machine, since: number, isSure: boolean, body: () => void): boolean {
  const { memory } = machine;
  const { mark } = memory;
  if (isSure) body();
  else machine.branch(EITHER_WAY, body);
  return memory.someWriteSince(mark, (cell, before) => {
    if (cell.born >= since || cell.lastRead < since) return false;
    const isNewKind =
      before.cases.length > 0 &&
      !canBe(before, 'any') &&
      cell.value.cases.some(({ kind }) => !canBe(before, kind));
    return (
      isNewKind ||
      (!!cell.value.handles && !before.handles) ||
      union(before.taints, cell.value.taints) !== before.taints
    );
  });
}
