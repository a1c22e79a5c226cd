import { chatModel, googleSheets, js, lint, postgres, run, triage } from 'flowlatch';
import { describe, expect, test } from 'vitest';
import { inbox } from '../../templates/inbox.ts';
import { nodeNamed } from '../support/builder.ts';
import { CANDIDATES, hardenedScenarios, mail, model, REVIEW, SUMMARY } from './scenarios.ts';

/** Answers the Google Sheets node from rows in memory. A cleared row is `{}`. */
function spreadsheet() {
  const sheets = { [CANDIDATES]: [], [REVIEW]: [] };
  function answer({ parameters: { sheetName, operation, columns, options, filtersUI, startIndex } }) {
    const rows = sheets[sheetName.value];
    if (operation === 'clear') {
      rows[startIndex - 2] = {};
      return {};
    }
    if (operation === 'read') {
      const id = filtersUI?.values?.[0].lookupValue;
      const numbered = rows.map((row, at) => ({ row_number: at + 2, ...row }));
      return numbered.filter(({ item_id }) => item_id !== undefined && (id === undefined || item_id === id));
    }
    expect(options.cellFormat).toBe('RAW');
    expect(columns.schema.map(({ id }) => id)).toEqual(Object.keys(columns.value));
    const at = rows.findIndex(({ item_id }) => item_id === columns.value.item_id);
    rows[at < 0 ? rows.length : at] = columns.value;
    return columns.value;
  }
  const rows = () =>
    Object.fromEntries(
      Object.entries(sheets).map(([name, all]) => [name, all.filter(({ item_id }) => item_id)]),
    );
  return { queues: googleSheets({ document: 'abc' }), answer, rows };
}

/** A store of an author's own: a service that takes one request for each operation. */
function service() {
  const tables = { [CANDIDATES]: new Map(), [REVIEW]: new Map() };
  const request =
    (operation) =>
    (chain, { name, table, id = '', row = {} }) =>
      chain.node(name, 'httpRequest@4.2', {
        method: 'POST',
        url: `https://queues.example.com/${operation}`,
        sendQuery: true,
        queryParameters: {
          parameters: [
            { name: 'table', value: table.name },
            { name: 'id', value: id },
          ],
        },
        sendBody: true,
        bodyParameters: { parameters: Object.entries(row).map(([name, value]) => ({ name, value })) },
      });
  function answer({ parameters: { url, queryParameters, bodyParameters } }) {
    const [name, id] = queryParameters.parameters.map(({ value }) => value);
    const table = tables[name];
    if (url.endsWith('list')) return [...table.values()];
    if (url.endsWith('find')) return table.get(id) ?? [];
    if (url.endsWith('remove')) table.delete(id);
    else table.set(id, Object.fromEntries(bodyParameters.parameters.map(({ name, value }) => [name, value])));
    return [];
  }
  const queues = Object.fromEntries(['find', 'write', 'remove', 'list'].map((key) => [key, request(key)]));
  const rows = () =>
    Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, [...table.values()]]));
  return { queues, answer, rows };
}

function started({ queues, answer, rows }, options = {}) {
  const workflow = triage({
    ...inbox,
    ...options,
    queues,
    tables: { candidates: CANDIDATES, review: REVIEW },
  });
  return {
    async run(batch, reply, { pinData = {}, ...more } = {}) {
      const result = await run(
        { ...workflow, pinData },
        {
          input: batch && [{ synthetic_batch: batch }],
          replies: ({ prompt }) => reply(prompt),
          answers: answer,
          limits: { seconds: 60 },
          ...more,
        },
      );
      expect(result.error).toBeUndefined();
      return { ...result, rows: structuredClone(rows()), prompts: result.calls.map(({ prompt }) => prompt) };
    },
    edit: (table, id, cells) =>
      Object.assign(
        rows()[table].find(({ item_id }) => item_id === id),
        cells,
      ),
  };
}

const outputOf = ({ route }, name) => route.find(({ node }) => node === name)?.outputs[0][0];
const sendNothing = { send: (digest) => digest.node('Send', 'noOp@1') };

describe.each([
  ['Google Sheets', spreadsheet],
  ["an author's own", service],
])('%s', (_, store) => {
  hardenedScenarios(() => started(store()), { longestText: 50_000 });

  test.each([
    ['yes', { [CANDIDATES]: [{ status: 'done', title: 'Late', confidence: 1 }], [REVIEW]: [] }],
    ['no', { [CANDIDATES]: [], [REVIEW]: [{ status: 'rejected', title: 'Late', form_url: '' }] }],
  ])('a %s is written down', async (decision, rows) => {
    const approval = { hours: 1, askAboutAll: true, act: (approved) => approved.node('Act', 'noOp@1') };
    const json = {
      item_id: 'A',
      summary: SUMMARY,
      category: 'delivery',
      confidence: '1',
      'Go ahead?': decision,
      submittedAt: 'now',
    };
    const result = await started(store(), { approval, fields: ['title'] }).run(
      [{ ...mail('A'), title: 'Late' }],
      model(),
      {
        pinData: { 'Ask a Person': [{ json }] },
      },
    );
    expect(result.rows).toMatchObject(rows);
    expect(outputOf(result, 'Act')?.title).toBe(decision === 'yes' ? 'Late' : undefined);
  });

  test('the digest counts the rows that wait, and says why', async () => {
    const queues = started(store(), { digest: sendNothing });
    const digest = async () =>
      outputOf(await queues.run(undefined, model(), { start: 'Digest Schedule' }), 'Send');
    expect(await digest()).toMatchObject({ stored: 0, in_review: 0, needs_attention: 0 });
    const unsure = { confidence: 0.1 };
    await queues.run(
      'A B C D E F'.split(' ').map((id) => mail(id)),
      model({ B: 'Prose.', C: unsure, D: unsure, E: { status: 401 }, F: unsure }),
    );
    queues.edit(REVIEW, 'F', { status: 'spam' });
    expect((await digest()).text).toBe(
      'Stored: 1\nIn review: 3\n- the confidence is under 0.85: 2\n- invalid_reply: 1\nNeed attention: 1\n- auth_failed: 1',
    );
  });
});

test('a text that is too long for a cell is cut and says so, and the batch goes on', async () => {
  const { rows } = await started(spreadsheet()).run([mail('A', 'a'.repeat(50_001)), mail('B')], model());
  expect(rows[CANDIDATES].map(({ source_text }) => source_text.length)).toEqual([50_000, 18]);
  expect(rows[CANDIDATES][0].source_text).toMatch(/a \[cut off\]$/);
});

test('Data Tables take other fields and a digest too', async () => {
  const workflow = triage({ ...inbox, fields: ['title'], rowFields: ['from'], digest: sendNothing });
  const reply = model({ B: 'Prose.' });
  const input = ['A', 'B'].map((id) => ({ ...mail(id), title: 'Two\nlines', from: { name: 'Ann' } }));
  const { rows, calls } = await run(workflow, { input, replies: ({ prompt }) => reply(prompt) });
  const row = { title: 'Two\nlines', from: '{"name":"Ann"}' };
  expect(rows).toMatchObject({ [CANDIDATES]: [row], [REVIEW]: [row] });
  expect(calls[0].prompt).toContain('INPUT_TITLE: "Two\\nlines"\nSOURCE_TEXT');
  expect(calls[0].prompt).not.toContain('Ann');
  const tables = Object.fromEntries(Object.entries(rows).map(([name, rows]) => [name, { rows }]));
  expect(outputOf(await run(workflow, { start: 'Digest Schedule', tables }), 'Send')).toMatchObject({
    stored: 1,
    in_review: 1,
  });
});

test.each([
  ['Anthropic', [{ status: 400 }], 'rate_limited'],
  ['GoogleGemini', [{ status: 400 }], 'auth_failed'],
  ['GoogleGemini', [{ status: 400 }, '{}'], 'call_failed'],
  ['Anthropic', [{ status: 529 }], 'outage'],
  ['OpenAi', [{ status: 400 }], 'call_failed'],
])('with %s, %j is %s', async (provider, replies, reason_code) => {
  const { rows } = await run(triage({ ...inbox, model: chatModel(provider, 'any'), batch: [mail('A')] }), {
    replies,
  });
  expect(rows[REVIEW]).toMatchObject([{ item_id: 'A', reason_code, attempt_count: 1 }]);
});

test.each([postgres(), googleSheets({ document: 'abc' })])(
  'under team, lint only says that a write overwrites a row',
  (queues) => {
    const workflow = triage({ ...inbox, queues, model: chatModel('Anthropic', 'any'), digest: sendNothing });
    const { findings } = lint(JSON.stringify(workflow), { preset: 'team' });
    expect(
      findings.filter(({ message, severity }) => severity === 'error' || !message.includes('overwrites')),
    ).toEqual([]);
  },
);

test('no query holds an expression', () => {
  const workflow = triage({
    ...inbox,
    queues: postgres(),
    approval: { hours: 1, act: (yes) => yes.set('Act', { at: js`$now` }) },
  });
  const queries = workflow.nodes.flatMap(({ parameters }) => parameters.query ?? []);
  expect(queries.filter((query) => /^=|\{\{/.test(query))).toEqual([]);
  expect(nodeNamed(workflow, 'Write Review').parameters.query).toContain('INSERT INTO "approval_review"');
});

test.each([
  [{ queues: 'postgres' }, 'has no function `find`'],
  [{ queues: { ...service().queues, list: undefined }, digest: sendNothing }, 'has no function `list`'],
  [{ queues: { ...service().queues, write: (chain) => chain } }, '`queues.write` must add a node'],
  [{ queues: postgres(), tables: { review: 'To review' } }, 'cannot be a name in Postgres'],
  [{ fields: 'title' }, 'is a list of names'],
  [{ fields: ['status'] }, 'has a field "status" of its own'],
  [{ fields: ['summary'] }, 'would overwrite'],
  [{ digest: { ...sendNothing, cron: 'daily' } }, '`cron` is one such as'],
])('%j is refused', (options, message) => {
  expect(() => triage({ ...inbox, ...options })).toThrow(message);
});
