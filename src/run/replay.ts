// Turns a saved execution into the options of a run.
import { isObject, type JsonObject } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { activeSubNodes } from '../export/graph.ts';
import type { Export } from '../export/read.ts';
import { maxTries, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { callsModel } from '../nodes/models.ts';
import { errorOutput, inputsOf } from '../nodes/ports.ts';
import { isTrigger } from '../nodes/triggers.ts';
import { isCalledOnce } from './answers/answered.ts';
import { executionsIn, type SavedExecution, type SavedRun } from './execution.ts';
import { isComputed } from './executors.ts';
import { isAgent, isWait } from './nodes/kinds.ts';
import { linksOf } from './pairing.ts';
import { fixtureOf } from './start.ts';
import type { RunnerOptions } from './state.ts';
import type { Answer, Reply } from './types.ts';

/** What makes a run go as an execution went. It is all plain data, so a scenario can hold it. */
export interface Recording {
  readonly start?: string;
  readonly input?: readonly JsonObject[];
  readonly now?: string;
  readonly replies: readonly Reply[];
  readonly answers: Readonly<Record<string, readonly Answer[]>>;
}

/** The execution in a file, which an error calls `name`. */
export function executionIn(read: Export, name: string): SavedExecution {
  const [execution] = executionsIn(read);
  if (execution) return execution;
  throw new UserError(`${name} is no execution with its data: fetch it with ?includeData=true`);
}

/** `workflow` is the one to run, which may have changed since. With `hasTables`, Data Tables are read and not answered. */
export function recordingOf(
  execution: SavedExecution,
  workflow = execution.workflow,
  hasTables = false,
): Recording {
  const answers = new Map<string, Answer[]>();
  for (const [name, runs] of execution.runs) {
    const node = workflow.byName.get(name);
    if (!node || node.disabled || isTrigger(node) || !isFromOutside(node, hasTables)) continue;
    const given = runs.flatMap((run) => (run.isWaiting ? [] : answersIn(node, run)));
    if (given.length > 0) answers.set(name, given);
  }
  const trigger = workflow.byName.get(execution.route[0]?.node ?? '');
  return {
    start: trigger && !trigger.disabled && isTrigger(trigger) ? trigger.name : undefined,
    input: inputOf(execution),
    now: execution.startedAt,
    replies: execution.replies.filter((_, at) => !answers.has(execution.askers[at]!)),
    answers: Object.fromEntries(answers),
  };
}

/** Fills in the options that are not given from the execution in a file. */
export function replaying(
  read: Export,
  name: string,
  workflow: Workflow,
  given: RunnerOptions,
): RunnerOptions {
  const execution = executionIn(read, name);
  const saved = recordingOf(execution, workflow, !!given.tables);
  // Given replies are meant for the model nodes, so those run.
  const kept = Object.entries(saved.answers).filter(([node]) => {
    const known = workflow.byName.get(node)!;
    return !(given.replies && isComputed(known) && describe(known).model);
  });
  return {
    ...given,
    start: given.start ?? saved.start,
    input: given.input ?? saved.input,
    now: given.now ?? saved.now,
    replies: given.replies ?? saved.replies,
    answers:
      typeof given.answers === 'function' ? given.answers : { ...Object.fromEntries(kept), ...given.answers },
    savedOutputs: (node, runIndex) => execution.runs.get(node.name)?.[runIndex]?.outputs,
    // A pinned model would ignore the replies.
    keepPin: (node) => !callsModel(node),
  };
}

/** An execution holds a chat model's texts, but not its tool calls, a provider node's replies or a sub-workflow's run. */
function isFromOutside(node: WorkflowNode, hasTables: boolean): boolean {
  const { model, subWorkflow, effect } = describe(node);
  if (!isComputed(node) || subWorkflow) return true;
  if (!model) return effect.kind === 'read' && !hasTables;
  const takesModel = inputsOf(node).ports.some(({ kind }) => kind === 'ai_languageModel');
  return (
    !takesModel ||
    (isAgent(node) && ['ai_tool', 'ai_outputParser'].some((kind) => activeSubNodes(node, kind).length > 0))
  );
}

/** One answer for each item that the node was given. */
function answersIn(node: WorkflowNode, { outputs, received, error }: SavedRun): Answer[] {
  const repeated = (answers: Answer[]): Answer[] =>
    Array.from({ length: maxTries(node) }, () => answers).flat();
  if (error !== undefined) return repeated([{ $error: error }]);
  const { question, subWorkflow } = describe(node);
  if (isWait(node) && !question) return [{ $timeout: true }];
  const calls = isCalledOnce(node) ? 1 : Math.max(1, received);
  const given = Array.from({ length: calls }, (): JsonObject[][] => [[]]);
  outputs.forEach((items, port) =>
    items.forEach((item, at) => {
      const links = linksOf(item);
      const isTraced = subWorkflow && calls < received && links.length === 1;
      const fields = {
        ...item.json,
        ...(item.binary && { $binary: item.binary }),
        ...(isTraced && { $from: links[0]!.item }),
      };
      const call = given[links[0]?.item ?? (items.length === calls ? at : 0)] ?? given[0]!;
      // The run sorts failures into the error output again.
      if (port === errorOutput(node)) call[0]!.push({ error: item.json.error ?? true });
      else (call[port] ??= []).push(item.binary || isTraced ? fields : item.json);
    }),
  );
  const answers = given.map((ports) =>
    answerFor(
      node,
      Array.from(ports, (items) => items ?? []),
    ),
  );
  return given[0]![0]![0]?.error ? repeated(answers) : answers;
}

/** The items themselves, unless the node would take them for something else. */
function answerFor(node: WorkflowNode, outputs: JsonObject[][]): Answer {
  const [items = []] = outputs;
  const { options } = node.parameters;
  const reshapes =
    describe(node).request &&
    (node.version < 3 || (isObject(options) && !!(options.response ?? options.pagination)));
  const isAmbiguous = items.some((json) =>
    ['$error', '$outputs', '$status', '$timeout'].some((key) => Object.hasOwn(json, key)),
  );
  if (outputs.length > 1 || reshapes || isAmbiguous) return { $outputs: outputs };
  return items.length === 1 ? items[0]! : items;
}

function inputOf({ workflow, route }: SavedExecution): readonly JsonObject[] | undefined {
  const trigger = workflow.byName.get(route[0]?.node ?? '');
  const fixture = trigger && fixtureOf(trigger);
  const source = route.find(({ node }) => node === fixture?.name) ?? route[0];
  return source?.outputs[0];
}
