import { expect, test } from 'vitest';
import { readExport } from '../../src/export/read.ts';
import { run } from '../../src/index.ts';
import { executionsIn } from '../../src/run/execution.ts';
import workflow from '../../workflows/lab.json' with { type: 'json' };
import { traceOf } from '../grade/support.ts';
import { executionData } from '../support/execution.ts';
import { lab } from '../support/lab.ts';

test.each([
  [{ message: 'Authorization failed', cause: { message: '401 Incorrect API key' } }, 401],
  [{ httpCode: '429' }, 429],
  [{ cause: { message: '4096 tokens is too many' } }, 500],
])('the failure %j replays as %i', async (error, status) => {
  const trace = await traceOf(lab(), [{ status }], 'api', ({ runData }) => {
    runData['OpenAI Chat Model'] = [{ executionIndex: 3, error }];
  });
  expect(executionsIn(readExport(trace))[0]!.replies).toEqual([{ status }]);
});

const execution = { status: 'success', workflowData: workflow, data: executionData() };

test.each([
  ['parsed JSON', execution],
  ['text', JSON.stringify(execution)],
  ['bytes', Buffer.from(`\uFEFF${JSON.stringify(execution)}`, 'utf16le')],
])('run() replays an execution given as %s, past the pin on a model', async (_, replay) => {
  const pinned = { ...workflow, pinData: { 'Model Attempt 1': [{ json: { text: 'Pinned' } }] } };
  const { rows } = await run(pinned, { replay });
  expect(rows['AI review queue']).toMatchObject([
    { item_id: 'OLD-1', raw_attempt_1: 'First', raw_attempt_2: 'Second' },
  ]);
});

test("the replies that run() is given take the place of a replay's own", async () => {
  const { rows } = await run(workflow, { replay: execution, replies: ['Mine'] });
  expect(rows['AI review queue']).toMatchObject([{ item_id: 'OLD-1', raw_attempt_1: 'Mine' }]);
});

test.each([
  [{ replay: workflow }, 'the replay is no execution'],
  [{ replay: 'failed.json' }, 'cannot read the replay'],
  [{ replays: execution }, 'no option "replays"'],
])('run() explains a wrong replay %#', async (options, message) => {
  await expect(run(workflow, options)).rejects.toThrow(message);
});
