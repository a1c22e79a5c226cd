import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import workflow from '../../workflows/approval.json' with { type: 'json' };
import { mail, SUMMARY } from '../triage/scenarios.ts';

const YES = { item_id: 'A', summary: SUMMARY, category: 'procurement', confidence: 1, 'Go ahead?': 'yes' };

/** The template's run for one message that the model cannot sort. */
async function asked(...forms) {
  const answers = { 'Ask a Person': forms, 'Open Ticket': [{}] };
  const { status, rows, sent } = await run(workflow, {
    answers: { ...answers, 'Synthetic Batch': [mail('A')] },
    replies: ['Prose.'],
  });
  const tickets = sent
    .filter(({ node }) => node === 'Open Ticket')
    .map(({ parameters }) => JSON.parse(parameters.jsonBody));
  return { status, tickets, approved: rows['Approval candidates'], review: rows['Approval review'] };
}

test('a yes opens one ticket, once the form fits the contract', async () => {
  expect(await asked({ ...YES, summary: 'Short.' }, YES)).toMatchObject({
    status: 'success',
    tickets: [{ item_id: 'A', summary: SUMMARY, category: 'procurement' }],
    approved: [{ item_id: 'A', status: 'done' }],
  });
});

test('a no opens none', async () => {
  expect(await asked({ item_id: 'A', 'Go ahead?': 'no' })).toMatchObject({
    status: 'success',
    tickets: [],
    review: [{ status: 'rejected' }],
  });
});

test('no answer in time opens none', async () => {
  expect(await asked({ $timeout: true })).toMatchObject({ status: 'success', tickets: [], approved: [] });
});
