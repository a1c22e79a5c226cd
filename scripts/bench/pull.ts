import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../src/common/json.ts';
import { N8n } from '../n8n/client.ts';
import { startN8n } from '../n8n/server.ts';
import type { Inputs } from './inputs.ts';
import { flowlatch, ms, peakMegabytes, printTable } from './measure.ts';

const COUNT = 1000;

/** Fills a real n8n, and then times each command once, since the first pull changes what the next one does. */
export async function benchPull(inputs: Inputs, scratch: string): Promise<void> {
  const workflows = JSON.parse(readFileSync(inputs.instance(COUNT), 'utf8')) as JsonObject[];
  const cwd = join(scratch, 'pulled');
  mkdirSync(cwd);
  const server = await startN8n();
  try {
    const n8n = await N8n.connect(server);
    const start = performance.now();
    for (const [at, { nodes, connections }] of workflows.entries())
      await n8n.api('POST', '/workflows', { name: `Workflow ${at}`, nodes, connections, settings: {} });
    const filling = performance.now() - start;
    await n8n.close();

    const env = { ...process.env, N8N_URL: server.url, N8N_API_KEY: server.apiKey };
    const row = (use: string, ...args: string[]): string[] => {
      const before = performance.now();
      const megabytes = peakMegabytes({ ...flowlatch(...args), cwd, env });
      return [use, ms(performance.now() - before), `${megabytes} MB`];
    };
    const rows = [
      row('pull, into an empty folder', 'pull'),
      row('pull, with nothing changed', 'pull'),
      row('lint', 'lint', 'workflows'),
    ];
    const written = readdirSync(join(cwd, 'workflows')).length;
    if (written !== COUNT) throw new Error(`pull wrote ${written} of ${COUNT} workflows`);
    printTable(`A real n8n with ${COUNT} workflows of 15 nodes, filled in ${Math.round(filling / 1000)} s`, [
      ['Use', 'Time', 'Peak memory'],
      ...rows,
    ]);
  } finally {
    await server.stop();
  }
}
