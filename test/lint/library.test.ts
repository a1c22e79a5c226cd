import { lint } from 'flowlatch';
import { expect, test } from 'vitest';

test.each(['', '{ "nodes": [', '{ "name": "a package" }'])(
  'a file that was not checked has an error among its findings: %s',
  (text) => {
    expect(lint(text)).toMatchObject({
      error: expect.any(String),
      findings: [{ rule: 'unreadable-file', severity: 'error' }],
    });
  },
);

test('parsed JSON gets the findings of its text', () => {
  const workflow = {
    nodes: [{ name: 'Call', type: 'n8n-nodes-base.httpRequest', parameters: {} }],
    connections: {},
  };
  expect(lint(workflow)).toEqual(lint(JSON.stringify(workflow, null, 2)));
  expect(lint(workflow).findings.map(({ rule }) => rule)).toContain('external-action');
});
