import {
  newQuickJSWASMModule,
  newVariant,
  RELEASE_SYNC,
  type EmscriptenModuleLoaderOptions,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
} from 'quickjs-emscripten';
import type { Json } from '../../common/json.ts';
import type { Workflow } from '../../export/workflow.ts';
import type { Turn } from '../state.ts';
import { LimitError, NodeError, tooDeep, Unsupported } from '../stops.ts';
import { GUEST } from './guest.generated.ts';
import { hostFor, outOfMemory } from './host.ts';
import type { Answer, Host, Job } from './protocol.ts';
import type { Place } from './wording.ts';

const PAGES_PER_MB = 16;
const MEMORY = { initial: 16 * PAGES_PER_MB, maximum: 128 * PAGES_PER_MB };
const STACK_BYTES = 256 * 1024;

/** One instance of QuickJS. Its own memory limit misses large blocks, so the cap is on the WebAssembly memory. */
interface Engine {
  readonly quickjs: QuickJSWASMModule;
  isFull: boolean;
}

let engine: Engine | undefined;
let loading: Promise<void> | undefined;
let current: Sandbox | undefined;

async function loadEngine(): Promise<void> {
  const wasmMemory = new WebAssembly.Memory(MEMORY);
  // An abort is also thrown, and dealt with there.
  const emscriptenModule = { printErr: (): void => {} } as EmscriptenModuleLoaderOptions;
  const loaded = {
    quickjs: await newQuickJSWASMModule(newVariant(RELEASE_SYNC, { wasmMemory, emscriptenModule })),
    isFull: false,
  };
  // Code can catch a failed allocation, so the failure is noted here, out of its reach.
  wasmMemory.grow = (pages) => {
    loaded.isFull = true;
    const before = WebAssembly.Memory.prototype.grow.call(wasmMemory, pages);
    loaded.isFull = false;
    return before;
  };
  engine = loaded;
}

/** Gives `work` the workflow's own sandbox. Another workflow's is destroyed first, so the two share nothing. */
export async function withSandbox<T>(workflow: Workflow, work: (sandbox: Sandbox) => T): Promise<T> {
  if (current?.workflow !== workflow) current?.close();
  while (!engine) await (loading ??= loadEngine().finally(() => (loading = undefined)));
  if (current && current.workflow !== workflow) return withSandbox(workflow, work);
  return work((current ??= new Sandbox(workflow, engine)));
}

interface Guest {
  readonly context: QuickJSContext;
  readonly start: QuickJSHandle;
  readonly finish: QuickJSHandle;
}

/** Runs a workflow's expressions and code in QuickJS, which starts only when there is some to run. */
export class Sandbox {
  readonly workflow: Workflow;
  readonly #engine: Engine;
  readonly #compiled = new Map<string, QuickJSHandle>();
  readonly #sources: string[] = [];
  #guest: Guest | undefined;
  #host: Host | undefined;
  /** What ends the run, whether or not the code catches it. */
  #stop: Error | undefined;

  constructor(workflow: Workflow, loaded: Engine) {
    this.workflow = workflow;
    this.#engine = loaded;
  }

  /** What the function in `source` returns. */
  evaluate(source: string, turn: Turn, itemIndex: number, job: Job): Json | undefined {
    const { value, special, error } = this.#perform(source, turn, itemIndex, job);
    if (error) {
      const line = this.#placeOf(String(error.stack))?.line;
      throw new NodeError(line ? `${error.message} [line ${line}]` : error.message);
    }
    if (!special) return value as Json;
    return special.kind === 'date' ? (new Date(special.text) as unknown as Json) : Number(special.text);
  }

  /** Drops QuickJS whole, since a run that was cut off leaves it in no known state. */
  abandon(): void {
    current = undefined;
    if (this.#host) engine = undefined;
  }

  close(): void {
    current = undefined;
    if (!this.#guest) return;
    const { context, start, finish } = this.#guest;
    try {
      for (const handle of [start, finish, ...this.#compiled.values()]) handle.dispose();
      context.dispose();
    } catch {
      // QuickJS aborts if it finds a leak of its own, as after some failed allocations. The next run loads it anew.
      engine = undefined;
    }
  }

  #perform(source: string, turn: Turn, itemIndex: number, job: Job): Answer {
    this.#host = hostFor(turn, (stack) => this.#placeOf(stack));
    this.#stop = undefined;
    const { context, start, finish } = (this.#guest ??= this.#open());
    const body = this.#compile(context, source);
    const call = (handle: QuickJSHandle, ...values: QuickJSHandle[]): string | undefined => {
      const result = context.callFunction(handle, context.undefined, ...values);
      const text =
        !result.error && context.typeof(result.value) === 'string'
          ? context.getString(result.value)
          : undefined;
      result.dispose();
      return text;
    };

    let answer = context.newString(`${job} ${itemIndex}`).consume((order) => call(start, body, order));
    if (answer === undefined) {
      context.runtime.executePendingJobs().dispose();
      answer = call(finish);
    }
    if (this.#engine.isFull) throw outOfMemory();
    if (this.#stop) throw this.#stop as Error;
    if (answer === undefined) throw new LimitError('time', 'the code waits for something that never happens');
    return JSON.parse(answer) as Answer;
  }

  #open(): Guest {
    const context = this.#engine.quickjs.newContext();
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => this.#engine.isFull || this.#stop !== undefined);
    context
      .newFunction('host', (request) => context.newString(this.#answer(context.getString(request))))
      .consume((host) => context.setProp(context.global, '$$host', host));
    return context
      .unwrapResult(context.evalCode(`(() => {${GUEST}; return guest})()`, 'guest'))
      .consume((guest) => ({
        context,
        start: context.getProp(guest, 'start'),
        finish: context.getProp(guest, 'finish'),
      }));
  }

  #compile(context: QuickJSContext, source: string): QuickJSHandle {
    let compiled = this.#compiled.get(source);
    if (compiled) return compiled;
    const index = this.#sources.push(source) - 1;
    // Code that closes n8n's wrapper early must not run while it is compiled, so a second function holds it.
    const result = context.evalCode(`() => ${source}`, `code-${index}`, { type: 'global' });
    if (result.error) {
      const { message } = result.error.consume((error) => context.dump(error) as Error);
      throw new NodeError(`the code is not valid JavaScript: ${message}`);
    }
    this.#compiled.set(source, (compiled = result.value));
    return compiled;
  }

  #answer(request: string): string {
    try {
      const [method, ...values] = JSON.parse(request) as [keyof Host, ...unknown[]];
      if (!Object.hasOwn(this.#host!, method)) return '{}';
      const read = this.#host![method] as (...values: unknown[]) => unknown;
      return JSON.stringify({ value: read(...values.map((value) => value ?? undefined)) });
    } catch (error) {
      const { message } = error as Error;
      if (error instanceof Unsupported || error instanceof LimitError) this.#stop ??= error;
      if (error instanceof RangeError && message.includes('call stack')) this.#stop ??= tooDeep();
      return JSON.stringify({ error: { message } });
    }
  }

  #placeOf(stack: string): Place | undefined {
    const [, index, line, column] = (/\(code-(\d+):(\d+):(\d+)\)/.exec(stack) ?? []).map(Number);
    const source = this.#sources[index!];
    const text = source && `() => ${source}`.split('\n')[line! - 1];
    return text ? { line: line!, before: text.slice(0, column! - 1) } : undefined;
  }
}
