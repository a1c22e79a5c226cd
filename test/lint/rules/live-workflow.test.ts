import { expect, test } from 'vitest';
import { findingsOf } from '../../support/lint.ts';

const found = (Start, rest = {}) => findingsOf('live-workflow', { nodes: { Start }, rest });

test('finds an active workflow', () => {
  expect(found('manualTrigger', { active: true })).toMatchObject([{ node: null, marked: 'true' }]);
});

test.each(['webhook', 'cron', 'chatTrigger', 'n8n-nodes-other.otherTrigger'])('finds %s', (type) =>
  expect(found(type)).toMatchObject([{ node: 'Start' }]),
);

test.each(['manualTrigger', 'n8n-nodes-base.start', 'wait', { type: 'webhook', disabled: true }])(
  'passes %j',
  (node) => expect(found(node)).toEqual([]),
);
