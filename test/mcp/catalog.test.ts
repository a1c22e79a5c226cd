import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { detailsOf } from '../../src/mcp/details.ts';
import { builtInTypes } from '../../src/nodes/catalog/catalog.ts';
import { searchTypes } from '../../src/nodes/catalog/search.ts';
import { ROOT } from '../support/cli.ts';

test.each([
  ['append a row to a spreadsheet', 'googleSheets'],
  ['claude', 'lmChatAnthropic'],
  ['send an email', 'emailSend'],
  ['approval', 'chatHitlTool'],
  ['human review in slack', 'slackHitlTool'],
  ['summarize with a model', 'chainLlm'],
  ['translate with an LLM', 'chainLlm'],
  ['classify with AI', 'textClassifier'],
  ['calendar tool', 'googleCalendar'],
  ['RAG', 'vectorStoreInMemory'],
  ['cron', 'scheduleTrigger'],
  ['daily', 'scheduleTrigger'],
  ['iterate', 'splitInBatches'],
  ['fetch', 'httpRequest'],
  ['queue', 'dataTable'],
  ['look up a row', 'dataTable'],
  ['mail', 'emailSend'],
  ['gpt', 'lmChatOpenAi'],
])('a search for "%s" has %s among its first three', (query, type) => {
  expect(searchTypes(query, 3).map(({ written }) => written.split('.').at(-1))).toContain(type);
});

test.each([
  ['look up row', /clickUp/],
  ['http request', /HitlTool/],
])('a search for "%s" does not offer %s', (query, type) => {
  expect(
    searchTypes(query, 5)
      .map(({ written }) => written)
      .join(),
  ).not.toMatch(type);
});

test('details are cut down to the operation', () => {
  const read = detailsOf({ type: 'gmailTool', operation: 'getAll' });
  expect(detailsOf({ type: 'gmail' })).toMatch(/acts outside n8n[^]*sendTo: string \(required\)/);
  expect(read).toMatch(/reads an outside system[^]*outputs: ai_tool[^]*\$fromAI\('name'/);
  expect(read).not.toContain('sendTo');
  expect(() => detailsOf({ type: 'googleSheet' })).toThrow('n8n-nodes-base.googleSheets');
});

test.each([
  [
    'httpRequest',
    'specifyBody: "keypair" | "json" (default "keypair"; only when sendBody is true and contentType is "json")',
  ],
  [
    'httpRequest',
    'specifyBody: "keypair" | "string" (default "keypair"; only when sendBody is true and contentType is "form-urlencoded")',
  ],
  ['chainLlm', 'text: string (required; only when promptType is "define")'],
  ['chainLlm', 'output fields, under these parameters: { text: string }'],
  ['googleCalendar', 'htmlLink: '],
  ['textClassifier', 'outputs: main, one for each category'],
  ['vectorStoreInMemory', 'with mode: "retrieve-as-tool", outputs: ai_tool'],
  ['slackHitlTool', 'approvalOptions: '],
  ['chatHitlTool', 'a Chat node after the agent'],
])('the details of %s say %s', (type, words) => {
  expect(detailsOf({ type })).toContain(words);
});

test('details name no preset, since they are the same under each', () => {
  expect(detailsOf({ type: 'gmail' })).not.toContain('preset');
});

test('a parameter that no choice can bring into use is left out', () => {
  expect(detailsOf({ type: 'agent' })).not.toContain('guardrails');
  expect(detailsOf({ type: 'slackHitlTool' })).not.toContain('formFields');
});

test("no type's details show the catalog's own notation", () => {
  const showing = builtInTypes().filter((type) =>
    /built-in text|"_cnd"|@version|\[object /.test(detailsOf({ type })),
  );
  expect(showing).toEqual([]);
}, 60_000);

test('the server names no node type', () => {
  const folder = join(ROOT, 'src/mcp');
  const naming = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (name) =>
      name.endsWith('.ts') &&
      /\$\{(?:BASE|LANGCHAIN)\}|n8n-nodes-/.test(readFileSync(join(folder, name), 'utf8')),
  );
  expect(naming).toEqual([]);
});
