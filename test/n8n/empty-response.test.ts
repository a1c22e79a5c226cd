import { expect, test, vi } from 'vitest';
import { send } from '../../scripts/n8n/server.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';
import { node, TABLES, when } from '../run/support/nodes.ts';
import { findingsOf } from '../support/lint.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

const answer = (responseBody) => node('respondToWebhook', { respondWith: 'text', responseBody });
const search = {
  operation: 'get',
  dataTableId: { __rl: true, mode: 'list', value: '', cachedResultName: 'Notes' },
  filters: { conditions: [{ keyName: 'text', keyValue: '={{ $json.body.text }}' }] },
};

test.each([
  ['as-reported', false, ''],
  ['as-advised', true, 'none'],
])('a search that finds nothing before a response, %s', async (path, alwaysOutputData, body) => {
  const sketch = {
    nodes: {
      Hook: node('webhook', { path, httpMethod: 'POST', responseMode: 'responseNode' }, { webhookId: path }),
      Find: node('dataTable', search, { alwaysOutputData }),
      Found: when(['={{ $json.id }}', 'number.exists']),
      Yes: answer('found'),
      No: answer('none'),
    },
    routes: ['Hook > Find > Found > Yes', 'Found:1 > No'],
  };
  expect(findingsOf('dropped-item', sketch)).toHaveLength(alwaysOutputData ? 0 : 1);

  await n8n.setTables(TABLES);
  const id = await n8n.load(fromSketch(sketch));
  await n8n.api('POST', `/workflows/${id}/activate`, {});
  // n8n can take a moment to listen on a webhook that was just published.
  const response = await vi.waitFor(async () => {
    const response = await send(`${n8n.url}/webhook/${path}`, 'POST', {}, { text: 'missing' });
    expect(response.status).not.toBe(404);
    return response;
  }, 20_000);
  expect([response.status, await response.text()]).toEqual([200, body]);
  await n8n.api('POST', `/workflows/${id}/deactivate`, {});
});
