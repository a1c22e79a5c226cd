import { expect, test } from 'vitest';
import { readExport } from '../../src/export/read.ts';
import { whyNotShown } from '../../src/grade/trace.ts';
import { executionsIn } from '../../src/run/execution.ts';
import { lab, LESSON_PROSE, traceOf } from './support.ts';

test.each([
  ['wait', { resume: 'form' }],
  ['form', {}],
])('a run that went through a %s was moved on by a person', async (type, parameters) => {
  const trace = JSON.parse(
    await traceOf(lab().insertAfter('Synthetic Input', 'Ask', 'noOp'), [LESSON_PROSE]),
  );
  trace.workflowData = lab().insertAfter('Synthetic Input', 'Ask', type, parameters).json;
  const [execution] = executionsIn(readExport(JSON.stringify(trace)));
  expect(whyNotShown(execution)).toBe('a person moved it on at "Ask"');
});
