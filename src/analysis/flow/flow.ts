import { fact } from '../../common/fact.ts';
import { flowOrder, isCycle, mainInputs } from '../../export/graph.ts';
import {
  LANGCHAIN,
  onError,
  type Connection,
  type Workflow,
  type WorkflowNode,
} from '../../export/workflow.ts';
import { codeOf } from '../../nodes/sites.ts';
import { isBatchLoop } from '../loops.ts';
import { inputsFeeding, inRoundOrder } from '../rounds.ts';
import { chosenInput } from '../shape/passing.ts';
import { exitsOf } from './conditions.ts';
import { APPROVED, isAnswer, runCode, stateAtExit } from './guards.ts';
import { itemAfter, settingsText } from './items.ts';
import { asksPerson, givesReply, hasSchema, replyFields, resumesOnlyOnYes } from './roles.ts';
import { guarded, joinStates, recalled, UNGUARDED, withReply, type Arrival, type State } from './state.ts';
import type { Trace } from './trace/tracer.ts';
import { CLEAN, marked, marksIn, objectOf, type Mark, type Standing, type Value } from './value.ts';

/** What model output does at one node. */
export interface Visit {
  /** Undefined at the first model of a route. */
  readonly arrival: Arrival | undefined;
  /** What leaves by any output that `exits` does not list. */
  readonly state: State;
  readonly exits?: ReadonlyMap<number, State | undefined>;
  readonly trace?: Trace;
}

/** The nodes from the first model on, in the order that items flow. */
export type Flow = ReadonlyMap<WorkflowNode, Visit>;

/** The second round brings a loop's own results back to its start. */
const ROUNDS = 2;

export const flowOf: (workflow: Workflow) => Flow = fact((workflow) => {
  const flow = new Map<WorkflowNode, Visit>();
  if (!workflow.steps.some(givesReply)) return flow;
  const step = (node: WorkflowNode): void => {
    const visit = visitOf(node, flow);
    if (visit) flow.set(node, visit);
  };
  for (const group of flowOrder(workflow)) {
    if (!isCycle(group)) step(group[0]!);
    else {
      const loop = inRoundOrder(group);
      for (let round = 0; round < ROUNDS; round++) loop.forEach(step);
    }
  }
  return flow;
});

export function stateOn({ from, output }: Connection, flow: Flow): State | undefined {
  const visit = flow.get(from);
  return visit?.exits?.has(output) ? visit.exits.get(output) : visit?.state;
}

function joined(inputs: readonly Connection[], flow: Flow): State | undefined {
  const states = inputs.map((input) => stateOn(input, flow)).filter((state) => state !== undefined);
  return states.length > 0 ? states.reduce(joinStates) : undefined;
}

function arrivalAt(node: WorkflowNode, flow: Flow): Arrival | undefined {
  const state = joined(mainInputs(node), flow);
  if (!state) return undefined;
  const items = new Map<string, Value>();
  const itemOf = (name: string): Value => {
    if (!items.has(name)) {
      const earlier = flow.get(node.workflow.byName.get(name)!);
      items.set(name, earlier ? recalled(earlier.state.item, state) : CLEAN);
    }
    return items.get(name)!;
  };
  return { item: state.item, replies: state.replies, itemOf };
}

function visitOf(node: WorkflowNode, flow: Flow): Visit | undefined {
  const arrival = arrivalAt(node, flow);
  if (givesReply(node)) return withErrorOutput(node, { arrival, state: replyState(node, arrival) });
  if (!arrival) return undefined;
  const { replies } = arrival;
  if (isBatchLoop(node)) {
    const exits = new Map([0, 1].map((output) => [output, joined(inputsFeeding(node, output), flow)]));
    return { arrival, exits, state: exits.get(node.version < 3 ? 0 : 1) ?? { item: CLEAN, replies } };
  }
  if (asksPerson(node)) {
    const state = { item: marked([{ source: node, kind: 'answer', ...UNGUARDED }]), replies };
    return { arrival, state: resumesOnlyOnYes(node) ? guarded(state, replies.keys(), APPROVED) : state };
  }
  if (!node.disabled && codeOf(node).length > 0)
    return withErrorOutput(node, { arrival, ...runCode(node, arrival) });
  if (!node.disabled && JUDGES.has(node.type)) return { arrival, state: judgedState(node, arrival) };

  const exits = new Map(exitsOf(node).map((exit) => [exit.output, stateAtExit(arrival, exit)]));
  const chosen = chosenInput(node);
  const kept = chosen === undefined ? undefined : mainInputs(node).filter(({ input }) => input === chosen);
  const item = kept ? (joined(kept, flow)?.item ?? CLEAN) : itemAfter(node, arrival);
  return { arrival, exits, state: { item, replies } };
}

/** Nodes that pick an output by what a text says. */
const JUDGES = new Set(['textClassifier', 'sentimentAnalysis', 'guardrails'].map((type) => LANGCHAIN + type));

function judgedState(node: WorkflowNode, arrival: Arrival): State {
  const { marks } = settingsText(node, arrival);
  if (marks.some(isAnswer)) return guarded(arrival, arrival.replies.keys(), APPROVED);
  return guarded(
    arrival,
    marks.map(({ source }) => source),
    { check: 'passed' },
  );
}

function withErrorOutput(node: WorkflowNode, visit: Visit): Visit {
  if (onError(node) !== 'continueErrorOutput') return visit;
  const { arrival, trace } = visit;
  const failed = arrival && guarded(arrival, trace ? arrival.replies.keys() : [], { check: 'failed' });
  return { ...visit, exits: new Map([[1, failed]]) };
}

function replyState(model: WorkflowNode, arrival: Arrival | undefined): State {
  const isParsed = hasSchema(model);
  const standing: Standing = isParsed ? { check: 'passed', approved: false } : UNGUARDED;
  const mark = (kind: Mark['kind']): Mark => ({ source: model, kind, ...standing });
  // A model that reads a person's answer may be there to say whether it is a yes.
  const answers =
    arrival && marksIn(arrival.item).some(isAnswer)
      ? settingsText(model, arrival).marks.filter(isAnswer)
      : [];
  const reply = marked([mark(isParsed ? 'field' : 'text'), ...answers]);
  const fields = new Map(replyFields(model).map((name) => [name, reply])).set(
    'error',
    marked([mark('status')]),
  );
  return { item: objectOf(fields), replies: withReply(arrival?.replies, model, standing) };
}

/** Whether the node tests a model's reply or asks a person about it. */
export function guardKind(node: WorkflowNode): 'check' | 'approval' | undefined {
  if (asksPerson(node)) return 'approval';
  if (/\.outputParser(?:Structured|Autofixing)$/.test(node.type)) return 'check';
  const visit = flowOf(node.workflow).get(node);
  if (visit?.trace) return visit.trace.tested.length > 0 ? 'check' : undefined;
  const changes = (state: State | undefined): boolean => !!state && state.replies !== visit?.arrival?.replies;
  return exitsOf(node).some(({ output }) => changes(visit?.exits?.get(output))) ? 'check' : undefined;
}
