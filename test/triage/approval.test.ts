import { readFileSync } from 'node:fs';
import { contract, lint, run, triage } from 'flowlatch';
import { expect, test } from 'vitest';
import { z } from 'zod';
import approval from '../../templates/approval.ts';
import hardened from '../../templates/hardened.ts';
import { flowlatch } from '../support/cli.ts';
import { mail, model, SUMMARY } from './scenarios.ts';

const [APPROVED, ASKED] = ['Approval candidates', 'Approval review'];
const YES = { item_id: 'A', summary: SUMMARY, category: 'procurement', confidence: '1', 'Go ahead?': 'yes' };

/** The runner neither resumes a form nor acts, so the outputs of those nodes are pinned. */
function runWith(pins, { workflow = approval, ...options } = {}) {
  const answer = model({ A: { category: 'unknown' } });
  const pinData = Object.fromEntries(Object.entries(pins).map(([name, json]) => [name, [{ json }]]));
  const replies = ({ prompt }) => answer(prompt);
  return run({ ...workflow, pinData }, { input: [mail('A'), mail('sure')], replies, ...options });
}

const answered = (answer) => ({ 'Ask a Person': { ...answer, submittedAt: '2026-01-01T00:00:00Z' } });
const outputOf = ({ route }, name) => route.find(({ node }) => node === name)?.outputs[0][0];

test.each(Object.entries({ hardened, approval }))(
  'workflows/%s.json is what its template builds',
  (name, built) => {
    expect(JSON.parse(readFileSync(`workflows/${name}.json`, 'utf8'))).toEqual(built);
  },
);

test("the repo's config finds it clean, and strict finds only its action", () => {
  const { stdout } = flowlatch(['lint', 'workflows/approval.json', '--format', 'json']);
  expect(JSON.parse(stdout).files[0].findings).toEqual([]);
  expect(lint(JSON.stringify(approval)).findings).toMatchObject([
    { rule: 'external-action', node: 'Open Ticket' },
  ]);
});

test('every row is written before the form pauses the run', async () => {
  expect(await runWith({})).toMatchObject({
    status: 'waiting',
    rows: {
      [APPROVED]: [{ item_id: 'sure' }],
      [ASKED]: [{ form_url: expect.stringContaining('form-waiting') }],
    },
  });
});

test('a yes is written down before the action', async () => {
  expect(await runWith(answered(YES))).toMatchObject({
    unsupported: { node: 'Open Ticket' },
    rows: { [APPROVED]: [{}, { item_id: 'A', status: 'approved', category: 'procurement' }], [ASKED]: [] },
  });
});

test.each([
  [{}, 'done'],
  [{ error: { message: 'Refused' } }, 'action_failed'],
])('an action that gives %j is %s', async (output, status) => {
  const { rows } = await runWith({ ...answered(YES), 'Open Ticket': output });
  expect(rows[APPROVED][1].status).toBe(status);
});

test.each([
  ['a no', answered({ item_id: 'A', 'Go ahead?': 'no' }), 'rejected'],
  ['no answer', { 'Ask a Person': { item_id: 'A' } }, 'human_review'],
])('%s ends without an action', async (_, pins, status) => {
  expect(await runWith(pins)).toMatchObject({
    status: 'success',
    rows: { [ASKED]: [{ status, form_url: '' }] },
  });
});

test.each([
  [{ category: 'spam' }, 'category must be one of'],
  [{ item_id: 'B' }, 'about this item'],
  [{ 'Go ahead?': 'maybe' }, 'not a yes or no'],
])('a yes with %j is asked for again', async (change, note) => {
  // A pin gives the same answer each time, so only the limit ends this run.
  const result = await runWith(answered({ ...YES, ...change }), { limits: { steps: 80 } });
  expect(result.rows[ASKED]).toMatchObject([
    { status: 'human_review', form_note: expect.stringContaining(note) },
  ]);
  expect(outputOf(result, 'Approved Item')).toBeUndefined();
});

test('the answer has the types of a contract of your own', async () => {
  const fields = {
    code: z.string(),
    urgent: z.boolean(),
    tags: z.array(z.string()),
    size: z.int().optional(),
    owner: z.string().nullable(),
  };
  const workflow = triage({
    contract: contract(z.object(fields)),
    batch: [mail('A')],
    approval: { hours: 1, act: (approved) => approved.node('Act', 'noOp@1') },
  });
  const answer = {
    item_id: 'A',
    code: '42',
    urgent: 'false',
    tags: '["x"]',
    size: '',
    owner: null,
    'Go ahead?': 'yes',
  };
  const result = await runWith(answered(answer), { workflow, input: undefined, replies: ['Prose.'] });
  expect(outputOf(result, 'Act').record).toEqual({ code: '42', urgent: false, tags: ['x'], owner: null });
  expect(result.rows[APPROVED]).toMatchObject([{ status: 'done', urgent: false, size: null }]);
});
