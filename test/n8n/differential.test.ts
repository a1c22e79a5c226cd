import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { CASES } from '../run/support/cases.ts';
import { essence, flow, ONE, table, TABLES } from '../run/support/nodes.ts';
import { useN8n } from './support/n8n.ts';
import { randomWorkflow } from './support/random-workflow.ts';

const n8n = await useN8n();

test.each(Object.entries(CASES))('%s', async (_, { workflow, replies }) => {
  const offline = await run(workflow, { replies, tables: TABLES });
  expect(essence(offline)).toEqual(essence(await n8n.run(workflow, { replies, tables: TABLES })));
});

test('a table whose columns nothing lists runs as one with the types of its values', async () => {
  const rows = [
    { n: 9, code: '9', paid: true },
    { n: 10, code: '10' },
  ];
  const values = { n: '={{ 11 }}', code: '11', paid: '={{ false }}' };
  const workflow = flow(
    {
      Add: table('insert', { values, schema: [] }),
      Numbers: table('get', { where: [['n', 'gt', '9']] }),
      Texts: table('get', { where: [['code', 'lt', '9']] }),
      Paid: table('get', { where: [['paid', 'eq', 'true']] }),
    },
    ONE,
  );
  const columns = { n: 'number', code: 'string', paid: 'boolean' };
  const real = await n8n.run(workflow, { tables: { Notes: { columns, rows } } });
  expect(real.route.at(-1).outputs[0]).toHaveLength(4);
  expect(essence(await run(workflow, { tables: { Notes: { rows } } }))).toEqual(essence(real));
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
