import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { ANSWER_CASES, requestCases } from './support/answer-cases.ts';
import { essence } from './support/nodes.ts';

const summary = (result) =>
  JSON.stringify({ ...essence(result), sent: result.sent.length }).replaceAll('"', "'");

// test/n8n/answers.test.ts shows that real n8n gives these same outcomes. Run it before you update the snapshot.
test.each(Object.entries(ANSWER_CASES))('%s', async (_, { workflow, replies }) => {
  expect(summary(await run(workflow, { replies }))).toMatchSnapshot();
});

test.each(requestCases('https://example.com/'))('a request with %s', async (_, { workflow, answers }) => {
  expect(summary(await run(workflow, { answers: { Get: answers } }))).toMatchSnapshot();
});
