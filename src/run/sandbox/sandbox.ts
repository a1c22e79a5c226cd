import type { QuickJSContext, QuickJSHandle } from 'quickjs-emscripten';
import type { Json } from '../../common/json.ts';
import type { Workflow } from '../../export/workflow.ts';
import { COST, type Meter } from '../meter.ts';
import { withErrorsAsCodeSeesThem } from '../request-error.ts';
import type { Turn } from '../state.ts';
import { LimitError, NodeError, tooDeep, Unsupported } from '../stops.ts';
import { ServerDate } from '../time-zone.ts';
import { AMPLE_FUEL, loadEngine, type Engine } from './engine.ts';
import { GUEST } from './guest.generated.ts';
import { hostFor, outOfMemory } from './host.ts';
import type { Answer, Host, Job } from './protocol.ts';
import type { Place } from '../expression/wording.ts';

const STACK_BYTES = 256 * 1024;

let engine: Engine | undefined;
let loading: Promise<Engine> | undefined;
let current: Sandbox | undefined;

/** Starting the guest takes longer than most runs, so each workflow gets a copy of the first start. */
const started = new WeakMap<Engine, { readonly guest: Guest; readonly restore: () => void }>();

/** Gives `work` the workflow's own sandbox. It takes the place of another workflow's, so the two share nothing. */
export async function withSandbox<T>(workflow: Workflow, work: (sandbox: Sandbox) => T): Promise<T> {
  while (!engine)
    await (loading ??= loadEngine()
      .then((loaded) => (engine = loaded))
      .finally(() => (loading = undefined)));
  if (current?.workflow !== workflow) current = new Sandbox(workflow, engine);
  return work(current);
}

interface Guest {
  readonly context: QuickJSContext;
  readonly start: QuickJSHandle;
  readonly finish: QuickJSHandle;
  readonly matches: QuickJSHandle;
}

/** Runs a workflow's expressions and code in QuickJS, which starts only when there is some to run. */
export class Sandbox {
  readonly workflow: Workflow;
  readonly #engine: Engine;
  readonly #compiled = new Map<string, QuickJSHandle>();
  readonly #sources: string[] = [];
  #guest: Guest | undefined;
  #host: Host | undefined;
  #meter: Meter | undefined;
  /** The engine's fuel when the meter was last charged. */
  #filled = 0;
  /** What ends the run, whether or not the code catches it. */
  #stop: Error | undefined;
  #isCode = false;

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
    return special.kind === 'date'
      ? (new ServerDate(Number(special.text)) as unknown as Json)
      : Number(special.text);
  }

  /** Whether a regular expression matches. */
  matches(turn: Turn, source: string, flags: string, text: string): boolean {
    const { value, error } = this.#ask(turn, ({ context, matches }) =>
      context.newString(JSON.stringify([source, flags, text])).consume((order) => this.#call(matches, order)),
    );
    if (error) throw new Unsupported(`the regular expression /${source}/${flags}`);
    return value === true;
  }

  /** Drops QuickJS whole, since a run that was cut off leaves it in no known state. */
  abandon(): void {
    current = undefined;
    if (this.#host) engine = undefined;
  }

  #perform(source: string, turn: Turn, itemIndex: number, job: Job): Answer {
    this.#isCode = job === 'allItems' || job === 'eachItem';
    return this.#ask(turn, ({ context, start, finish }) => {
      const body = this.#compile(context, source);
      let answer = context
        .newString(`${job} ${itemIndex}`)
        .consume((order) => this.#call(start, body, order));
      if (answer !== undefined) return answer;
      do {
        context.runtime.executePendingJobs().dispose();
        answer = this.#call(finish);
      } while (answer === '');
      return answer;
    });
  }

  /** Runs the workflow's own code under the run's limits. */
  #ask(turn: Turn, work: (guest: Guest) => string | undefined): Answer {
    this.#host = hostFor(turn, (stack) => this.#placeOf(stack));
    this.#meter = turn.run.meter;
    this.#stop = undefined;
    const guest = (this.#guest ??= this.#open());
    let answer: string | undefined;
    this.#startCounting();
    try {
      answer = work(guest);
    } finally {
      // QuickJS traps when its fuel runs out. The meter's error then takes the place of the trap's.
      this.#stopCounting();
    }
    if (this.#engine.isFull) throw outOfMemory();
    if (this.#stop) throw this.#stop as Error;
    if (answer === undefined) throw new LimitError('time', 'the code waits for something that never happens');
    return JSON.parse(answer) as Answer;
  }

  #startCounting(): void {
    this.#filled = this.#meter!.unitsLeft;
    this.#engine.fuel.value = BigInt(this.#filled);
  }

  #stopCounting(): void {
    const { fuel } = this.#engine;
    const used = this.#filled - Number(fuel.value);
    fuel.value = AMPLE_FUEL;
    this.#meter!.charge(used);
  }

  #call(handle: QuickJSHandle, ...values: QuickJSHandle[]): string | undefined {
    const { context } = this.#guest!;
    const result = context.callFunction(handle, context.undefined, ...values);
    const isText = !result.error && context.typeof(result.value) === 'string';
    const text = isText ? context.getString(result.value) : undefined;
    result.dispose();
    return text;
  }

  #open(): Guest {
    const earlier = started.get(this.#engine);
    earlier?.restore();
    if (earlier) return earlier.guest;
    const guest = Sandbox.#start(this.#engine);
    started.set(this.#engine, { guest, restore: this.#engine.save() });
    return guest;
  }

  static #start(loaded: Engine): Guest {
    const context = loaded.quickjs.newContext();
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => loaded.isFull || current!.#stop !== undefined);
    context
      .newFunction('host', (request) => current!.#reply(context, request))
      .consume((host) => context.setProp(context.global, '$$host', host));
    return context
      .unwrapResult(context.evalCode(`(() => {${GUEST}; return guest})()`, 'guest'))
      .consume((guest) => ({
        context,
        start: context.getProp(guest, 'start'),
        finish: context.getProp(guest, 'finish'),
        matches: context.getProp(guest, 'matches'),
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

  /** A trap inside a call to the host would be logged and lost, so this is charged for once it is done. */
  #reply(context: QuickJSContext, request: QuickJSHandle): QuickJSHandle {
    let reply = context.undefined;
    try {
      this.#stopCounting();
      const question = context.getString(request);
      const answer = this.#answer(question);
      reply = context.newString(answer);
      this.#meter!.charge(COST.question + question.length + answer.length);
    } catch (error) {
      this.#stop ??= error instanceof RangeError ? tooDeep() : (error as Error);
    }
    this.#startCounting();
    return reply;
  }

  #answer(request: string): string {
    try {
      const [method, ...values] = JSON.parse(request) as [keyof Host, ...unknown[]];
      if (!Object.hasOwn(this.#host!, method)) return '{}';
      const read = this.#host![method] as (...values: unknown[]) => unknown;
      const answer = JSON.stringify({ value: read(...values.map((value) => value ?? undefined)) });
      return this.#isCode ? withErrorsAsCodeSeesThem(answer) : answer;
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
