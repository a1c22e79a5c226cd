import { expect, test } from 'vitest';
import { executionsIn } from '../../src/run/execution.ts';
import { readExport } from '../../src/workflow/export/read.ts';
import { lab, traceOf } from '../grade/support.ts';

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
