import { expect, test } from 'vitest';
import { uncheckedIn } from '../../src/analysis/unchecked.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';
import { workflowOf } from '../support/lint.ts';

function calling(depth, Start = 'executeWorkflowTrigger') {
  const workflowJson = depth > 0 && JSON.stringify(fromSketch(calling(depth - 1)));
  const Next = workflowJson
    ? { type: 'executeWorkflow', parameters: { source: 'parameter', workflowJson } }
    : 'noOp';
  return { nodes: { Start, Next }, routes: ['Start > Next'] };
}

test.each([
  [4, []],
  [5, ['sub-workflow']],
])("an outsider's text that goes %i calls deep", (depth, kinds) => {
  expect(uncheckedIn(workflowOf(calling(depth, 'webhook'))).map(({ kind }) => kind)).toEqual(kinds);
});
