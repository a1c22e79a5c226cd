// What one node does to the state that arrives.
import { valueAt } from '../../common/json.ts';
import { mainInputs } from '../../export/graph.ts';
import { onError, type Connection, type WorkflowNode } from '../../export/workflow.ts';
import { sourceOf, taintsFrom } from '../../nodes/decoding/sources.ts';
import { behaviourOf } from '../../nodes/describe.ts';
import type { Description } from '../../nodes/description.ts';
import { errorOutput } from '../../nodes/ports.ts';
import { codeOf } from '../../nodes/sites.ts';
import { interpret, traceWith } from '../../script/interpreter/interpret.ts';
import type { Inputs, Trace } from '../../script/interpreter/trace.ts';
import { readPython } from '../../script/python/python.ts';
import type { Script } from '../../script/script.ts';
import { flagsFor, MISFIT } from '../../script/values/evidence.ts';
import { withField } from '../../script/values/objects.ts';
import { union, UNGUARDED, type Taints } from '../../script/values/taint.ts';
import {
  canHaveFields,
  given,
  hasUntrusted,
  join,
  mapTaints,
  openObject,
  valueOf,
  type Value,
} from '../../script/values/value.ts';
import { branch, type Branching } from './branches.ts';
import { itemAfter, type Given } from './outputs.ts';
import {
  evaluateSettings,
  settingValues,
  taintsIn,
  taintsInSettings,
  type Evaluation,
  type Setting,
} from './settings.ts';
import { APPROVED, guarded, joinStates, withEvidence, withReply, type State } from './state.ts';

export type Flow = ReadonlyMap<WorkflowNode, Visit>;

export interface Visit {
  readonly node: WorkflowNode;
  readonly arrival: State;
  readonly settings: readonly Setting[];
  readonly code: readonly Evaluation[];
  /** What leaves, by any output that `outputs` does not list. Undefined where nothing does. */
  readonly state: State | undefined;
  readonly outputs: ReadonlyMap<number, State | undefined> | undefined;
  readonly branching: Branching | undefined;
  /** The flow of the workflow that it runs, where untrusted text goes into that. */
  readonly called: Flow | undefined;
}

/** What a visit needs from the solver. */
export interface Surroundings extends Pick<Inputs, 'itemOf' | 'fromModel' | 'turn'> {
  /** Follows the node into the workflow that it runs. Undefined where we do not have that. */
  call(
    node: WorkflowNode,
    entry: State,
  ): { readonly flow?: Flow; readonly state: State | undefined } | undefined;
}

export function stateOn({ output }: Pick<Connection, 'output'>, visit: Visit | undefined): State | undefined {
  return visit?.outputs?.has(output) ? visit.outputs.get(output) : visit?.state;
}

/** All that a node's scripts did: its expressions, and then its code. */
export function evaluationsOf({ settings, code }: Visit): Evaluation[] {
  return [...settings.flatMap(({ parts }) => parts), ...code];
}

export function visit(node: WorkflowNode, arrival: State, surroundings: Surroundings): Visit {
  const { item } = arrival;
  const inputs: Inputs = {
    item,
    itemOf: surroundings.itemOf,
    fromModel: surroundings.fromModel,
    turn: surroundings.turn,
  };
  const description = behaviourOf(node);
  const settings = node.disabled ? [] : evaluateSettings(node, inputs);
  const code = node.disabled
    ? []
    : codeOf(node).map((site) => ({ site, trace: traceOf(site.script, inputs) }));
  const given: Given = { item, settings, valueOf: settingValues(settings, inputs) };

  const { subWorkflow, branches, takesEveryOutput = false } = description;
  const called =
    subWorkflow && surroundings.call(node, { ...arrival, item: entryItem(subWorkflow.input, given, inputs) });
  let state: State | undefined;
  if (called) state = called.state && { ...called.state, severalFrom: called.state.severalFrom && node };
  else if (description.output.kind === 'returned' && code[0])
    state = afterCode(node, arrival, code[0].trace, !!inputs.turn);
  else state = afterNode(node, description, arrival, given);

  const branching = branches && branch(branches, takesEveryOutput, arrival, given.valueOf);
  let outputs = branching && outputsOf(branching, !!inputs.turn);
  if (!node.disabled && onError(node) !== 'stopWorkflow') {
    const failed = failedState(node, arrival, code[0]?.trace);
    const output = errorOutput(node);
    if (output === undefined) state = withFailures(node, arrival, state, failed);
    else (outputs ??= new Map()).set(output, failed);
  }
  return { node, arrival, settings, code, state, outputs, branching, called: called?.flow };
}

/** What arrives at a tool is what the model wrote. */
function entryItem(input: Description['output'], given: Given, { fromModel }: Inputs): Value {
  return itemAfter(input, fromModel ? { ...given, item: fromModel } : given);
}

function outputsOf({ exits }: Branching, isExact: boolean): Map<number, State | undefined> {
  const outputs = new Map<number, State | undefined>();
  for (const { output, state, isPossible } of exits) {
    const other = outputs.get(output);
    // A setting that rules a branch out today is there to be changed, so only the count of a loop relies on it.
    if (isExact && !isPossible) outputs.set(output, other);
    else outputs.set(output, other ? joinStates(other, state) : state);
  }
  return outputs;
}

/** Values are not followed through Python, so its result can hold whatever it can read. */
function traceOf(script: Script, inputs: Inputs): Trace {
  if (script.language !== 'python') return interpret(script, inputs);
  const python = readPython(script);
  const references = python.references.map((reference) => ({
    ...reference,
    access: 'one' as const,
  }));
  const taints = taintsIn([inputs.item, ...references.map(({ name }) => inputs.itemOf(name))]);
  const result = openObject(taints);
  const reaches = python.reaches.flatMap(({ runs: kind, does, span, times }) =>
    kind ? { kind, does, span, times, given: [result], isRepeated: false } : [],
  );
  return { ...traceWith(result, references, [], true), reaches };
}

function afterNode(
  node: WorkflowNode,
  description: Description,
  arrival: State,
  given: Given,
): State | undefined {
  const { output, count, files, model, question, judges, effect } = description;
  let item = itemAfter(output, given);
  if (item.cases.length === 0) return undefined;
  // Pinned data stands in for whatever a trigger would bring.
  if (mainInputs(node).length === 0 && valueAt(node.workflow.json, ['pinData', node.name]))
    item = openObject(item.allTaints);

  let { replies, unfollowed } = arrival;
  const read = model || judges ? taintsInSettings(given.settings) : [];
  const answers = read.filter(({ source }) => source.origin === 'answer');
  if (model?.gives === 'text') {
    replies = withReply(
      arrival,
      sourceOf(node, 'reply'),
      model.hasSchema ? { check: 'passed', approval: 'none' } : UNGUARDED,
    );
    // A model that reads a person's answer may be there to say whether it is a yes.
    if (answers.length > 0) item = mapTaints(item, (taints) => union(taints, answers));
  }
  if (effect.kind === 'unknown' && output.kind === 'unknown' && hasUntrusted(item)) unfollowed = node;
  const state: State = {
    item,
    files: filesAfter(files, arrival),
    severalFrom: severalAfter(node, count, arrival),
    replies,
    pinned: arrival.pinned,
    unfollowed,
  };
  if (question?.resumesOnlyOnYes || (judges && answers.length > 0)) return guarded(state, () => APPROVED);
  return judges
    ? guarded(state, (reply) =>
        read.some(({ source }) => source.root === reply) ? { check: 'passed' } : undefined,
      )
    : state;
}

function filesAfter(files: Description['files'], arrival: State): State['files'] {
  if (files === 'same') return arrival.files;
  return files === 'unknown' ? undefined : files;
}

function severalAfter(node: WorkflowNode, count: Description['count'], arrival: State): State['severalFrom'] {
  if (count === 'same') return node.json.executeOnce === true ? undefined : arrival.severalFrom;
  return count === 'several' ? node : undefined;
}

function afterCode(
  node: WorkflowNode,
  arrival: State,
  { result, evidence, count, isOpaque }: Trace,
  isExact: boolean,
): State | undefined {
  if (!canHaveFields(result) && isExact) return undefined;
  const item = canHaveFields(result) ? result : openObject(arrival.item.allTaints);
  const isPerItem = behaviourOf(node).runsCode === 'for each';
  const state: State = {
    ...arrival,
    item,
    files: undefined,
    severalFrom: severalAfter(node, isPerItem ? 'same' : count, arrival),
    unfollowed: isOpaque && hasUntrusted(item) ? node : arrival.unfollowed,
  };
  // The code lets no item through on which its tests came out another way.
  return evidence.length > 0
    ? withEvidence(state, evidence, (reply) => (flagsFor(evidence, reply) ? 'passed' : 'none'))
    : state;
}

/** A failed item carries an error, or its input, or both, depending on the node. */
function failedState(node: WorkflowNode, arrival: State, trace: Trace | undefined): State {
  const keepsInput = onError(node) === 'continueErrorOutput' || behaviourOf(node).output.kind === 'same';
  const rest = keepsInput
    ? valueOf(arrival.item.cases, arrival.item.taints, arrival.item.fields, true)
    : openObject([]);
  const item = withField(rest, ['error'], openObject(taintsFrom(node, 'failure')));
  const state = { ...arrival, item, files: undefined };
  if (!trace) return state;
  const evidence = [...arrival.replies.keys()].map((source) => ({ source, flags: MISFIT }));
  const error = given(item.fields!.get('error')!, evidence);
  return {
    ...guarded(state, () => (keepsInput ? { check: 'failed' } : undefined)),
    item: given(withField(item, ['error'], error), evidence),
  };
}

/** With On Error at Continue, a failed item leaves among the others. */
function withFailures(node: WorkflowNode, arrival: State, state: State | undefined, failed: State): State {
  if (!state) return failed;
  const marks: Taints = taintsFrom(node, 'result');
  const { cases, taints, fields, isOpen } = state.item;
  const marked =
    fields &&
    new Map(
      [...fields].map(([key, field]) => [
        key,
        valueOf(field.cases, union(field.taints, marks), field.fields, field.isOpen),
      ]),
    );
  const worked = valueOf(cases, isOpen ? union(taints, marks) : taints, marked, isOpen);
  // What code has checked holds only for the items on which it did not fail.
  const isCode = behaviourOf(node).output.kind === 'returned';
  return {
    ...state,
    item: join(worked, failed.item),
    files: undefined,
    replies: isCode ? new Map([...state.replies, ...arrival.replies]) : state.replies,
  };
}
