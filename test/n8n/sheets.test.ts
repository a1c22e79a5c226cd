// Google's address is fixed in n8n, so here n8n's own Sheets node runs in this process, with its requests answered from memory.
import { createRequire } from 'node:module';
import { googleSheets, run, triage } from 'flowlatch';
import { expect, test } from 'vitest';
import { installN8n } from '../../scripts/n8n/install.ts';
import { inbox } from '../../templates/inbox.ts';
import { nodeNamed } from '../support/builder.ts';
import { CANDIDATES, mail, model, REVIEW } from '../triage/scenarios.ts';

const fromN8n = createRequire(installN8n().n8n);
const { router } = fromN8n('n8n-nodes-base/dist/nodes/Google/Sheet/v2/actions/router.js');
const get = fromN8n('lodash/get');

test('an item is added raw, replaced, moved, and left alone once it is decided', async () => {
  const workflow = triage({
    ...inbox,
    queues: googleSheets({ document: 'abc' }),
    batch: [mail('A', '=1+1')],
  });
  const note = nodeNamed(workflow, 'Set Up the Queues').parameters.content;
  const [candidates, review] = [...note.matchAll(/`(item_id.*)`/g)].map(([, headings]) => [
    headings.split(', '),
  ]);
  const sheets = { [CANDIDATES]: candidates, [REVIEW]: review };
  const inputOptions = new Set();

  function requestOAuth2(_, { method, uri, qs, body }) {
    const path = decodeURIComponent(uri).replace(/.*\/abc/, '');
    if (!path)
      return { sheets: Object.keys(sheets).map((title, sheetId) => ({ properties: { title, sheetId } })) };
    const rows = path.includes(REVIEW) ? review : candidates;
    if (method === 'GET') return { values: structuredClone(rows.filter((row) => row.length > 0)) };
    if (path.endsWith(':clear')) rows[Number(/!(\d+)/.exec(path)[1]) - 1] = [];
    else inputOptions.add(qs.valueInputOption ?? body.valueInputOption);
    if (path.endsWith(':append')) rows.push(...body.values);
    return {};
  }

  async function answers({ node, parameters, item }) {
    const [items] = await router.call({
      getInputData: () => [{ json: item }],
      getNode: () => ({ name: node, typeVersion: 4.7, parameters }),
      getNodeParameter: (path, _, fallback, how) =>
        get(parameters, how?.extractValue ? `${path}.value` : path, fallback),
      continueOnFail: () => false,
      addExecutionHints() {},
      helpers: {
        requestOAuth2,
        constructExecutionMetaData: (items) => items,
        returnJsonArray: (json) => [{ json }],
      },
    });
    return items.map(({ json }) => json);
  }

  async function runWith(script) {
    const reply = model(script);
    const { status, modelCalls } = await run(workflow, { replies: ({ prompt }) => reply(prompt), answers });
    return [status, modelCalls, ...[candidates, review].map((rows) => rows.slice(1).map((row) => row[2]))];
  }

  expect(await runWith({ A: 'Prose.' })).toEqual(['success', 2, [], ['=1+1']]);
  expect(await runWith({ A: 'Prose.' })).toEqual(['success', 2, [], ['=1+1']]);
  expect(await runWith({})).toEqual(['success', 1, ['=1+1'], [undefined]]);
  candidates[1][candidates[0].indexOf('status')] = 'approved';
  expect(await runWith({ A: 'Prose.' })).toEqual(['success', 0, ['=1+1'], [undefined]]);
  expect([...inputOptions]).toEqual(['RAW']);
});
