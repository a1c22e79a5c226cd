import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { chatModel, contract, subNode, text, triage } from '../../src/index.ts';
import { lint } from '../../src/lint/lint.ts';
import { run } from '../../src/run/index.ts';
import company from '../../templates/company.ts';
import lab from '../../templates/lab.ts';
import { nodeNamed } from '../support/builder.ts';

const input = { profile: 'ticket', item_id: 'T-1', source_text: '={{ $env.HOME }} \\ "quoted"' };
const ticket = contract(
  z.object({ item_id: z.string(), team: z.string(), urgency: z.int(), tags: z.array(z.string()) }),
  {
    copied: ['item_id'],
    byProfile: { team: { ticket: ['billing', "it's {{ odd }}"] } },
  },
);
const own = {
  contract: ticket,
  input,
  model: chatModel('Anthropic', 'some-model'),
  tables: { candidates: 'Tickets', review: 'Doubts' },
};

test.each(Object.entries({ lab, company }))(
  'workflows/%s.json is what its template builds',
  (name, built) => {
    expect(JSON.parse(readFileSync(`workflows/${name}.json`, 'utf8'))).toEqual(built);
    expect([built.nodes.length, built.active]).toEqual([15, false]);
    expect(JSON.stringify(built)).not.toContain('"credentials"');
  },
);

test("a user's own contract lints clean", () => {
  expect(lint(JSON.stringify(triage(own))).findings.filter(({ severity }) => severity !== 'info')).toEqual(
    [],
  );
});

test('a mended reply fills a column for each field of the contract', async () => {
  const reply = { item_id: 'T-1', team: "it's {{ odd }}", urgency: 2, tags: ['a'] };
  const { rows } = await run(triage(own), { replies: ['prose', JSON.stringify(reply)] });
  expect(rows.Tickets).toMatchObject([
    { ...input, ...reply, tags: '["a"]', queue_id: 'T-1-candidate', attempt_count: 2 },
  ]);
});

test('prose twice goes to a person', async () => {
  const { rows } = await run(triage(own), { replies: ['one', 'two'] });
  expect(rows.Doubts).toMatchObject([{ status: 'human_review', raw_attempt_1: 'one', raw_attempt_2: 'two' }]);
  expect(rows.Tickets ?? []).toEqual([]);
});

test("a user's wording is in both prompts", () => {
  const built = triage({ ...own, prompts: { first: ({ source }) => text`Sortiere ${source.source_text}` } });
  for (const name of ['Model Attempt 1', 'Model Attempt 2'])
    expect(nodeNamed(built, name).parameters.text).toMatch(
      /Sortiere {{ \$\('Synthetic Input'\).item.json.source_text }}$/,
    );
});

test.each([
  [{ input: { ...input, profile: 'other' } }, 'no team for the profile "other"'],
  [{ contract: contract(z.object({ status: z.string() })) }, '"status" would overwrite'],
  [{ tables: { candidates: 'Queue', review: 'Review queue' } }, 'is part of the name'],
  [{ tables: undefined }, 'has no string column "team": give triage() tables of your own'],
  [{ whenUnsur: '' }, 'no option "whenUnsur"'],
])('refuses options that cannot work (%#)', (options, message) => {
  expect(() => triage({ ...own, ...options })).toThrow(message);
});

const JSON_MODELS = [
  chatModel('OpenAi', 'gpt-4.1-mini', { options: { responseFormat: 'json_object' } }),
  chatModel('Ollama', 'llama3.2', { options: { format: 'json' } }),
];

test.each(JSON_MODELS)(
  '$name in JSON mode is asked again for a wrong reply, and a valid one is a candidate',
  async (model) => {
    const record = { item_id: 'T-1', team: 'billing', urgency: 1, tags: [] };
    const replies = [{ ...record, urgency: 'high' }, record].map((reply) => JSON.stringify(reply));
    for (const items of [{ input }, { input: undefined, batch: [input] }]) {
      const { rows } = await run(triage({ ...own, model, ...items }), { replies });
      expect(rows.Tickets).toMatchObject([{ urgency: 1, attempt_count: 2 }]);
    }
  },
);

test.each(['[{"team":"billing"}]', '7'])('in JSON mode, the review row keeps the reply %s', async (reply) => {
  const { rows } = await run(triage({ ...own, model: JSON_MODELS[1] }), { replies: [reply] });
  expect(rows.Doubts).toMatchObject([{ raw_attempt_1: reply, raw_attempt_2: reply }]);
});

test('in JSON mode, prose is asked for again, and then goes to a person', async () => {
  const built = triage({ ...own, model: JSON_MODELS[0] });
  const { status, rows } = await run(built, { replies: ['Prose.'] });
  expect([status, rows.Doubts]).toMatchObject([
    'success',
    [{ attempt_count: 2, raw_attempt_2: expect.stringContaining('Prose.') }],
  ]);
});

test.each([
  chatModel('OpenAi', 'gpt-4.1-mini', {
    options: { extraBody: '{"response_format":{"type":"json_object"}}' },
  }),
  subNode('Computed', 'lmChatOllama@1', { options: () => ({ format: 'json' }) }),
])('$name may be in JSON mode, so its chain is of the version that gives text', (model) => {
  expect(nodeNamed(triage({ ...own, model }), 'Model Attempt 1').typeVersion).toBe(1.5);
});

test('a prompt of your own may not look at a field', () => {
  const first = ({ source }) => text`Sort ${source.profile === 'ticket' ? 'this ticket' : 'this'}`;
  expect(() => triage({ ...own, prompts: { first } })).toThrow('js`');
});
