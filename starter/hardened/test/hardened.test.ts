import { run } from 'flowlatch';
import { expect, test } from 'vitest';
import workflow from '../templates/hardened.ts';

const item = { item_id: 'MAIL-1', source_text: 'Synthetic email: Parcel TRK-1 has not come.' };
const answer = {
  item_id: 'MAIL-1',
  summary: 'A customer says that a parcel has not come.',
  category: 'delivery',
  confidence: 0.95,
};

test('a sure answer becomes a candidate', async () => {
  const { rows } = await run(workflow, { input: [item], replies: [JSON.stringify(answer)] });
  expect(rows['Triage candidates']).toMatchObject([answer]);
});

test('an unsure answer goes to a person', async () => {
  const replies = [JSON.stringify({ ...answer, confidence: 0.6 })];
  const { rows } = await run(workflow, { input: [item], replies });
  expect(rows['Triage review']).toMatchObject([{ status: 'human_review', reason_code: 'doubtful_answer' }]);
});

test('an expired key leaves a row that says so', async () => {
  const { rows } = await run(workflow, { input: [item], replies: [{ status: 401 }] });
  expect(rows['Triage review']).toMatchObject([{ status: 'needs_attention', reason_code: 'auth_failed' }]);
});
