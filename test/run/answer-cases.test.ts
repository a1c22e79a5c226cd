import { expect, test } from 'vitest';
import { run } from '../../src/run/index.ts';
import { ANSWER_CASES, failureCases, requestCases } from './support/answer-cases.ts';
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

test.each(failureCases('https://example.com/'))(
  'the error of a request with %s',
  async (_, { workflow, answers }) => {
    const { route } = await run(workflow, { answers: { Get: answers } });
    expect(route.slice(-2).map(({ outputs }) => JSON.stringify(outputs[0]))).toMatchSnapshot();
  },
);
