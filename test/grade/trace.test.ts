import { describe, expect, test } from 'vitest';
import { lab, LESSON_PROSE, type Draft } from '../support/lab.ts';
import { gradeFiles, outcomeOf, traceOf } from './support.ts';

const inPython = (draft: Draft) =>
  [1, 2].reduce(
    (next, n) =>
      next.put(`Validate Attempt ${n}`, 'code', { language: 'pythonNative', pythonCode: 'return _items' }),
    draft,
  );
const callingOut = (draft: Draft) =>
  [1, 2].reduce(
    (next, n) => next.put(`Validate Attempt ${n}`, 'executeWorkflow', { workflowId: 'V1' }),
    draft,
  );

/** What n8n would have saved of the changed workflow. */
async function savedAs(change: (draft: Draft) => Draft, draft: () => Draft, replies = [LESSON_PROSE]) {
  return JSON.stringify({
    ...JSON.parse(await traceOf(draft(), replies)),
    workflowData: change(draft()).json,
  });
}

describe.each([
  ['Python', inPython],
  ['a sub-workflow that is not handed in', callingOut],
])('a validator in %s', (_, change) => {
  const lost = () => lab().set('Human Review Row', 'reason_attempt_1', '={{ $json.reasons }}');

  test('needs a person, until a trace shows that it works', async () => {
    const trace = await savedAs(change, lab);
    expect(await outcomeOf(change(lab()))).toBe('review cannot-run');
    expect(await outcomeOf({ 'run.json': trace })).toMatch(/^pass/);
    expect(await outcomeOf({ 'a.json': change(lab()), 'run.json': trace })).toMatch(/^pass/);
  });

  test('fails by a trace that shows that it does not', async () => {
    expect(await outcomeOf({ 'run.json': await savedAs(change, lost) })).toMatch(/^fail wrong-review-row/);
  });

  test('is not settled by a trace of another case', async () => {
    expect(await outcomeOf({ 'run.json': await savedAs(change, lab, ['{}']) })).toMatch(/^review/);
  });

  test('does not hide that there is one model', async () => {
    const draft = change(lab()).wire('Attempt 1 Valid?', 1, 'Human Review Row');
    expect(await outcomeOf(draft)).toMatch(/^fail attempt-count/);
  });
});

test('a sub-workflow that is handed in is run, and not graded by itself', async () => {
  const validator = lab()
    .put('Manual Trigger', 'executeWorkflowTrigger')
    .wire('Manual Trigger', 0, 'Validate Attempt 1');
  const { nodes, connections } = validator.json;
  const kept = ['Manual Trigger', 'Validate Attempt 1'];
  const json = {
    id: 'V1',
    nodes: nodes.filter(({ name }) => kept.includes(name)),
    connections: { [kept[0]]: connections[kept[0]] },
  };
  expect(await outcomeOf({ 'a.json': callingOut(lab()), 'b.json': JSON.stringify(json) }, true)).toBe('pass');
});

test('a run that a person moved on does not pass', async () => {
  const asking = (draft: Draft) => draft.put('Ask', 'wait', { resume: 'form' });
  const trace = await savedAs(asking, () => lab().insertAfter('Synthetic Input', 'Ask', 'noOp'));
  expect((await gradeFiles({ 'run.json': trace })).submission.verdict).toBe('fail');
});
