import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { CASES } from '../run/support/cases.ts';
import { essence, TABLES } from '../run/support/nodes.ts';
import { useN8n } from './support/n8n.ts';
import { randomWorkflow } from './support/random-workflow.ts';

const n8n = await useN8n();

test.each(Object.entries(CASES))('%s', async (_, { workflow, replies }) => {
  const offline = await run(workflow, { replies, tables: TABLES });
  expect(essence(offline)).toEqual(essence(await n8n.run(workflow, { replies, tables: TABLES })));
});

/** `SEEDS=100-400` tries others. */
const [first, last] = (process.env.SEEDS ?? '1-60').split('-').map(Number);
const seeds = Array.from({ length: (last ?? first) - first + 1 }, (_, at) => first + at);

/** n8n sends the calls of a batch together, so a reply depends on its prompt and not on its turn. */
const replyTo = (prompt) => (/2|beta/.test(prompt) ? { status: 401 } : ` Heard: ${prompt}`);

test.for(seeds)('random workflow %i', async (seed) => {
  const workflow = randomWorkflow(seed);
  const offline = await run(workflow, { replies: ({ prompt }) => replyTo(prompt), tables: TABLES });
  expect(essence(offline)).toEqual(essence(await n8n.run(workflow, { replies: replyTo, tables: TABLES })));
});
