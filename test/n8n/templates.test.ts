import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { triage } from 'flowlatch';
import { describe, expect, onTestFinished, test } from 'vitest';
import { rest } from '../../scripts/n8n/server.ts';
import { inbox } from '../../templates/inbox.ts';
import { nodeNamed } from '../support/builder.ts';
import { flowlatchAsync, folderWith, ROOT } from '../support/cli.ts';
import { CANDIDATES, hardenedScenarios, mail, model, REVIEW, SUMMARY } from '../triage/scenarios.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

const BATCH = 'Synthetic Batch';
const MODEL = 'OpenAI Chat Model';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

async function edit(table: string, item_id: string, data) {
  const { id } = (await n8n.api('GET', '/data-tables')).data.find(({ name }) => name === table);
  const filter = { filters: [{ columnName: 'item_id', condition: 'eq', value: item_id }] };
  await n8n.api('PATCH', `/data-tables/${id}/rows/update`, { filter, data });
}

/** A committed template on an instance with no tables. Each run pushes it with that run's batch. */
async function pushed(name: string, change?) {
  await n8n.setTables({});
  const path = `workflows/${name}.json`;
  const cwd = folderWith({ [path]: '', 'flowlatch.config.json': read('flowlatch.config.json') });
  const workflow = JSON.parse(read(path));
  nodeNamed(workflow, MODEL).credentials = { openAiApi: { id: null, name: n8n.credential.name } };
  change?.(workflow);
  return async (batch, replies) => {
    if (batch)
      nodeNamed(workflow, BATCH).parameters = nodeNamed(triage({ ...inbox, batch }), BATCH).parameters;
    writeFileSync(join(cwd, path), JSON.stringify(workflow));
    const env = { N8N_URL: n8n.url, N8N_API_KEY: n8n.apiKey };
    const { code, stdout, stderr } = await flowlatchAsync(['push', path], { cwd, env });
    expect(code, stdout + stderr).toBe(0);
    return n8n.execute(/\/workflow\/(\w+)/.exec(stdout)![1]!, { replies, seconds: 120 });
  };
}

/** A server on loopback that keeps each body, and answers as `answer` says. */
async function mock(answer = async (_body, _response) => [200, []]) {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push(await json(request));
    const [status, body] = await answer(received.at(-1), response);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, received };
}

/** The hardened template, with a model that is a mock of the test's own. */
async function withModel(answer) {
  const { url } = await mock(answer);
  const name = 'Mock model';
  const { id } = await rest(n8n.access, 'POST', '/credentials', {
    name,
    type: 'openAiApi',
    data: { apiKey: 'unused', url },
  });
  onTestFinished(() => n8n.api('DELETE', `/credentials/${id}`));
  return pushed('hardened', (workflow) => (nodeNamed(workflow, MODEL).credentials.openAiApi.name = name));
}

describe('hardened', () => {
  hardenedScenarios(async () => ({ run: await pushed('hardened'), edit }));

  test('its own batch gives a row for each item', async () => {
    const { rows } = await (await pushed('hardened'))(undefined, model());
    expect([rows[CANDIDATES].length, rows[REVIEW].length]).toEqual([2, 1]);
  });

  test('a connection that breaks is an outage', async () => {
    const run = await withModel((_, response) => {
      response.destroy();
      return [200, {}];
    });
    const { rows } = await run([mail('A')]);
    expect(rows[REVIEW]).toMatchObject([{ status: 'needs_attention', reason_code: 'outage' }]);
  });

  test('a decision made while the model is being asked stands', async () => {
    let content = 'Prose.';
    const run = await withModel(async () => {
      if (content !== 'Prose.') await edit(REVIEW, 'A', { status: 'spam' });
      return [200, { choices: [{ index: 0, message: { role: 'assistant', content } }] }];
    });
    await run([mail('A')]);
    content = model()('INPUT_ITEM_ID: A');
    const { rows } = await run([mail('A'), mail('B')]);
    expect(rows).toMatchObject({ [CANDIDATES]: [], [REVIEW]: [{ status: 'spam' }, { item_id: 'B' }] });
  });
});

test('an execution that failed replays as a failure, and through the hardened template as a row', async () => {
  const { status, execution } = await n8n.run(JSON.parse(read('workflows/lab.json')), {
    replies: [{ status: 500 }],
  });
  const saved = join(folderWith({ 'failed.json': JSON.stringify(execution) }), 'failed.json');
  const replay = async (name) =>
    JSON.parse(
      (await flowlatchAsync(['run', `workflows/${name}.json`, '--replay', saved, '--format', 'json'])).stdout,
    );
  expect([status, (await replay('lab')).status]).toEqual(['error', 'error']);
  expect((await replay('hardened')).rows[REVIEW]).toMatchObject([
    { item_id: 'PAPER-SYN-031', reason_code: 'outage' },
  ]);
});

describe('approval', () => {
  const [APPROVED, ASKED] = ['Approval candidates', 'Approval review'];
  const UNSURE = { category: 'unknown', confidence: 0.4 };
  const YES = { summary: SUMMARY, category: 'procurement', confidence: '1', decision: 'yes' };
  const FIELDS = ['item_id', 'summary', 'category', 'confidence', 'decision'];

  async function start({ hours = 48, answer } = {}) {
    const { url, received } = await mock(answer);
    const run = await pushed('approval', (workflow) => {
      nodeNamed(workflow, 'Open Ticket').parameters.url = url;
      nodeNamed(workflow, 'Ask a Person').parameters.resumeAmount = hours;
    });
    return { run, received };
  }

  const linkIn = ({ rows }) => rows[ASKED].find(({ form_url }) => form_url).form_url;

  /** Fills in the form that the review queue links to, and waits for the execution to pause again or end. */
  async function submit(paused, answers) {
    const body = new FormData();
    FIELDS.forEach((name, at) => name in answers && body.set(`field-${at}`, answers[name]));
    expect((await fetch(linkIn(paused), { method: 'POST', body })).status).toBe(200);
    const outcome = () => n8n.outcomeOf(paused.execution.id);
    await expect
      .poll(async () => (await outcome()).route.length, { timeout: 20_000 })
      .toBeGreaterThan(paused.route.length);
    return outcome();
  }

  test('a yes acts once with the answer, a no does not, and both survive a rerun', async () => {
    const { run, received } = await start();
    const batch = [mail('A', 'See <a href="x">this</a> {{ 6 * 7 }}'), mail('B'), mail('sure'), mail('down')];
    const script = { A: UNSURE, B: 'Prose.', down: { status: 500 } };
    const first = await run(batch, model(script));
    expect(first.status).toBe('waiting');
    expect(first.rows).toMatchObject({
      [APPROVED]: [{ item_id: 'sure', status: 'pending_human_approval' }],
      [ASKED]: [{ form_url: expect.stringContaining('/form-waiting/') }, { form_url: '' }, { form_url: '' }],
    });
    const page = await (await fetch(linkIn(first))).text();
    for (const shown of ['Review A', 'the model answered unknown', SUMMARY, '{{ 6 * 7 }}', 'value="A"'])
      expect(page).toContain(shown);
    expect(page).not.toContain('<a href="x"');
    expect(received).toEqual([]);

    const second = await submit(first, { item_id: 'A', ...YES });
    expect(received).toEqual([{ item_id: 'A', summary: SUMMARY, category: 'procurement', confidence: 1 }]);
    expect(await (await fetch(linkIn(second))).text()).toContain('Review B');

    const last = await submit(second, { item_id: 'B', decision: 'no' });
    expect(last.status).toBe('success');
    expect(last.rows).toMatchObject({
      [APPROVED]: [{ item_id: 'sure' }, { item_id: 'A', status: 'done', category: 'procurement' }],
      [ASKED]: [{ item_id: 'B', status: 'rejected', form_url: '' }, { status: 'needs_attention' }],
    });
    expect(await run(batch, model(script))).toMatchObject({ status: 'success', rows: last.rows });
    expect(received).toHaveLength(1);
  });

  test('an answer that breaks the contract, or is about another item, is asked for again', async () => {
    const { run, received } = await start();
    const asked = await run([mail('A')], model({ A: UNSURE }));
    const broken = await submit(asked, { item_id: 'A', ...YES, confidence: '' });
    const short = await submit(broken, { item_id: 'A', ...YES, summary: 'Short.' });
    expect(await (await fetch(linkIn(short))).text()).toContain('summary must be a 20-240 character string');
    const stray = await submit(short, { item_id: 'B', ...YES });
    for (const { status, rows } of [broken, short, stray]) {
      expect(status).toBe('waiting');
      expect(rows).toMatchObject({ [APPROVED]: [], [ASKED]: [{ status: 'human_review' }] });
    }
    expect(received).toEqual([]);
    expect((await submit(stray, { item_id: 'A', ...YES })).rows[APPROVED]).toMatchObject([
      { status: 'done' },
    ]);
    expect(received).toHaveLength(1);
  });

  test('a decision in the table beats the form, and a failed action stops no other item', async () => {
    const { run, received } = await start({
      answer: ({ item_id }) => [item_id === 'B' ? 500 : 200, [{}, {}]],
    });
    let outcome = await run(
      ['A', 'B', 'C'].map((id) => mail(id)),
      model({ A: UNSURE, B: UNSURE, C: UNSURE }),
    );
    await edit(ASKED, 'A', { status: 'spam' });
    for (const item_id of ['A', 'B', 'C']) outcome = await submit(outcome, { item_id, ...YES });
    expect(outcome.rows).toMatchObject({
      [APPROVED]: [
        { status: 'action_failed', validation_reason: expect.stringContaining('500') },
        { status: 'done' },
      ],
      [ASKED]: [{ status: 'spam', form_url: '' }],
    });
    expect(received.map(({ item_id }) => item_id)).toEqual(['B', 'C']);
  });

  test('no answer in time leaves the item in review', async () => {
    const { run, received } = await start({ hours: 0.001 });
    const { execution } = await run([mail('A')], model({ A: UNSURE }));
    const { status, rows } = await n8n.outcomeOf(execution.id, { seconds: 120, through: ['waiting'] });
    expect(status).toBe('success');
    expect(rows).toMatchObject({
      [APPROVED]: [],
      [ASKED]: [{ status: 'human_review', form_url: '', form_note: 'No answer came in time.' }],
    });
    expect(received).toEqual([]);
  });
});
