// A saved execution as a scenario.
import type { Mask } from '../analysis/secrets/mask.ts';
import { masked } from '../analysis/secrets/masked.ts';
import { isObject, own, type Json } from '../common/json.ts';
import { mainOutputs } from '../export/graph.ts';
import type { Workflow } from '../export/workflow.ts';
import type { SavedExecution } from '../run/execution.ts';
import { recordingOf } from '../run/replay.ts';
import { runWorkflow } from '../run/runner.ts';

import type { RunResult, Step } from '../run/types.ts';
import { isResponder } from './judge.ts';
import { entriesOf } from './pattern.ts';
import { optionsOf } from './play.ts';
import { setupSchema, type Expectation, type Scenario, type Setup } from './schema.ts';
import { signsLeftIn, standInsFor } from './stand-ins.ts';

export interface Recorded {
  readonly scenario: Scenario;
  /** Where the offline run does not do what n8n did. */
  readonly doubt?: string;
  /** The kinds of people's details that have stand-ins. */
  readonly replaced: readonly string[];
  /** Where running text still seems to be about a person. */
  readonly signs: readonly string[];
}

/** What is expected comes from a run on the masked and replaced data, so that the scenario passes as it is written. */
export async function recorded(name: string, execution: SavedExecution, mask: Mask): Promise<Recorded> {
  const { workflow } = execution;
  const { input, replies, answers, ...rest } = masked(setupOf(execution), mask);
  const written = JSON.stringify(workflow.steps.map(({ name, parameters }) => [name, parameters]));
  const real = withoutEmpty({ input, replies, answers }) as Json;
  const { replace, kinds } = standInsFor(real, written);
  const data = replace(real);
  const setup = { ...rest, ...(data as Setup) };
  const result = await runWorkflow(workflow, optionsOf(setup, []));
  const scenario = { name: mask(name), ...setup, expect: expectationOf(result, workflow, mask) };
  const doubt = doubtOf(result, execution);
  return { scenario, doubt: doubt && mask(doubt), replaced: kinds, signs: signsLeftIn(data) };
}

function setupOf(execution: SavedExecution): Setup {
  const { start, now, input, replies, answers } = recordingOf(execution);
  const setup = {
    start,
    now,
    input: input?.length === 1 ? input[0] : input,
    replies: withoutRepeats(replies),
    answers: Object.fromEntries(Object.entries(answers).map(([node, list]) => [node, withoutRepeats(list)])),
  };
  return setupSchema.parse(withoutEmpty(setup));
}

/** The last one repeats by itself. */
function withoutRepeats<T>(list: readonly T[]): T[] {
  const last = JSON.stringify(list.at(-1));
  return list.slice(0, list.findLastIndex((entry) => JSON.stringify(entry) !== last) + 2);
}

function withoutEmpty<T extends object>(fields: T): Partial<T> {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value))) as Partial<T>;
}

function expectationOf(result: RunResult, workflow: Workflow, mask: Mask): Expectation {
  const { status, error, route, modelCalls, response, rows } = result;
  const exactly = (value: unknown): Json => patternOf(value as Json, mask);
  const sent = result.sent
    .filter(({ node }) => !response || !isResponder(node, workflow))
    .map(({ node, parameters }) => {
      const written = workflow.byName.get(node)?.parameters ?? parameters;
      return { node, ...withoutEmpty({ parameters: exactly(writtenPart(parameters, written) ?? {}) }) };
    });
  const ends = route
    .filter((step) => step.node !== error?.node && isEnd(step, workflow))
    .map(({ node }) => node);
  const hasEffects = sent.length > 0 || response || Object.keys(rows).length > 0;
  const itemsOf = (name: string): Json =>
    exactly(route.filter(({ node }) => node === name).flatMap(({ outputs }) => outputs.flat()));
  return withoutEmpty({
    status: status === 'waiting' ? status : undefined,
    error: error && { node: error.node, message: exactly(error.message) },
    modelCalls: modelCalls || undefined,
    reaches: [...new Set(ends)],
    outputs: hasEffects
      ? undefined
      : Object.fromEntries([...new Set(ends)].map((name) => [name, itemsOf(name)])),
    sent,
    response: response && withoutEmpty({ status: response.status, body: exactly(response.body) }),
    rows: Object.fromEntries(Object.entries(rows).map(([table, list]) => [table, exactly(list)])),
  });
}

function isEnd({ node, outputs }: Step, workflow: Workflow): boolean {
  const known = workflow.byName.get(node);
  return !known || !mainOutputs(known).some(({ output }) => outputs[output]?.length);
}

/** What the author filled in, without n8n's defaults and the editor's own notes, which would bury it. */
function writtenPart(value: Json | undefined, written: Json | undefined): Json | undefined {
  if (Array.isArray(value) && Array.isArray(written) && value.length === written.length)
    return value.map((entry, at) => writtenPart(entry, written[at]) ?? {});
  if (!isObject(value) || !isObject(written)) return value;
  const keys = written.__rl
    ? ['value']
    : Object.keys(written).filter((key) => !('mappingMode' in written) || key === 'value');
  const part = withoutEmpty(
    Object.fromEntries(keys.map((key) => [key, writtenPart(own(value, key), written[key])])),
  );
  return Object.keys(part).length > 0 ? part : undefined;
}

/** A secret that the workflow itself holds only has to be there. */
function patternOf(value: Json, mask: Mask): Json {
  if (Array.isArray(value)) return value.map((entry) => patternOf(entry, mask));
  if (!isObject(value)) return masked(value, mask) === value ? value : { exists: true };
  const kept = entriesOf(value).filter(([key]) => mask(`${key}`) === key);
  return Object.fromEntries(kept.map(([key, entry]) => [key, patternOf(entry, mask)]));
}

function doubtOf({ route, status, unsupported }: RunResult, saved: SavedExecution): string | undefined {
  if (unsupported) return `"${unsupported.node}" needs ${unsupported.feature}`;
  const at = saved.route.findIndex(({ node }, step) => route[step]?.node !== node);
  if (at >= 0)
    return `n8n ran "${saved.route[at]!.node}" as step ${at + 1}, and the offline run ${route[at] ? `ran "${route[at].node}"` : 'had ended'}`;
  return status === saved.status
    ? undefined
    : `its status was ${saved.status} in n8n, and is ${status} offline`;
}
