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
