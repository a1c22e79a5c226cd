import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { EXPRESSIONS, expressionsOn, itemsFor, SCRIPTS, scriptsOn } from '../run/support/helper-cases.ts';
import { essence } from '../run/support/nodes.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

/** `SEED=7` tries other values. */
const items = itemsFor(Number(process.env.SEED ?? 1));

test.for([
  ...Object.entries(EXPRESSIONS).map(([kind, sources]) => [`helpers of ${kind}`, sources, expressionsOn]),
  ['what Code has', SCRIPTS, scriptsOn],
])('%s', async ([, sources, workflowOf]) => {
  const workflow = workflowOf(sources, items);
  const offline = await run(workflow);
  expect(offline.unsupported).toBeUndefined();
  const real = await n8n.execute(await n8n.load(workflow));
  const [ours, theirs] = [offline, real].map((result) => new Map(essence(result).steps));
  expect(theirs.size).toBe(sources.length);
  sources.forEach((source, at) => expect.soft(ours.get(`E${at}`), source).toEqual(theirs.get(`E${at}`)));
});
