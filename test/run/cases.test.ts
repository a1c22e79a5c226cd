import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { CASES } from './support/cases.ts';
import { essence, TABLES } from './support/nodes.ts';

// `npm run test:n8n` shows that real n8n gives these same outcomes. Run it before you update the snapshot.
test.each(Object.entries(CASES))('%s', async (_, { workflow, replies }) => {
  const { steps, ...ending } = essence(await run(workflow, { replies, tables: TABLES }));
  const lines = [ending, ...steps].map((part) => JSON.stringify(part).replaceAll('"', "'"));
  expect(lines.join('\n')).toMatchSnapshot();
});
