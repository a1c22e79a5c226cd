import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { toWorkflow } from '../../src/export/workflow.ts';
import { IdRegister, nodeIdsOf } from '../../src/grade/shared-ids.ts';
import { lab } from '../support/lab.ts';

test('uploads are grouped through any id that they share', () => {
  const [a, b, c] = [randomUUID(), randomUUID(), randomUUID()];
  const register = new IdRegister();
  register.add('A', [a]);
  register.add('B', [b]);
  register.add('Alone', [c]);
  register.add('Both', [a, b]);
  register.add('Copy', nodeIdsOf([toWorkflow(lab().json)]));
  expect(register.groups()).toEqual([
    { students: ['A', 'B', 'Both'], ids: 2, withOwnExports: false },
    { students: ['Copy'], ids: 15, withOwnExports: true },
  ]);
});

test('ids that are not random do not count', () => {
  expect(nodeIdsOf([toWorkflow({ nodes: [{ id: '1' }, { id: 'node-2' }, {}] })])).toEqual([]);
});
