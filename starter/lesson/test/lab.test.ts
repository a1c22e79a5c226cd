import { run } from 'flowlatch';
import { expect, test } from 'vitest';
import workflow from '../templates/lab.ts';

const answer = {
  item_id: 'PAPER-SYN-031',
  summary: 'Two wash schedules are compared, with no result given.',
  category: 'needs_review',
  review_required: true,
};

test('a valid reply becomes a candidate', async () => {
  const { rows } = await run(workflow, { replies: [JSON.stringify(answer)] });
  expect(rows['AI candidate queue']).toMatchObject([answer]);
});

test('prose is asked for once more, and then goes to a person', async () => {
  const { modelCalls, rows } = await run(workflow, { replies: ['Looks relevant to me.'] });
  expect(modelCalls).toBe(2);
  expect(rows['AI review queue']).toMatchObject([{ status: 'human_review' }]);
});
