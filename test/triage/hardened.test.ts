import { contract, lint, manual, run, triage } from 'flowlatch';
import { expect, test } from 'vitest';
import { z } from 'zod';
import hardened from '../../templates/hardened.ts';
import { inbox } from '../../templates/inbox.ts';
import { nodeNamed, routesOf } from '../support/builder.ts';
import { CANDIDATES, hardenedScenarios, mail, model, REVIEW } from './scenarios.ts';

hardenedScenarios(() => {
  let rows = {};
  return {
    async run(batch, answer) {
      const result = await run(hardened, {
        input: [{ synthetic_batch: batch }],
        replies: ({ prompt }) => answer(prompt),
        tables: Object.fromEntries(Object.entries(rows).map(([name, rows]) => [name, { rows }])),
        limits: { seconds: 60 },
      });
      rows = structuredClone(result.rows);
      return { ...result, prompts: result.calls.map(({ prompt }) => prompt) };
    },
    edit: (table, id, cells) =>
      Object.assign(
        rows[table].find(({ item_id }) => item_id === id),
        cells,
      ),
  };
});

test('the template has no finding under strict', () => {
  expect(lint(JSON.stringify(hardened)).findings).toEqual([]);
});

test('no connection is written twice', () => {
  const routes = routesOf(hardened);
  expect(routes).toEqual([...new Set(routes)]);
});

test('on the canvas, only the connections that close the loop point back', () => {
  const xOf = (name) => nodeNamed(hardened, name).position[0];
  const backward = Object.entries(hardened.connections).flatMap(([from, { main = [] }]) =>
    main.flat().filter(({ node }) => xOf(node) <= xOf(from)),
  );
  expect(new Set(backward.map(({ node }) => node))).toEqual(new Set(['One at a Time']));
});

test('plain items can be given in place of the synthetic batch', async () => {
  const answer = model();
  const { rows } = await run(hardened, { input: [mail('A')], replies: ({ prompt }) => answer(prompt) });
  expect(rows[CANDIDATES]).toMatchObject([{ item_id: 'A' }]);
});

const own = {
  contract: contract(
    z.object({ kind: z.enum(['bug', 'idea']), tags: z.array(z.string()), size: z.int().optional() }),
    { byProfile: { kind: { ticket: ['bug', 'idea'] } } },
  ),
  signals: { internal: { field: 'from', matches: /@example\.com$/ } },
  checks: [{ when: { internal: true }, require: { kind: 'idea' }, reason: 'staff send ideas' }],
  idFrom: ['ticket'],
  batch: manual(),
};

test('it takes a contract, signals and a source of your own', async () => {
  const ticket = (ticket, from, profile = 'ticket') => ({ ticket, from, profile, source_text: 'It broke.' });
  const { rows } = await run(triage(own), {
    input: [ticket(1, 'a@example.org'), ticket(2, 'b@example.com'), ticket(3, '', 'paper')],
    replies: ['{"kind": "bug", "tags": ["x"]}'],
  });
  expect(rows).toMatchObject({
    [CANDIDATES]: [{ item_id: '1', kind: 'bug', tags: '["x"]', size: null }],
    [REVIEW]: [
      { item_id: '2', reason: 'staff send ideas' },
      { item_id: '3', reason: 'the contract lists no kind for this profile' },
    ],
  });
});

test.each([
  [{ batch: [] }, 'one or more items'],
  [{ batch: [{ item_id: 'A', text: 'Misnamed' }] }, 'has a `source_text`'],
  [{ input: mail('A') }, 'either an `input` or a `batch`'],
  [{ batch: undefined, input: mail('A') }, '`idFrom` only with a `batch`'],
  [{ idFrom: [] }, '`idFrom` must name a field'],
  [{ signals: { late: 'late' }, checks: [] }, 'the signal "late" must be a pattern'],
  [{ signals: { category: /x/ } }, 'has the name of a field'],
  [{ signals: {} }, 'a rule about "has_tracking_number"'],
  [{ checks: [{ require: { category: 'spam' }, reason: 'x' }] }, 'names the value "spam"'],
  [{ approval: { hours: 0, act: (chain) => chain } }, 'a number above 0'],
  [{ approval: { hours: 1, act() {} } }, 'must return the chain'],
])('%j is refused', (options, message) => {
  expect(() => triage({ ...inbox, ...options })).toThrow(message);
});
