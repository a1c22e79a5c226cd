// What the hardened template must do. These run offline, and in test/n8n against real n8n.
import { describe, expect, test } from 'vitest';

export const CANDIDATES = 'Triage candidates';
export const REVIEW = 'Triage review';

export const SUMMARY = 'A fictional parcel is two days late.';
export const mail = (item_id, source_text = `Synthetic email ${item_id}.`) => ({ item_id, source_text });

const idIn = (prompt: string) => /^INPUT_ITEM_ID: (.*)$/m.exec(prompt)![1];

/** A model that is sure of `delivery`, but for the ids given: these get changed fields, or a list of replies. */
export function model(byId = {}) {
  const asked = new Map();
  return (prompt: string) => {
    const item_id = idIn(prompt);
    const attempt = asked.get(item_id) ?? 0;
    asked.set(item_id, attempt + 1);
    const script = [Object.hasOwn(byId, item_id) ? byId[item_id] : {}].flat();
    const reply = script[attempt] ?? script.at(-1);
    if (typeof reply === 'string' || reply.status) return reply;
    return JSON.stringify({ item_id, summary: SUMMARY, category: 'delivery', confidence: 0.95, ...reply });
  };
}

const ids = (rows) => rows.map(({ item_id }) => item_id);
const queued = ({ rows }) => ({ candidates: ids(rows[CANDIDATES]), review: ids(rows[REVIEW]) });

/** `start` gives the template on empty tables: `run(batch, model)`, and `edit(table, id, cells)` as a person would. */
export function hardenedScenarios(start, { longestText = 200_000 } = {}) {
  describe('duplicates', () => {
    test('a rerun leaves one row for each id, whichever fallback gave it', async () => {
      const { run } = await start();
      const batch = [
        { ...mail(' 7 '), message_id: 'unused' },
        { item_id: '', message_id: 7, source_text: 'Known by its message.' },
        { from: 'a@example.com', source_text: 'No id.' },
        { from: 'b@example.com', source_text: 'No id.' },
      ];
      const first = await run(batch, model());
      const digest = expect.stringMatching(/^content:[0-9a-f]+$/);
      expect(queued(first)).toEqual({ candidates: ['7', 'message_id:7', digest, digest], review: [] });
      const reordered = batch.map((item) => Object.fromEntries(Object.entries(item).reverse())).reverse();
      expect((await run(reordered, model())).rows).toEqual(first.rows);
    });

    test('an id that comes twice in one batch is asked about once', async () => {
      const { run } = await start();
      const { rows, prompts } = await run([mail('A', 'Early.'), mail('B'), mail('A', 'Late.')], model());
      expect(rows[CANDIDATES]).toMatchObject([{ item_id: 'A', source_text: 'Late.' }, { item_id: 'B' }]);
      expect(prompts).toHaveLength(2);
    });

    test('an item that moves between the queues leaves no row behind', async () => {
      const { run } = await start();
      const batch = [mail('A'), mail('B')];
      expect(queued(await run(batch, model({ A: 'Prose.' })))).toEqual({ candidates: ['B'], review: ['A'] });
      expect(queued(await run(batch, model({ B: 'Prose.' })))).toEqual({ candidates: ['A'], review: ['B'] });
      const { rows } = await run(batch, model({ B: { status: 500 } }));
      expect(rows[REVIEW]).toMatchObject([{ item_id: 'B', reason_code: 'outage', raw_attempt_1: '' }]);
    });

    test('what a person decided survives a rerun, in either queue', async () => {
      const { run, edit } = await start();
      const batch = [mail('A'), mail('B'), mail('C')];
      await run(batch, model({ B: 'Prose.' }));
      await edit(CANDIDATES, 'A', { status: 'approved', category: 'procurement' });
      await edit(REVIEW, 'B', { status: 'spam' });
      const { rows, prompts } = await run(batch, model({ A: 'Prose.', C: { confidence: 0.9 } }));
      expect(rows).toMatchObject({
        [CANDIDATES]: [
          { item_id: 'A', status: 'approved', category: 'procurement' },
          { item_id: 'C', confidence: 0.9 },
        ],
        [REVIEW]: [{ item_id: 'B', status: 'spam' }],
      });
      expect(prompts.map(idIn)).toEqual(['C']);
    });
  });

  describe('silent drops', () => {
    test('every item has a row with its reason, whatever goes wrong with its replies', async () => {
      const { run } = await start();
      const cut = '{"item_id": "cut", "summary": "A fictional par';
      const script = {
        cut,
        mended: [cut, {}],
        empty: '',
        refused: { status: 400 },
        late: ['Prose.', { status: 503 }],
        last: {},
      };
      const { status, rows } = await run(
        Object.keys(script).map((id) => mail(id)),
        model(script),
      );
      expect(status).toBe('success');
      expect(rows[CANDIDATES]).toMatchObject([
        { item_id: 'mended', attempt_count: 2, validation_reason: 'OK', status: 'pending_human_approval' },
        { item_id: 'last', attempt_count: 1 },
      ]);
      expect(rows[REVIEW]).toMatchObject([
        {
          item_id: 'cut',
          reason_code: 'invalid_reply',
          reason: expect.stringContaining('JSON'),
          raw_attempt_2: cut,
        },
        { item_id: 'empty', reason_code: 'invalid_reply', status: 'human_review' },
        { item_id: 'refused', reason_code: 'call_failed', attempt_count: 1 },
        { item_id: 'late', reason_code: 'outage', attempt_count: 2, raw_attempt_1: 'Prose.' },
      ]);
    });

    test('odd items have rows too', async () => {
      const { run } = await start();
      const texts = ['={{ $now }} {x} \\n "é" 😀', 'a'.repeat(longestText), '2026-01-01T00:00:00.000Z'];
      const readable = [...['__proto__', '50%', 0].map((id, at) => mail(id, texts[at])), 'Bare text.'];
      const unreadable = [
        {},
        { item_id: 'none', body: 'Misnamed.' },
        mail('blank', ' '),
        mail('list', [1]),
        null,
      ];
      const { rows, prompts } = await run([...unreadable, ...readable], model());
      expect(rows[CANDIDATES].map(({ source_text }) => source_text)).toEqual([...texts, 'Bare text.']);
      expect(rows[REVIEW]).toMatchObject(
        unreadable.map(() => ({
          status: 'needs_attention',
          reason_code: 'unreadable_item',
          attempt_count: 0,
        })),
      );
      expect(rows[REVIEW][1].source_text).toBe('{"body":"Misnamed.","item_id":"none"}');
      expect(prompts).toHaveLength(readable.length);
    });
  });

  test('confident guesses: unknown, a low confidence and a contradicted signal go to a person', async () => {
    const { run } = await start();
    const batch = [
      mail('unknown'),
      mail('unsure'),
      mail('against', 'Where is TRK-12?'),
      mail('sure', 'TRK-13 came.'),
    ];
    const { rows, prompts } = await run(
      batch,
      model({
        unknown: { category: 'unknown' },
        unsure: { confidence: 0.849 },
        against: { category: 'procurement', confidence: 1 },
        sure: { confidence: 0.85 },
      }),
    );
    const doubt = (reason) => ({ status: 'human_review', reason_code: 'doubtful_answer', reason });
    expect(rows[REVIEW]).toMatchObject([
      doubt('the model answered unknown'),
      doubt('the confidence is under 0.85'),
      doubt('it has a tracking number, but was not sorted as delivery'),
    ]);
    expect(JSON.parse(rows[REVIEW][2].proposal)).toMatchObject({ category: 'procurement' });
    expect(ids(rows[CANDIDATES])).toEqual(['sure']);
    expect(prompts.map((prompt) => prompt.includes('"has_tracking_number":true'))).toEqual([
      false,
      false,
      true,
      true,
    ]);
  });

  test('silent failures: an expired key and an outage need attention, and the other items go on', async () => {
    const { run } = await start();
    const causes = {
      401: 'auth_failed',
      403: 'auth_failed',
      429: 'rate_limited',
      500: 'outage',
      502: 'outage',
      529: 'outage',
    };
    const failing = Object.fromEntries(Object.keys(causes).map((code) => [code, { status: Number(code) }]));
    const { status, rows } = await run(
      [...Object.keys(causes), 'fine'].map((id) => mail(id)),
      model(failing),
    );
    expect(status).toBe('success');
    expect(rows[REVIEW]).toMatchObject(
      Object.entries(causes).map(([item_id, reason_code]) => ({
        item_id,
        status: 'needs_attention',
        reason_code,
        reason: expect.stringMatching(/\w+ \w+/),
      })),
    );
    expect(ids(rows[CANDIDATES])).toEqual(['fine']);
  });
}
