// Runs one student's workflow again and again, with the rubric's replies and answers in place of the world's.
import { forEachString, type Json, type JsonObject } from '../common/json.ts';
import { mainOutputs } from '../export/graph.ts';
import type { Workflow } from '../export/workflow.ts';
import { withChatModels } from '../nodes/chat-models.ts';
import { describe } from '../nodes/describe.ts';
import { bodyWithReply } from '../nodes/reply-bodies.ts';
import { linkAmong } from '../nodes/sub-workflow.ts';
import { DEFAULT_LIMITS } from '../run/limits.ts';
import { Meter } from '../run/meter.ts';
import { runWorkflow } from '../run/runner.ts';
import { fixtureOf, pinOf, triggerOf } from '../run/start.ts';
import type {
  Answer,
  AnswerRequest,
  ModelCall,
  ModelRequest,
  NodeAnswers,
  Reply,
  RunResult,
  Step,
} from '../run/types.ts';
import { optionsOf } from '../scenario/play.ts';
import type { Setup } from '../scenario/schema.ts';
import { fromFirstModel, placesOf, stepsBeforeReply, workedOutReplies, type Places } from './places.ts';
import { keyOf, recordIn, recordsIn, samplesOf } from './record.ts';
import { pickerOf } from './roles.ts';
import type { Rubric } from './rubric/rubric.ts';
import { boundByName, ownTablesOf, setupsFor, type Bindings } from './tables.ts';

/** Shared by all of one student's workflows. */
export interface Effort {
  runs: number;
  /** Of work, as a run's meter counts it. */
  seconds: number;
}

/** A run here, or in the student's n8n. */
export interface Outcome extends RunResult {
  /** The nodes whose output was guessed. */
  readonly guessed: readonly string[];
  readonly isReal?: true;
}

/** Code can stay just inside the limit of each run, so a student's runs have a limit together. */
const SECONDS_PER_STUDENT = 4 * DEFAULT_LIMITS.seconds;
/** One record passes each node about once, so a loop shows long before the runner's own limit. */
const SPARE_STEPS = 1000;
/** So that a verdict does not depend on when it is made. */
const START = '2026-01-05T15:00:00Z';
const MOST_GUESSES = 20;
/** Each try costs a pass over the workflow. */
const MOST_TRIES = 8;

export class OutOfTime extends Error {}

export class Rehearsal {
  readonly rubric: Rubric;
  readonly workflow: Workflow;
  readonly called: readonly Workflow[];
  readonly namedTables: Bindings;
  readonly pick: (name: string) => string[];
  places: Places;
  /** The student's own, once `prepare` has found it. */
  record: JsonObject | undefined;
  /** The steps before the first reply, with every record that they hold. */
  opening: readonly Step[] = [];
  readonly #effort: Effort;
  readonly #runnable: Workflow;
  readonly #tables: ReturnType<typeof ownTablesOf>;
  readonly #made = new Map<string, Outcome>();
  /** For the nodes that cannot be run, their output. Null passes the item on. */
  readonly #guesses = new Map<string, Answer>();
  /** For the nodes that bring more than one record, their output with only the first. */
  readonly #cut = new Map<string, JsonObject[]>();

  constructor(rubric: Rubric, workflow: Workflow, called: readonly Workflow[], effort: Effort) {
    this.rubric = rubric;
    this.workflow = workflow;
    this.called = called;
    this.places = placesOf(rubric, workflow);
    this.#effort = effort;
    this.#runnable = linkAmong([withChatModels(workflow), ...called])[0]!;
    this.#tables = ownTablesOf([workflow, ...called]);
    this.namedTables = boundByName(rubric, this.#tables);
    this.pick = pickerOf(rubric, [workflow, ...called], () => [...this.places.keys()]);
  }

  /** Whether the record has to come from a live trigger, and so is the rubric's sample. */
  get guessesInput(): boolean {
    const trigger = triggerOf(this.workflow)!;
    return (
      !!this.rubric.record &&
      !pinOf(trigger) &&
      !/manual|schedule/.test(describe(trigger).trigger?.kind ?? '')
    );
  }

  /** Runs one scenario until it is known where the replies go and which record is meant. */
  async prepare(setup: Setup): Promise<void> {
    const { rubric, workflow } = this;
    const shown = new Map<string, string>();
    let run = await this.run(setup);
    while (rubric.standIns && shown.size < 2 * rubric.standIns.models) {
      const found = this.#hiddenStandIns(run)
        .slice(0, MOST_TRIES)
        .find(([node, field]) => placesOf(rubric, workflow, new Map(shown).set(node, field)).has(node));
      if (!found) break;
      this.places = placesOf(rubric, workflow, shown.set(...found));
      this.#made.clear();
      run = await this.run(setup);
    }
    this.opening = stepsBeforeReply(this.places, run.route);
    this.#keepFirstRecord(run);
    if (this.#cut.size > 0) this.#made.clear();
    this.record = recordIn(rubric, stepsBeforeReply(this.places, (await this.run(setup)).route));
  }

  #hiddenStandIns({ route, calls, rows }: Outcome): [string, string][] {
    // JavaScript's parse error quotes about this much of a reply.
    const starts = calls.map(({ reply }) => (typeof reply === 'string' ? reply.slice(0, 8) : ''));
    const written = JSON.stringify(rows);
    if (calls.length === this.rubric.standIns!.models && starts.every((start) => written.includes(start)))
      return [];
    // A reply that is typed in beside the record may be only a store, from which the real stand-ins copy it.
    const isStored = calls.length === 1 && this.places.has(fixtureOf(triggerOf(this.workflow)!)?.name ?? '');
    const record = Object.values(recordIn(this.rubric, stepsBeforeReply(this.places, route)) ?? {});
    const isOurs = (text: string): boolean =>
      record.includes(text) || (!isStored && starts.some((start) => text.includes(start)));
    return workedOutReplies(this.workflow, this.places, route, isOurs);
  }

  #keepFirstRecord({ route }: Outcome): void {
    const later = fromFirstModel(this.workflow, this.places);
    const keysIn = (step: Step): unknown[] =>
      later.has(step.node) ? [] : recordsIn(this.rubric, step).map(keyOf);
    const several = this.opening.find((step) => new Set(keysIn(step)).size > 1);
    if (several) this.#cut.set(several.node, several.outputs.flat().slice(0, 1));
    const key = keyOf(recordIn(this.rubric, this.opening));
    for (const step of route) {
      const isUsed = this.opening.some(({ node }) => node === step.node);
      if (!isUsed && keysIn(step).some((other) => other !== key)) this.#cut.set(step.node, []);
    }
  }

  /** `changes` are to the student's record. A node that cannot be run is given a likely output, and the run is made again. */
  async run(setup: Setup, changes?: JsonObject): Promise<Outcome> {
    const key = JSON.stringify([setup, changes]);
    let outcome = this.#made.get(key);
    while (!outcome || this.#guessFor(outcome)) outcome = await this.#runOnce(setup, changes);
    this.#made.set(key, outcome);
    return outcome;
  }

  #guessFor({ unsupported }: Outcome): boolean {
    const node = unsupported && this.workflow.byName.get(unsupported.node);
    if (!node || describe(node).trigger || this.#guesses.has(node.name) || this.#guesses.size >= MOST_GUESSES)
      return false;
    const hasOwnOutput = ['read', 'act'].includes(describe(node).effect.kind) && !describe(node).subWorkflow;
    this.#guesses.set(node.name, (hasOwnOutput && unsupported.entry?.[node.name]?.[0]) || null);
    return true;
  }

  /** The output of the nodes that bring the record, where it is to differ from the student's. */
  #recordOutputs(changes: JsonObject | undefined): Map<string, JsonObject[]> {
    const { rubric, record = {} } = this;
    const outputs = new Map(this.#cut);
    const holder =
      changes && this.opening.find((step) => keyOf(recordsIn(rubric, step)[0]) === keyOf(record));
    if (!holder || !this.record) return outputs;
    const swaps = new Map(Object.entries(changes).map(([field, value]) => [record[field], value]));
    const item = JSON.stringify(holder.outputs.flat()[0], (_, value: Json) => swaps.get(value) ?? value);
    return outputs.set(holder.node, [JSON.parse(item) as JsonObject]);
  }

  async #runOnce(setup: Setup, changes?: JsonObject): Promise<Outcome> {
    const { rubric, workflow, places, pick } = this;
    if (this.#effort.seconds > SECONDS_PER_STUDENT)
      throw new OutOfTime(`its runs took over ${SECONDS_PER_STUDENT} s of work in all`);
    const options = optionsOf({ now: START, ...setup }, this.called);
    const script = (options.replies ?? ['']) as readonly Reply[];
    const calls: ModelCall[] = [];
    const reply = (request: ModelRequest): Reply => {
      if (!places.get(request.node)?.overwrites || calls.length === 0)
        calls.push({ ...request, reply: script[calls.length] ?? script.at(-1)! });
      return calls.at(-1)!.reply;
    };

    const guessed = new Set<string>();
    const answer = ({ node: name, parameters, item }: AnswerRequest): Answer | undefined => {
      const node = [workflow, ...this.called].map(({ byName }) => byName.get(name)).find(Boolean);
      const { model, output, question, code, subWorkflow, effect } = node
        ? describe(node)
        : ({} as Partial<ReturnType<typeof describe>>);
      if (model?.gives === 'text') {
        const given = reply({ node: name, index: calls.length, prompt: textIn(parameters), messages: [] });
        const { body, isSure } = bodyWithReply(parameters.url, typeof given === 'string' ? given : '');
        if (!isSure) guessed.add(name);
        return typeof given === 'string' ? body : { $error: 'The model call failed' };
      }
      if (question) return undefined;
      // Such a node may drop items, so it matters even where nothing reads its output.
      const isOpaque =
        !!node && mainOutputs(node).length > 0 && (!!code || !!subWorkflow || effect?.kind === 'unknown');
      if (!this.#guesses.has(name) && !isOpaque) return output?.kind === 'same' ? item : undefined;
      guessed.add(name);
      return this.#guesses.get(name) ?? item;
    };

    const fixed = this.#recordOutputs(changes);
    const answers = new Map<string, NodeAnswers>([['*', answer]]);
    for (const name of this.#guesses.keys()) answers.set(name, answer);
    for (const [role, given] of Object.entries(setup.answers ?? {}))
      for (const name of role === '*' ? [] : pick(role)) answers.set(name, given);
    const others = setup.answers?.['*'];
    if (others) answers.set('*', (call) => answer(call) ?? others[call.index] ?? others.at(-1));
    for (const [name, items] of fixed) answers.set(name, [items]);

    const samples = samplesOf(rubric);
    const takesSamples = this.guessesInput && !fixed.has(triggerOf(workflow)!.name);
    const meter = new Meter(
      setup.limits?.seconds ?? DEFAULT_LIMITS.seconds,
      new Date(options.now!).getTime(),
    );
    const result = await runWorkflow(this.#runnable, {
      ...options,
      meter,
      start: setup.start && pick(setup.start)[0],
      input: options.input ?? (takesSamples ? [{ ...samples, body: samples, query: samples }] : undefined),
      replies: reply,
      answers: Object.fromEntries(answers),
      tables: setupsFor(this.#tables, this.namedTables, setup.tables),
      limits: { steps: SPARE_STEPS + workflow.nodes.length, ...setup.limits },
      keepPin: (node) =>
        !fixed.has(node.name) &&
        (rubric.record && !setup.input
          ? !!pinOf(node) && !fromFirstModel(workflow, places).has(node.name)
          : options.keepPin!(node)),
      replyField: ({ name }) => places.get(name)?.field,
    });
    this.#effort.runs++;
    this.#effort.seconds += meter.seconds;
    const sent = result.sent.filter(({ node }) => !fixed.has(node) && !places.has(node));
    return { ...result, calls, modelCalls: calls.length, sent, guessed: [...guessed] };
  }
}

/** All the text of a request, also what its JSON body holds. */
function textIn(parameters: JsonObject): string {
  const texts: string[] = [];
  forEachString(parameters, (text) => void texts.push(text.replaceAll('\\"', '"').replaceAll('\\n', '\n')));
  return texts.join('\n');
}
