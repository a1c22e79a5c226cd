import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { chatModel, js, manual, postgres, text, triage, workflow } from 'flowlatch';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '../../scripts/n8n/postgres.ts';
import { rest } from '../../scripts/n8n/server.ts';
import { inbox } from '../../templates/inbox.ts';
import { nodeNamed } from '../support/builder.ts';
import { CANDIDATES, hardenedScenarios, mail, model, REVIEW, SUMMARY } from '../triage/scenarios.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

/** A credential for one test. */
async function credential(name: string, type: string, data: object) {
  const { id } = await rest(n8n.access, 'POST', '/credentials', { name, type, data });
  onTestFinished(() => n8n.api('DELETE', `/credentials/${id}`));
  return name;
}

/** A server on loopback that keeps each body, and answers as `answer` says. */
async function mock(answer) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push(await json(request));
    const [status, body] = answer(received.at(-1));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, received };
}

/** Sends a form's answers, and waits for the execution to pause again or end. */
async function submit(paused, link: string, answers: string[]) {
  const body = new FormData();
  answers.forEach((answer, at) => body.set(`field-${at}`, answer));
  expect((await fetch(link, { method: 'POST', body })).status).toBe(200);
  const outcome = () => n8n.outcomeOf(paused.execution.id);
  await expect
    .poll(async () => (await outcome()).route.length, { timeout: 20_000 })
    .toBeGreaterThan(paused.route.length);
  return outcome();
}

const outputsOf = ({ route }, name) =>
  route.filter(({ node }) => node === name).map(({ outputs }) => outputs[0][0]);

describe('queues in Postgres', async () => {
  const database = await startPostgres();
  afterAll(() => database.stop());
  const TABLES = { [CANDIDATES]: 'sorted', [REVIEW]: 'to_review' };
  const read = (table) =>
    JSON.parse(database.sql(`SELECT coalesce(json_agg(t ORDER BY added), '[]') FROM ${table} t`));
  const rows = () => Object.fromEntries(Object.entries(TABLES).map(([name, table]) => [name, read(table)]));

  /** The tables come from the SQL in the workflow's own note. */
  async function start(options = {}) {
    const queues = postgres({ credential: await credential('Queues', 'postgres', database.login) });
    const tables = { candidates: 'public.sorted', review: 'to_review' };
    const build = (batch) => triage({ ...inbox, ...options, queues, tables, batch });
    const { content } = nodeNamed(build([mail('A')]), 'Set Up the Queues').parameters;
    database.sql(`DROP TABLE IF EXISTS sorted, to_review; ${/```sql(.*)```/s.exec(content)[1]}
      ALTER TABLE sorted ADD added serial; ALTER TABLE to_review ADD added serial;`);
    return {
      build,
      run: async (batch, replies) => ({
        ...(await n8n.execute(await n8n.load(build(batch)), { replies })),
        rows: rows(),
      }),
      edit: (table, id, cells) =>
        Object.entries(cells).map(([column, value]) =>
          database.sql(`UPDATE ${TABLES[table]} SET ${column} = '${String(value)}' WHERE item_id = '${id}'`),
        ),
    };
  }

  hardenedScenarios(start);

  test('text stays text, in an id, a field and a reply', async () => {
    const { run } = await start({ fields: ['title'], rowFields: ['from'] });
    const texts = [
      "O'Neil, $2 and ${x}",
      "'); DROP TABLE sorted; --",
      'C:\\new\\',
      '{{ 6 * 7 }}',
      '["a", "b"]',
      'null',
    ];
    const batch = texts.map((one) => ({ ...mail(one, one), title: one, from: 'a@example.com' }));
    const long = Array.from({ length: 900 }, () => crypto.randomUUID().slice(0, 8)).join('');
    const script = Object.fromEntries(texts.map((one) => [one, { summary: `${SUMMARY} ${one}` }]));
    const { status, rows, prompts } = await run(
      [...batch, mail('nul', 'a\0b'), mail(long, 'Long.')],
      model(script),
    );
    expect(status).toBe('success');
    expect(rows[CANDIDATES]).toMatchObject([
      ...batch.map((item) => ({ ...item, ...script[item.item_id] })),
      { source_text: 'a\uFFFDb', title: '' },
      { source_text: 'Long.' },
    ]);
    expect(prompts[0]).toContain(`INPUT_TITLE: ${JSON.stringify(texts[0])}`);
    expect(prompts[0]).not.toContain('a@example.com');
  });

  test('a person is asked about a confident answer too, and the digest counts what is left', async () => {
    const { run, build } = await start({
      fields: ['title'],
      approval: { hours: 1, askAboutAll: true, act: (approved) => approved.node('Act', 'noOp@1') },
      digest: { send: (digest) => digest.node('Send', 'noOp@1') },
    });
    const batch = [{ ...mail('A'), title: 'Late' }, mail('B'), mail('C'), mail('down')];
    const first = await run(batch, model({ C: { category: 'unknown' }, down: { status: 500 } }));
    const link = first.rows[REVIEW][0].form_url;
    expect(await (await fetch(link)).text()).toContain('title: Late');
    const second = await submit(first, link, ['A', SUMMARY, 'delivery', '1', 'yes']);
    const third = await submit(second, link, ['B', '', '', '', 'no']);
    expect(outputsOf(third, 'Act')).toMatchObject([{ item_id: 'A', title: 'Late' }]);
    expect(rows()).toMatchObject({
      [CANDIDATES]: [{ item_id: 'A', title: 'Late', status: 'done' }],
      [REVIEW]: [
        { status: 'rejected' },
        { status: 'human_review', form_url: link },
        { status: 'needs_attention' },
      ],
    });

    const { executionId } = await rest(n8n.access, 'POST', `/workflows/${await n8n.load(build(batch))}/run`, {
      triggerToStartFrom: { name: 'Digest Schedule' },
    });
    expect(outputsOf(await n8n.outcomeOf(executionId), 'Send')[0].text).toBe(
      'Stored: 0\nIn review: 1\n- the model answered unknown: 1\nNeed attention: 1\n- outage: 1',
    );
  });
});

describe('failed calls', () => {
  const anthropic = (type, message) => ({ type: 'error', error: { type, message } });
  const gemini = (code, status, message) => ({ error: { code, status, message } });
  const PROVIDERS = {
    Anthropic: (url) => ['claude-sonnet-4-5', 'anthropicApi', { apiKey: 'unused', url }],
    GoogleGemini: (host) => ['models/gemini-2.5-flash', 'googlePalmApi', { apiKey: 'unused', host }],
  };
  const FINE = {
    Anthropic: {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'text', text: '{}' }],
      usage: { input_tokens: 1, output_tokens: 1 },
    },
    GoogleGemini: { candidates: [{ content: { role: 'model', parts: [{ text: '{}' }] } }] },
  };

  test.each([
    ['Anthropic', 400, anthropic('invalid_request_error', 'Your credit balance is too low.'), 'rate_limited'],
    ['Anthropic', 400, anthropic('invalid_request_error', 'prompt is too long'), 'call_failed'],
    ['Anthropic', 401, anthropic('authentication_error', 'invalid x-api-key'), 'auth_failed'],
    ['Anthropic', 402, anthropic('billing_error', 'Check your payment details.'), 'rate_limited'],
    ['Anthropic', 529, anthropic('overloaded_error', 'Overloaded'), 'outage'],
    ['GoogleGemini', 400, gemini(400, 'INVALID_ARGUMENT', 'API key not valid.'), 'auth_failed'],
    ['GoogleGemini', 400, gemini(400, 'INVALID_ARGUMENT', 'The input has too many tokens.'), 'call_failed'],
    ['GoogleGemini', 403, gemini(403, 'PERMISSION_DENIED', 'No access.'), 'auth_failed'],
    ['GoogleGemini', 429, gemini(429, 'RESOURCE_EXHAUSTED', 'Resource has been exhausted.'), 'rate_limited'],
    ['GoogleGemini', 503, gemini(503, 'UNAVAILABLE', 'The model is overloaded.'), 'outage'],
  ])('%s, %i, %j is %s', async (provider, status, body, reason_code) => {
    const isItemsFault = reason_code === 'call_failed';
    const { url } = await mock((sent) =>
      isItemsFault && !JSON.stringify(sent).includes('SOURCE_TEXT') ? [200, FINE[provider]] : [status, body],
    );
    const [name, type, data] = PROVIDERS[provider](url);
    const built = triage({
      ...inbox,
      model: chatModel(provider, name, { credential: await credential('Mock provider', type, data) }),
      batch: [mail('A')],
      queues: {
        find: (chain, { name }) => chain.set(name, {}),
        write: (chain, { name, row }) => chain.set(name, row),
        remove: (chain, { name }) => chain.set(name, {}),
      },
    });
    const outcome = await n8n.execute(await n8n.load(built));
    expect(outputsOf(outcome, 'Write Review')).toMatchObject([
      { item_id: 'A', status: 'needs_attention', reason_code },
    ]);
  });
});

describe('askFirst', () => {
  /** Telegram's credential has the address of its server, so a mock can stand in for it. */
  async function start(items, hours) {
    const { url, received } = await mock(() => [200, { ok: true, result: {} }]);
    const telegramApi = await credential('Mock bot', 'telegramApi', { accessToken: 'unused', baseUrl: url });
    const route = manual()
      .code('Items', `return ${JSON.stringify(items)}.map((json) => ({ json }));`)
      .askFirst(
        'Refund?',
        'telegram@1.2',
        { chatId: '1', message: (item) => text`Refund order ${item.order}?` },
        {
          hours,
          credentials: { telegramApi },
          yes: (yes) => yes.node('Act', 'noOp@1'),
          no: (no) => no.node('Leave', 'noOp@1'),
        },
      )
      .set('Finished', { count: js`$input.all().length` }, { executeOnce: true });
    const paused = await n8n.execute(await n8n.load(workflow('Refunds', route)));
    return { paused, received, link: received[0].reply_markup.inline_keyboard[0][0].url };
  }

  test('each item has its own question, and an answer counts only for the item that it was shown', async () => {
    const items = [
      { order: 'A', sum: 1 },
      { order: 'B', sum: 2 },
      { order: 'C', sum: 3 },
    ];
    const { paused, link, received } = await start(items, 1);
    const shown = async (order: string) => {
      const page = await (await fetch(link)).text();
      expect(page).toContain(`Refund order ${order}?`);
      return /type=.hidden.[^>]*value=.(\w+)/.exec(page)[1];
    };
    const first = await shown('A');
    let outcome = await submit(paused, link, ['yes', first]);
    outcome = await submit(outcome, link, ['yes', first]);
    outcome = await submit(outcome, link, ['no', await shown('B')]);
    outcome = await submit(outcome, link, ['yes', await shown('C')]);
    expect(outcome.status).toBe('success');
    expect(outputsOf(outcome, 'Act')).toEqual([items[0], items[2]]);
    expect(outputsOf(outcome, 'Leave')).toEqual([items[1]]);
    expect(outputsOf(outcome, 'Finished')).toEqual([{ count: '3' }]);
    expect(received.map(({ text }) => /order (\w)/.exec(text)[1])).toEqual(['A', 'B', 'B', 'C']);
  });

  test('an item that looks like a yes is none when the time is up', async () => {
    const item = { order: 'A', data: { 'Go ahead?': 'yes', question: '0' } };
    const { paused } = await start([item], 0.001);
    const outcome = await n8n.outcomeOf(paused.execution.id, { seconds: 120, through: ['waiting'] });
    expect([outputsOf(outcome, 'Act'), outputsOf(outcome, 'Leave')]).toEqual([[], [item]]);
  }, 150_000);
});
