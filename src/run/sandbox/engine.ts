import {
  newQuickJSWASMModule,
  newVariant,
  RELEASE_SYNC,
  type EmscriptenModuleLoaderOptions,
  type QuickJSWASMModule,
} from 'quickjs-emscripten';
import { installedFile } from '../installed.ts';
import { FUEL, metered } from './metering.ts';

const PAGES_PER_MB = 16;
const MEMORY = { initial: 16 * PAGES_PER_MB, maximum: 128 * PAGES_PER_MB };

/** For the host's own calls into QuickJS, which must not be cut off. */
export const AMPLE_FUEL = 2n ** 62n;

/** One instance of QuickJS. Its own memory limit misses large blocks, so the cap is on the WebAssembly memory. */
export interface Engine {
  readonly quickjs: QuickJSWASMModule;
  /** The units of work that QuickJS may still do. */
  readonly fuel: { value: bigint };
  isFull: boolean;
  /** Gives a function that puts all of QuickJS back as it is now. */
  readonly save: () => () => void;
}

let compiled: WebAssembly.Module | undefined;

function compile(): WebAssembly.Module {
  return new WebAssembly.Module(metered(installedFile('quickjs')));
}

/** Where C's `struct tm` has the offset from UTC, which is all that QuickJS reads of it. */
const TM_GMTOFF = 36;

/** Replaces `localtime`, by which QuickJS asks for the machine's zone. The imports' names are minified. */
function keepInUtc(imports: WebAssembly.Imports, memory: WebAssembly.Memory): void {
  for (const functions of Object.values(imports))
    for (const [name, given] of Object.entries(functions))
      if (typeof given === 'function' && given.length === 2 && String(given).includes('getTimezoneOffset'))
        functions[name] = (_time: bigint, tm: number): void =>
          new DataView(memory.buffer).setInt32(tm + TM_GMTOFF, 0);
}

interface Heap {
  readonly _malloc: (bytes: number) => number;
  readonly _free: (address: number) => void;
}

/** Larger than any gap in a new heap, so that a block of this size starts where the heap ends. */
const BLOCK = 256 * 1024;

/** Between calls, QuickJS has all of its state in the memory up to the end of its heap. */
function saved(memory: WebAssembly.Memory, { _malloc, _free }: Heap): () => void {
  const last = _malloc(BLOCK);
  _free(last);
  const copy = new Uint8Array(memory.buffer).slice(0, last + 2 * BLOCK);
  return () => new Uint8Array(memory.buffer).set(copy);
}

export async function loadEngine(): Promise<Engine> {
  const wasmMemory = new WebAssembly.Memory(MEMORY);
  let fuel!: Engine['fuel'];
  let heap!: Heap;
  const emscriptenModule = {
    onRuntimeInitialized(this: Heap): void {
      heap = { _malloc: this._malloc, _free: this._free };
    },
    // An abort is also thrown, and dealt with there.
    printErr: (): void => {},
    instantiateWasm(imports, onSuccess) {
      keepInUtc(imports, wasmMemory);
      const instance = new WebAssembly.Instance((compiled ??= compile()), imports);
      fuel = instance.exports[FUEL] as Engine['fuel'];
      fuel.value = AMPLE_FUEL;
      onSuccess(instance);
      return instance.exports;
    },
  } as EmscriptenModuleLoaderOptions;
  const quickjs = await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory, emscriptenModule }));
  const engine = { quickjs, fuel, isFull: false, save: () => saved(wasmMemory, heap) };
  // Code can catch a failed allocation, so the failure is noted here, out of its reach.
  wasmMemory.grow = (pages) => {
    engine.isFull = true;
    const before = WebAssembly.Memory.prototype.grow.call(wasmMemory, pages);
    engine.isFull = false;
    return before;
  };
  return engine;
}
