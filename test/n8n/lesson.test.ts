import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

const CANDIDATES = 'AI candidate queue';
const REVIEWS = 'AI review queue';
const PROSE = 'The paper seems relevant, so I would include it.';
const PARSE_REASON = expect.stringContaining('is not valid JSON');

describe.each([
  { file: 'lab', profile: 'lab_paper', item_id: 'PAPER-SYN-031', category: 'relevant', foreign: 'delivery' },
  {
    file: 'company',
    profile: 'company_email',
    item_id: 'MAIL-SYN-044',
    category: 'delivery',
    foreign: 'relevant',
  },
])('the $file export', ({ file, profile, item_id, category, foreign }) => {
  const workflow = JSON.parse(readFileSync(`workflows/${file}.json`, 'utf8'));
  const record = {
    item_id,
    summary: 'The synthetic source makes a request.',
    category,
    review_required: false,
  };
  const reply = (changes = {}) => JSON.stringify({ ...record, ...changes });
  const source = { item_id, profile, source_text: expect.stringMatching(/^Synthetic/) };

  const candidate = (attempt_count) => ({
    [CANDIDATES]: [
      {
        ...source,
        ...record,
        queue_id: `${item_id}-candidate`,
        status: 'pending_human_approval',
        attempt_count,
        validation_reason: 'OK',
      },
    ],
    [REVIEWS]: [],
  });
  const review = (raw, reason) => ({
    [CANDIDATES]: [],
    [REVIEWS]: [
      {
        ...source,
        queue_id: `${item_id}-human-review`,
        status: 'human_review',
        attempt_count: 2,
        raw_attempt_1: raw,
        raw_attempt_2: raw,
        reason_attempt_1: reason,
        reason_attempt_2: reason,
      },
    ],
  });

  /** The offline run must agree with n8n too, down to the prompts. */
  async function outcome(replies, pinData = {}) {
    const { status, modelCalls, rows, prompts } = await n8n.run({ ...workflow, pinData }, { replies });
    const offline = await run({ ...workflow, pinData }, { replies });
    expect(offline).toMatchObject({ status, modelCalls, rows });
    expect(offline.calls.map(({ prompt }) => prompt)).toEqual(prompts);
    return { status, modelCalls, rows };
  }

  test('a valid reply becomes a candidate', async () => {
    expect(await outcome([reply()])).toEqual({ status: 'success', modelCalls: 1, rows: candidate(1) });
  });

  test('a repaired reply becomes a candidate', async () => {
    expect(await outcome([PROSE, reply()])).toEqual({ status: 'success', modelCalls: 2, rows: candidate(2) });
  });

  test.each([
    ['prose', PROSE, PARSE_REASON],
    ['a fence', `\`\`\`json\n${reply()}\n\`\`\``, PARSE_REASON],
    ['text after the JSON', `${reply()} Done.`, expect.stringContaining('after JSON')],
    ['a list', `[${reply()}]`, 'response must be one JSON object'],
    ['null', 'null', 'response must be one JSON object'],
    ['a missing field', reply({ summary: undefined }), 'fields must match the contract exactly'],
    ['an extra field', reply({ send: true }), 'fields must match the contract exactly'],
    ['another id', reply({ item_id: 'OTHER-1' }), 'item_id must match the source'],
    ['a short summary', reply({ summary: 'x'.repeat(19) }), 'summary must be a 20-240 character string'],
    ['a long summary', reply({ summary: 'x'.repeat(241) }), 'summary must be a 20-240 character string'],
    [
      "the other profile's category",
      reply({ category: foreign }),
      'category is not allowed for this profile',
    ],
    ['a boolean as text', reply({ review_required: 'false' }), 'review_required must be boolean'],
    [
      'needs_review without review',
      reply({ category: 'needs_review' }),
      'needs_review category requires human review',
    ],
  ])('%s twice goes to review', async (_, raw, reason) => {
    expect(await outcome([raw])).toEqual({ status: 'success', modelCalls: 2, rows: review(raw, reason) });
  });

  test('a failed call stops the run', async () => {
    expect(await outcome([{ status: 401 }])).toEqual({
      status: 'error',
      modelCalls: 1,
      rows: { [CANDIDATES]: [], [REVIEWS]: [] },
    });
  });

  test("the lesson's pinned test of a normal output", async () => {
    const pins = { 'Model Attempt 1': [{ json: { text: reply() } }] };
    expect(await outcome([], pins)).toEqual({ status: 'success', modelCalls: 0, rows: candidate(1) });
  });

  test("the lesson's pinned test of an unparseable output", async () => {
    const pins = {
      'Model Attempt 1': [{ json: { text: PROSE } }],
      'Model Attempt 2': [{ json: { text: PROSE } }],
    };
    expect(await outcome([], pins)).toEqual({
      status: 'success',
      modelCalls: 0,
      rows: review(PROSE, PARSE_REASON),
    });
  });
});
