// Makes a WebAssembly module count its own work. QuickJS's interrupt handler will not do: no built-in calls it, so
// one `indexOf` can go on for ever. Format: the WebAssembly 2.0 specification, chapter 5.

/** The exported global, an i64, that counts down. The module traps when it is below zero. */
export const FUEL = 'fuel';

/** The module does some work before the host can reach the global. */
const FUEL_TO_START = 2 ** 30;

const SECTION = { global: 6, export: 7, code: 10 };
const OP = {
  unreachable: 0x00,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  branchTable: 0x0e,
  getGlobal: 0x23,
  setGlobal: 0x24,
  const32: 0x41,
  const64: 0x42,
  constFloat32: 0x43,
  constFloat64: 0x44,
  isLess64: 0x53,
  shiftRight32: 0x76,
  subtract64: 0x7d,
  widen: 0xad,
  prefix: 0xfc,
};
const TYPE = { i32: 0x7f, i64: 0x7e, none: 0x40 };
const MEMORY_COPY = 10;
const MEMORY_FILL = 11;
const MUTABLE = 1;
const EXPORTED_GLOBAL = 3;

/** How many integers follow an opcode, as [first opcode, last opcode, integers]. */
const IMMEDIATES: [number, number, number][] = [
  [0x00, 0x01, 0], // unreachable, nop
  [0x02, 0x04, 1], // block, loop, if
  [0x05, 0x05, 0], // else
  [0x0b, 0x0b, 0], // end
  [0x0c, 0x0d, 1], // br, br_if
  [0x0f, 0x0f, 0], // return
  [0x10, 0x10, 1], // call
  [0x11, 0x11, 2], // call_indirect
  [0x1a, 0x1b, 0], // drop, select
  [0x20, 0x24, 1], // locals and globals
  [0x28, 0x3e, 2], // loads and stores
  [0x3f, 0x42, 1], // memory.size, memory.grow, integer constants
  [0x45, 0xc4, 0], // arithmetic
];
const INTEGERS_AFTER = new Int8Array(256).fill(-1);
for (const [first, last, integers] of IMMEDIATES) INTEGERS_AFTER.fill(integers, first, last + 1);

/** Each turn of a loop costs one unit, and so do each 16 bytes that are copied or filled. */
export function metered(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  const reader = new Reader(wasm);
  const parts = [reader.take(8)];
  let fuel = 0;
  while (!reader.isDone) {
    const id = reader.byte();
    let content = reader.take(reader.integer());
    if (id === SECTION.global) {
      // QuickJS imports no global, so the new ones are numbered after its own.
      fuel = new Reader(content).integer();
      content = appended(content, [
        [TYPE.i64, MUTABLE, OP.const64, ...encoded(FUEL_TO_START), OP.end],
        [TYPE.i32, MUTABLE, OP.const32, 0, OP.end],
      ]);
    } else if (id === SECTION.export) {
      content = appended(content, [[FUEL.length, ...Buffer.from(FUEL), EXPORTED_GLOBAL, ...encoded(fuel)]]);
    } else if (id === SECTION.code) {
      content = meteredCode(content, chargesTo(fuel));
    }
    parts.push(Uint8Array.of(id, ...encoded(content.length)), content);
  }
  return Buffer.concat(parts);
}

interface Charges {
  readonly turn: Uint8Array;
  readonly bytes: Uint8Array;
}

function chargesTo(fuel: number): Charges {
  const get = (global: number): number[] => [OP.getGlobal, ...encoded(global)];
  const set = (global: number): number[] => [OP.setGlobal, ...encoded(global)];
  const trapIfEmpty = [...get(fuel), OP.const64, 0, OP.isLess64, OP.if, TYPE.none, OP.unreachable, OP.end];
  const charge = (...amount: number[]): number[] => [
    ...get(fuel),
    ...amount,
    OP.subtract64,
    ...set(fuel),
    ...trapIfEmpty,
  ];
  // The number of bytes is on top of the stack. The second global holds it meanwhile.
  const length = fuel + 1;
  const sixteenths = [...get(length), OP.const32, 4, OP.shiftRight32, OP.widen];
  return {
    turn: Uint8Array.from(charge(OP.const64, 1)),
    bytes: Uint8Array.from([...set(length), ...charge(...sixteenths), ...get(length)]),
  };
}

function meteredCode(section: Uint8Array, charges: Charges): Uint8Array {
  const reader = new Reader(section);
  const parts: Uint8Array[] = [Uint8Array.from(encoded(reader.integer()))];
  while (!reader.isDone) {
    const body = meteredFunction(reader.take(reader.integer()), charges);
    const size = body.reduce((sum, { length }) => sum + length, 0);
    parts.push(Uint8Array.from(encoded(size)), ...body);
  }
  return Buffer.concat(parts);
}

function meteredFunction(body: Uint8Array, charges: Charges): Uint8Array[] {
  const reader = new Reader(body);
  const parts: Uint8Array[] = [];
  let copied = 0;
  const insert = (at: number, code: Uint8Array): void => {
    parts.push(body.subarray(copied, at), code);
    copied = at;
  };
  // The locals, as pairs of a count and a type.
  reader.skipIntegers(2 * reader.integer());
  while (!reader.isDone) {
    const start = reader.at;
    const opcode = reader.byte();
    const integers = INTEGERS_AFTER[opcode]!;
    if (integers >= 0) reader.skipIntegers(integers);
    else if (opcode === OP.branchTable) reader.skipIntegers(reader.integer() + 1);
    else if (opcode === OP.constFloat32) reader.take(4);
    else if (opcode === OP.constFloat64) reader.take(8);
    else if (opcode !== OP.prefix) throw new Error(`QuickJS has the unknown opcode ${opcode}`);
    else if (skipPrefixed(reader)) insert(start, charges.bytes);
    if (opcode === OP.loop) insert(reader.at, charges.turn);
  }
  return [...parts, body.subarray(copied)];
}

/** Whether the instruction copies or fills memory. Those numbered below 8 convert a number. */
function skipPrefixed(reader: Reader): boolean {
  const opcode = reader.integer();
  if (opcode === MEMORY_COPY) reader.skipIntegers(2);
  else if (opcode === MEMORY_FILL) reader.skipIntegers(1);
  else if (opcode >= 8) throw new Error(`QuickJS has the unknown opcode ${OP.prefix} ${opcode}`);
  return opcode >= 8;
}

/** A section that is a list, with more entries. */
function appended(section: Uint8Array, entries: number[][]): Uint8Array {
  const reader = new Reader(section);
  const count = Uint8Array.from(encoded(reader.integer() + entries.length));
  return Buffer.concat([count, section.subarray(reader.at), Uint8Array.from(entries.flat())]);
}

/** LEB128: seven bits to a byte, the lowest first, with the top bit set on all but the last. */
function encoded(integer: number): number[] {
  return integer < 0x80 ? [integer] : [(integer & 0x7f) | 0x80, ...encoded(integer >>> 7)];
}

class Reader {
  at = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get isDone(): boolean {
    return this.at >= this.#bytes.length;
  }

  byte(): number {
    return this.#bytes[this.at++]!;
  }

  integer(): number {
    const byte = this.byte();
    return byte < 0x80 ? byte : (byte & 0x7f) + 0x80 * this.integer();
  }

  skipIntegers(count: number): void {
    for (let left = count; left > 0;) if (this.#bytes[this.at++]! < 0x80) left--;
  }

  take(length: number): Uint8Array {
    return this.#bytes.subarray(this.at, (this.at += length));
  }
}
