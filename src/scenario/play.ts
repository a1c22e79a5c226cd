// Runs one case and judges it.
import { digest } from '../common/digest.ts';
import { isObject, type Json, type JsonPath } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import type { Workflow } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { isTrigger } from '../nodes/triggers.ts';
import { checkedOptions } from '../run/options.ts';
import { runWorkflow } from '../run/runner.ts';
import { likeliestTriggers } from '../run/start.ts';
import type { RunnerOptions } from '../run/state.ts';
import type { ModelRequest, Reply, RunResult } from '../run/types.ts';
import { addRun, type Reached } from './coverage.ts';
import type { Label } from './examples.ts';
import { judge, type Failure } from './judge.ts';
import { retriesIn, wentToReview } from './measures.ts';
import { PatternError } from './pattern.ts';
import type { Case } from './plan.ts';
import type { ScenarioFile, Setup } from './schema.ts';
import { refusal, type Source } from './source.ts';

/** A scenario file with the workflows that it names. */
export interface Suite {
  readonly source: Source<ScenarioFile>;
  readonly workflow: Workflow;
  readonly workflows: readonly Workflow[];
  readonly reached: Reached;
}

export interface Outcome {
  readonly name: string;
  readonly line: number;
  /** `incomplete` is a run that could not be made or finished, and so says nothing about the workflow. */
  readonly status: 'passed' | 'failed' | 'incomplete';
  readonly failures: readonly (Omit<Failure, 'paths'> & { readonly line: number })[];
  /** Why it is incomplete, with the entry of `answers` that would help. */
  readonly obstacle?: { readonly node?: string; readonly message: string; readonly answers?: Json };
  readonly warnings?: RunResult['warnings'];
  readonly modelCalls: number;
  readonly retries: number;
  /** Null where nothing says what review is. */
  readonly sentToReview: boolean | null;
  readonly example?: {
    readonly scenario: string;
    /** Follows from the example's input, so that it outlasts a change of its row or its labels. */
    readonly id: string;
    /** By column, whether the run agreed with the label. */
    readonly fields: Readonly<Record<string, boolean>>;
  };
}

export type Model = (request: ModelRequest) => Promise<Reply>;

/** The real model cannot go on, and neither can any further scenario. */
export class ModelStop extends Error {}

export async function play(suite: Suite, one: Case, model?: Model): Promise<Outcome> {
  const { source, workflow, workflows } = suite;
  const { scenario, path, labels } = one;
  const { name, expect = {}, ...setup } = scenario;
  const lineOf = (...keys: JsonPath): number => source.positionOf([...path, ...keys]).line;
  const incomplete = (obstacle: Outcome['obstacle']): Outcome => ({
    name,
    line: lineOf(),
    status: 'incomplete',
    failures: [],
    obstacle,
    modelCalls: 0,
    retries: 0,
    sentToReview: null,
  });

  let result: RunResult;
  try {
    const options = optionsOf(setup, workflows, model);
    refuseUnclearStart(workflow, options);
    result = await runWorkflow(workflow, options);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return incomplete({ message: error.message });
  }
  addRun(suite.reached, result, workflow);
  if (result.unsupported) return incomplete(obstacleOf(result.unsupported, suite));

  const failures = judged(suite, one, result);
  return {
    name,
    line: lineOf(),
    status: failures.length > 0 ? 'failed' : 'passed',
    failures: failures.map(({ paths: [keys], ...failure }) => ({
      ...failure,
      line: lineOf('expect', ...keys!),
    })),
    warnings: result.warnings,
    modelCalls: result.modelCalls,
    retries: retriesIn(result, workflow),
    sentToReview: wentToReview(result, workflow, source.value.review, setup.tables),
    example: labels && {
      scenario: source.value.scenarios[path[1] as number]!.name,
      id: digest(JSON.stringify([setup.input, setup.answers])).toString(16),
      fields: fieldsOf(
        labels,
        failures,
        result.status === 'error' && !expect.error && expect.status !== 'error',
      ),
    },
  };
}

function judged(
  { source, workflow }: Suite,
  { scenario: { expect = {} }, path }: Case,
  result: RunResult,
): Failure[] {
  try {
    return judge(expect, result, workflow);
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    throw refusal(source, [error.mistakeIn(expect as Json, [...path, 'expect'])!]);
  }
}

/** Pinned data is left aside, as in production, or a scenario would test the pins and not the nodes. */
export function optionsOf(setup: Setup, workflows: readonly Workflow[], model?: Model): RunnerOptions {
  const { start, input, answers, tables, env, vars, now, limits, pins, scripted } = setup;
  const replies = setup.replies?.map((reply) =>
    isObject(reply) && 'json' in reply ? JSON.stringify(reply.json) : reply,
  );
  // A real model cannot be made to fail.
  const isScripted = scripted ?? replies?.some((reply) => isObject(reply) && 'status' in reply);
  const given = {
    start,
    input,
    answers,
    tables,
    env,
    vars,
    now,
    limits,
    workflows,
    replies: model && !isScripted ? model : replies?.length ? replies : noReply,
  };
  return {
    keepPin: (node) => !answers?.[node.name] && (pins === true || isTrigger(node)),
    ...checkedOptions(given as RunnerOptions),
  };
}

/** Input that goes to the wrong trigger could pass a scenario that has tested nothing. */
function refuseUnclearStart(workflow: Workflow, { start, input }: RunnerOptions): void {
  const triggers = input && start === undefined ? likeliestTriggers(workflow, input) : [];
  if (triggers.length < 2) return;
  const names = triggers.map(({ name }) => `"${name}"`).join(' or ');
  throw new UserError(`the input could be for ${names}: name the trigger under \`start\``);
}

function noReply({ node }: ModelRequest): never {
  throw new UserError(
    `"${node}" calls a model: add \`replies: [Some text]\` to the scenario, or use --model`,
  );
}

function obstacleOf(
  { node, feature, entry }: NonNullable<RunResult['unsupported']>,
  { workflow, workflows }: Suite,
): Outcome['obstacle'] {
  const [caller] = [workflow, ...workflows].flatMap(({ byName }) => byName.get(node) ?? []);
  const id = caller && describe(caller).subWorkflow?.id;
  const other = id ? `the export with the id "${id}" under \`workflows\`, or ` : '';
  const need = entry
    ? `${other}an answer: add this to the scenario, and fill in what the node would give`
    : `${feature}, which flowlatch does not run: give its output under \`answers\` to go past it`;
  return { node, message: `"${node}" needs ${need}`, answers: entry as Json | undefined };
}

/** A label is wrong if a failure is at it, inside it or around it. */
function fieldsOf(
  labels: readonly Label[],
  failures: readonly Failure[],
  brokeOff: boolean,
): Record<string, boolean> {
  const overlap = (one: JsonPath, other: JsonPath): boolean =>
    one.every((key, at) => at >= other.length || other[at] === key);
  const fields = new Map<string, boolean>();
  for (const { column, path } of labels) {
    const isWrong = brokeOff || failures.some((failure) => failure.paths.some((at) => overlap(at, path)));
    fields.set(column, (fields.get(column) ?? true) && !isWrong);
  }
  return Object.fromEntries(fields);
}
