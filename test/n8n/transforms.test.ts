import { expect, test } from 'vitest';
import { groupBy } from '../../src/common/group-by.ts';
import { run } from '../../src/run/index.ts';
import { essence } from '../run/support/nodes.ts';
import { casesOf, TRANSFORMS } from '../run/support/transform-cases.ts';
import { useN8n } from './support/n8n.ts';

const n8n = await useN8n();

/** `SEED=7` tries other cases. */
const seed = Number(process.env.SEED ?? 1);

const stepsOf = (result) => groupBy(essence(result).steps, ([name]) => name);

test.for(Object.keys(TRANSFORMS))('%s', async (kind) => {
  const workflow = casesOf(kind, seed, 20);
  const offline = await run(workflow);
  expect(offline.unsupported).toBeUndefined();
  const real = await n8n.execute(await n8n.load(workflow));
  expect(real.route.length, real.error?.message).toBeGreaterThan(30);

  const [ours, theirs] = [offline, real].map(stepsOf);
  // Some nodes of n8n change their input in place, which rewrites what the node before them seems to have sent.
  for (const { name } of workflow.nodes.filter((node) => /^(?:Case|Files|Link) /.test(node.name))) {
    const tested = workflow.nodes.find((node) => node.name === name.replace(/^\w+/, 'Case'));
    const label = `${name}, version ${tested?.typeVersion}: ${JSON.stringify(tested?.parameters)}`;
    expect.soft(ours.get(name), label).toEqual(theirs.get(name));
  }
});
