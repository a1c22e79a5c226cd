// The advice of each rule, as its good example follows it, works in real n8n.
import { createServer } from 'node:http';
import { afterAll, expect, test } from 'vitest';
import { startPostgres } from '../../scripts/n8n/postgres.ts';
import { rest } from '../../scripts/n8n/server.ts';
import { RULES } from '../../src/lint/rules/index.generated.ts';
import { describe } from '../../src/nodes/describe.ts';
import { isSubNode } from '../../src/nodes/ports.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';
import { workflowOf } from '../support/lint.ts';
import { editFields } from '../support/nodes.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

const REF = "it's, one";
const ITEM = { id: 'A-1', item_id: 'A-1', text: 'Late', snippet: 'Late', body: { text: 'Late', ref: REF } };
const tables = { Orders: { columns: { category: 'string' } }, Queue: { columns: { item_id: 'string' } } };

let failures = 0;
const server = createServer((request, response) => {
  const fails = request.url === '/items' && !request.headers.authorization;
  failures += Number(fails);
  response.writeHead(fails ? 500 : 200, { 'content-type': 'application/json' }).end('{"ok":true}');
});
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));

const database = await startPostgres();
database.sql(
  `CREATE TABLE orders (ref text); INSERT INTO orders VALUES ('${REF.replace("'", "''")}'), ('other')`,
);

const credentials = {};
for (const [type, data] of [
  ['postgres', database.login],
  ['httpHeaderAuth', { name: 'Authorization', value: 'made up' }],
]) {
  const { id, name } = await rest(n8n.access, 'POST', '/credentials', { name: type, type, data });
  credentials[type] = { id, name };
}

afterAll(async () => {
  server.close();
  await database.stop();
  for (const { id } of Object.values(credentials)) await n8n.api('DELETE', `/credentials/${id}`);
});

/** A node that needs an account gives way to one that puts out what it would send, or a person's yes. */
function runnable(node, sketched) {
  const { request, question, trigger } = describe(node);
  if (request) {
    const url = node.parameters.url.replace(/^https:\/\/[^/]+/, `http://127.0.0.1:${server.address().port}`);
    return { ...sketched, parameters: { ...node.parameters, url }, credentials };
  }
  if (node.type.endsWith('.postgres')) return { ...sketched, credentials };
  if (trigger?.kind === 'mail' || trigger?.kind === 'bot' || trigger?.kind === 'mcp') return 'manualTrigger';
  if (!/\.(?:gmail|slack|twitter)/.test(node.type)) return sketched;
  if (isSubNode(node)) return 'toolCalculator';
  const texts = Object.entries(node.parameters).filter(([, value]) => typeof value === 'string');
  return editFields({ ...Object.fromEntries(texts), ...(question && { 'data.approved': true }) });
}

function prepared(sketch) {
  const steps = workflowOf(sketch).nodes;
  const nodes = Object.fromEntries(steps.map((node) => [node.name, runnable(node, sketch.nodes[node.name])]));
  const trigger = steps.find((node) => describe(node).trigger);
  const routes = trigger ? (sketch.routes ?? []) : [['Go', ...Object.keys(nodes)].join(' > ')];
  const isServer = trigger && describe(trigger).trigger.kind === 'mcp';
  return fromSketch({
    nodes: trigger ? nodes : { Go: 'manualTrigger', ...nodes },
    routes: isServer ? [] : routes,
    rest: { pinData: { [trigger?.name ?? 'Go']: [{ json: ITEM }] } },
  });
}

const outputOf = ({ execution }, name) =>
  execution.data.resultData.runData[name].flatMap(({ data }) => data.main[0].map(({ json }) => json));

/** What shows that the advice did its job, beyond a run without an error. */
const EFFECTS = {
  'auto-mapping': ({ rows }) => expect(rows.Queue).toEqual([{ item_id: 'A-1' }]),
  'dropped-item': ({ rows }) => expect(rows.Orders).toEqual([{ category: 'delivery' }]),
  'duplicate-on-rerun': ({ rows }) => expect(rows.Queue).toEqual([{ item_id: 'A-1' }]),
  'endless-loop': () => expect(failures).toBe(4),
  injection: (outcome) => expect(outputOf(outcome, 'Find')).toEqual([{ ref: REF }]),
  'prompt-without-input': ({ prompts }) => expect(prompts[0]).toContain('Late'),
  'swallowed-error': ({ rows }) => expect(rows.Orders).toEqual([{ category: 'done' }]),
  'unapproved-action': (outcome) => expect(outputOf(outcome, 'Send')).toEqual([{ text: 'delivery' }]),
  'unchecked-model-output': ({ rows }) => expect(rows.Orders).toEqual([{ category: 'delivery' }]),
  'unknown-field': ({ rows }) => expect(rows.Orders).toEqual([{ category: 'delivery' }]),
};

test.each(RULES)('the good example of $id runs', async ({ id, examples }) => {
  const replies = [id === 'json-fishing' ? '{"kind":"delivery"}' : 'delivery'];
  const outcome = await n8n.run(prepared(examples.good), { tables, replies });
  expect([outcome.status, outcome.error]).toEqual(['success', undefined]);
  EFFECTS[id]?.(outcome);
});
