import { codeOf } from '../script/sites.ts';
import { onError, type WorkflowNode } from '../workflow.ts';
import { testOf } from './calls.ts';
import { newsOf, testsPresence, type Condition, type Exit } from './conditions.ts';
import { guarded, mayReadMarks, settingValue, type Arrival, type State } from './state.ts';
import { Trace } from './trace.ts';
import { becoming, CLEAN, mapLeaves, marked, union, withField, type Mark } from './value.ts';

export const APPROVED = { check: 'passed', approved: true } as const;

const sourcesOf = (marks: readonly Mark[]): WorkflowNode[] => marks.map(({ source }) => source);
export const isAnswer = ({ kind }: Mark): boolean => kind === 'answer';

/** The marks that decide a condition. */
export function marksTested(condition: Condition, arrival: Arrival): readonly Mark[] {
  const left = settingValue(condition.left, arrival);
  if (!testsPresence(condition)) return union(left.marks, settingValue(condition.right, arrival).marks);
  const kept = left.marks.filter(({ kind }) => kind === 'status' || kind === 'verdict');
  const content = testOf(left).filter((mark) => !isAnswer(mark) && !kept.includes(mark));
  return union(kept, becoming('field', content));
}

/** The state of the items that leave a branching node by one exit. */
export function stateAtExit(arrival: Arrival, { conditions, holds, each }: Exit): State {
  let state: State = arrival;
  const tests = conditions.map((condition) => ({
    marks: marksTested(condition, arrival),
    news: newsOf(condition) * (holds ? 1 : -1),
  }));
  const allAnswers = tests.every(({ marks }) => marks.some(isAnswer));
  for (const { marks, news } of tests) {
    if (marks.some(isAnswer)) {
      const isYes = news >= 0 && (each || allAnswers);
      state = guarded(state, state.replies.keys(), { check: 'passed', approved: isYes });
    }
    const verdicts = marks.filter(({ kind }) => kind === 'verdict' || kind === 'status');
    const passed = marks.filter(({ kind }) => kind !== 'status' && (kind !== 'verdict' || news >= 0));
    if (news < 0) state = guarded(state, sourcesOf(verdicts), { check: 'failed' });
    state = guarded(state, sourcesOf(passed), { check: 'passed' });
  }
  return state;
}

/** What a Code node does with the replies that reach it. */
export function runCode(node: WorkflowNode, arrival: Arrival): { state: State; trace?: Trace } {
  const { replies } = arrival;
  const [site] = codeOf(node);
  if (!site || (site.script.language !== 'python' && !mayReadMarks(site.script.text, arrival)))
    return { state: { item: CLEAN, replies } };
  const trace = new Trace(site.script, arrival);
  // Code that cannot be followed may well be a check.
  if (trace.isOpaque)
    return { state: guarded({ item: CLEAN, replies }, replies.keys(), { check: 'passed' }) };

  const tested = union(trace.tested, trace.enforced);
  const outcome = union(tested, becoming('status', trace.parsed));
  let item = mapLeaves(trace.result, (leaf) => (leaf.own ? marked(union(leaf.marks, outcome)) : leaf));
  if (onError(node) === 'continueRegularOutput') {
    item = withField(item, ['error'], marked(outcome));
    return { state: { item, replies }, trace };
  }
  const state = guarded({ item, replies }, sourcesOf(trace.enforced), { check: 'passed' });
  return { state: trace.enforced.some(isAnswer) ? guarded(state, replies.keys(), APPROVED) : state, trace };
}
