// What a script can change: its variables and its objects. Every write is logged, so that a branch can be undone.
import { either, type Evidence } from '../values/evidence.ts';
import { given, join, NOTHING, type Value } from '../values/value.ts';

/** A variable, or a field of an object. */
export class Cell {
  value: Value;
  /** When it was made, and when it was last read, by the clock of its `Memory`. */
  readonly born: number;
  lastRead = -1;

  constructor(value: Value, born: number) {
    this.value = value;
    this.born = born;
  }
}

/** The end of one way through some code: what it wrote, and what is known on it. */
export interface Way {
  readonly writes: ReadonlyMap<Cell, Value>;
  readonly evidence: Evidence;
}

const NO_WRITES: Way['writes'] = new Map();

export class Memory {
  /** Ticks at the start of each branch, loop and call. */
  clock = 0;
  readonly #cells: Cell[] = [];
  readonly #oldValues: Value[] = [];

  write(cell: Cell, value: Value): void {
    this.#cells.push(cell);
    this.#oldValues.push(cell.value);
    cell.value = value;
  }

  /** A point in the log to come back to. */
  get mark(): number {
    return this.#cells.length;
  }

  writesSince(mark: number): Way['writes'] {
    if (this.#cells.length === mark) return NO_WRITES;
    const writes = new Map<Cell, Value>();
    for (let at = mark; at < this.#cells.length; at++) writes.set(this.#cells[at]!, this.#cells[at]!.value);
    return writes;
  }

  /** Whether some write since the mark passes a test, which gets the cell and its value before that write. */
  someWriteSince(mark: number, test: (cell: Cell, before: Value) => boolean): boolean {
    for (let at = mark; at < this.#cells.length; at++)
      if (test(this.#cells[at]!, this.#oldValues[at]!)) return true;
    return false;
  }

  undo(mark: number): void {
    while (this.#cells.length > mark) this.#cells.pop()!.value = this.#oldValues.pop()!;
  }

  /**
   * Takes any one of some ways, which all start at the present state, and gives the evidence that holds after them.
   * A value that differs between them keeps the evidence of its own way. Cells from `since` on exist on one way only.
   */
  merge(ways: readonly Way[], since: number): Evidence {
    let { evidence } = ways[0]!;
    if (ways.length === 1) {
      for (const [cell, value] of ways[0]!.writes) this.write(cell, value);
      return evidence;
    }
    const merged = new Map<Cell, Value>();
    for (const way of ways) {
      evidence = either(evidence, way.evidence);
      for (const cell of way.writes.keys())
        if (!merged.has(cell)) merged.set(cell, valueAfter(ways, cell, since));
    }
    for (const [cell, value] of merged) this.write(cell, value);
    return evidence;
  }
}

function valueAfter(ways: readonly Way[], cell: Cell, since: number): Value {
  let value = NOTHING;
  for (const { writes, evidence } of ways) {
    const written = writes.get(cell);
    if (written || cell.born < since) value = join(value, given(written ?? cell.value, evidence));
  }
  return value;
}
