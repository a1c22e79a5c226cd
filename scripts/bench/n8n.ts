import type { JsonObject } from '../../src/common/json.ts';
import { N8n, type Outcome } from '../n8n/client.ts';
import type { Script } from '../n8n/model.ts';
import { startN8n } from '../n8n/server.ts';
import { median } from './measure.ts';

const RUNS = 21;

/** The median time of a run in real n8n, in milliseconds, and what the last one did. */
export async function timeN8n(
  workflow: JsonObject,
  replies: Script,
): Promise<{ fromOutside: number; ownClock: number; last: Outcome }> {
  const server = await startN8n();
  try {
    const n8n = await N8n.connect(server);
    await n8n.setTables();
    const id = await n8n.load(workflow);
    const [outside, own]: [number[], number[]] = [[], []];
    let last!: Outcome;
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      last = await n8n.execute(id, { replies });
      outside.push(performance.now() - start);
      own.push(
        Date.parse(last.execution.stoppedAt as string) - Date.parse(last.execution.startedAt as string),
      );
    }
    await n8n.close();
    return { fromOutside: median(outside), ownClock: median(own), last };
  } finally {
    await server.stop();
  }
}
