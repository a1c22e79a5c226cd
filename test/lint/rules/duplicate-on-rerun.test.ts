import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';
import { editFields } from '../../support/nodes.ts';

const id = { item_id: '={{ $json.item_id }}' };
const found = (value, Before = 'noOp') =>
  findingsOf('duplicate-on-rerun', {
    nodes: { Before, Save: { type: 'dataTable', parameters: { columns: { value } } } },
    routes: ['Before > Save'],
  });

test('names the column to match on', () => {
  expect(found({ title: '={{ $json.title }}', ...id })).toMatchObject([
    { severity: 'info', fix: expect.stringContaining('item_id') },
  ]);
});

test.each([
  [{ valid: '={{ $json.valid }}' }, undefined],
  [{ user_id: '={{ $json.user }}' }, undefined],
  [{ ...id, at: '={{ $now }}' }, undefined],
  [id, editFields({ item_id: '={{ Math.random() }}' })],
  [id, { type: 'dataTable', parameters: { operation: 'rowNotExists' } }],
])('passes %j after %j', (value, before) => expect(found(value, before)).toEqual([]));
