// Lints a workflow and runs it in n8n, with a server for its requests.
import { createServer } from 'node:http';
import { afterAll, expect, vi } from 'vitest';
import { send } from '../../../scripts/n8n/server.ts';
import { fromSketch } from '../../../src/nodes/sketch.ts';
import { node, set } from '../../run/support/nodes.ts';
import { findingsOf } from '../../support/lint.ts';
import { useN8n } from './n8n.ts';

export const n8n = await useN8n();

/** What the last run sent to `url`. */
export const requests = [];
const server = createServer(async (request, response) => {
  const { method, url, headers } = request;
  requests.push({ method, url, headers, body: Buffer.concat(await request.toArray()).toString() });
  response
    .writeHead(url === '/broken' ? 500 : 200, { 'content-type': 'application/json' })
    .end('{"ok":true}');
});
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
afterAll(() => server.close());
export const url = `http://127.0.0.1:${server.address().port}/`;

const Item = set({ id: 'A-1', 'order:object': '={{ { total: 5 } }}' });

/** Lints and runs a workflow whose routes start at `Item`. */
export async function tried(rule, nodes, routes, { replies = [], rest } = {}) {
  const sketch = {
    nodes: { Start: 'manualTrigger', Item, ...nodes },
    routes: ['Start > Item', ...routes],
    rest,
  };
  requests.length = 0;
  const outcome = await n8n.run(fromSketch(sketch), { tables: {}, replies });
  const runs = outcome.execution.data.resultData.runData;
  return {
    ...outcome,
    isReported: findingsOf(rule, sketch).length > 0,
    last: (runs.Last ?? []).flatMap(({ data }) => data?.main[0] ?? []).map(({ json }) => json),
  };
}

/** Lints a workflow that starts at the webhook `Hook`, publishes it and calls it with each body in turn. */
export async function called(rule, hook, nodes, routes, bodies) {
  const path = crypto.randomUUID();
  const Hook = node('webhook', { path, ...hook }, { webhookId: path });
  const sketch = { nodes: { Hook, ...nodes }, routes };
  const id = await n8n.load(fromSketch(sketch));
  await n8n.api('POST', `/workflows/${id}/activate`, {});
  const answers = [];
  for (const body of bodies) {
    // n8n can take a moment to listen on a webhook that was just published.
    const answer = await vi.waitFor(async () => {
      const response = await send(`${n8n.url}/webhook/${path}`, 'POST', {}, body);
      const text = await response.text();
      expect(text).not.toMatch(/is not registered\./);
      return [response.status, text];
    }, 20_000);
    answers.push(answer);
  }
  await n8n.api('POST', `/workflows/${id}/deactivate`, {});
  return { id, answers, isReported: findingsOf(rule, sketch).length > 0 };
}
