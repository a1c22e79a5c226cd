import { onError, type WorkflowNode } from '../../export/workflow.ts';
import { codeOf } from '../../nodes/sites.ts';
import { testsPresence, type Condition, type Exit } from './conditions.ts';
import { newsOf } from './news.ts';
import { canTimeOut } from './roles.ts';
import { guarded, mayReadMarks, settingValue, type Arrival, type State } from './state.ts';
import { traceOf } from './trace/trace.ts';
import type { Trace } from './trace/tracer.ts';
import {
  becoming,
  CLEAN,
  failingAs,
  isOutput,
  mapLeaves,
  marked,
  testOf,
  union,
  withField,
  type Mark,
  type Value,
} from './value.ts';

export const APPROVED = { check: 'passed', approved: true } as const;

const sourcesOf = (marks: readonly Mark[]): WorkflowNode[] => marks.map(({ source }) => source);
export const isAnswer = ({ kind }: Mark): boolean => kind === 'answer';

/** What taking an exit shows about one of its conditions. */
export interface Test {
  /** The marks that decide the condition. */
  readonly marks: readonly Mark[];
  /** Whether the way that it came out is good (1) or bad (-1). 0 where nothing says. */
  readonly news: number;
  /** All that is known is that the value is not some other one. */
  readonly isByExclusion: boolean;
}

export function testsAt({ conditions, holds }: Exit, arrival: Arrival): Test[] {
  return conditions.map((condition) => {
    const left = settingValue(condition.left, arrival);
    const marks = marksTested(condition, left, arrival);
    const { operation } = condition;
    return {
      marks,
      news: marks.length > 0 ? newsOf(condition, left) * (holds ? 1 : -1) : 0,
      isByExclusion: /equals?$|contains/i.test(operation) && holds === operation.startsWith('not'),
    };
  });
}

function marksTested(condition: Condition, left: Value, arrival: Arrival): readonly Mark[] {
  if (!testsPresence(condition)) return union(left.marks, settingValue(condition.right, arrival).marks);
  const kept = left.marks.filter(({ kind }) => kind === 'status' || kind === 'verdict');
  const content = testOf(left).filter((mark) => !isAnswer(mark) && !kept.includes(mark));
  return union(kept, becoming('field', content));
}

/** The state of the items that leave a branching node by one exit. */
export function stateAtExit(arrival: Arrival, exit: Exit): State {
  let state: State = arrival;
  const tests = testsAt(exit, arrival);
  const answers = tests.filter(({ marks }) => marks.some(isAnswer));
  if (answers.length > 0) {
    const approved = answers.every(mayBeYes) && (exit.each || answers.length === tests.length);
    state = guarded(state, state.replies.keys(), { check: 'passed', approved });
  }
  for (const { marks, news } of tests) {
    const verdicts = marks.filter(({ kind }) => kind === 'verdict' || kind === 'status');
    const passed = marks.filter(({ kind }) => kind !== 'status' && (kind !== 'verdict' || news >= 0));
    if (news < 0) state = guarded(state, sourcesOf(verdicts), { check: 'failed' });
    state = guarded(state, sourcesOf(passed), { check: 'passed' });
  }
  return state;
}

function mayBeYes({ marks, news, isByExclusion }: Test): boolean {
  const takesSilence = isByExclusion && marks.some((mark) => isAnswer(mark) && canTimeOut(mark.source));
  return news >= 0 && !takesSilence;
}

/** What a Code node does with the replies that reach it. */
export function runCode(node: WorkflowNode, arrival: Arrival): { state: State; trace?: Trace } {
  const { replies } = arrival;
  const [site] = codeOf(node);
  if (!site || (site.script.language !== 'python' && !mayReadMarks(site.script.text, arrival)))
    return { state: { item: CLEAN, replies } };
  const trace = traceOf(site.script, arrival);
  // Code that cannot be followed may well be a check.
  if (trace.isOpaque)
    return { state: guarded({ item: CLEAN, replies }, replies.keys(), { check: 'passed' }) };

  const tested = union(trace.tested, trace.enforced);
  const outcome = union(tested, becoming('status', trace.parsed));
  let item = mapLeaves(trace.result, (leaf) => (leaf.own ? carrying(outcome, leaf) : leaf));
  if (onError(node) === 'continueRegularOutput') {
    item = withField(item, ['error'], marked(outcome));
    return { state: { item, replies }, trace };
  }
  const state = guarded({ item, replies }, sourcesOf(trace.enforced), { check: 'passed' });
  return { state: trace.enforced.some(isAnswer) ? guarded(state, replies.keys(), APPROVED) : state, trace };
}

/** A value of the code's own can tell a later branch how the tests came out. */
function carrying(outcome: readonly Mark[], { marks, failure }: Value): Value {
  // A default that stands in for the model's words is no verdict.
  return failingAs(marks.some(isOutput) ? undefined : failure, marked(union(marks, outcome)));
}
