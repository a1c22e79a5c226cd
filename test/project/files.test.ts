import { describe, expect, test } from 'vitest';
import { flowlatch } from '../support/cli.ts';

describe.each(['lint', 'show', 'run', 'import', 'diff workflows/lab.json'])('%s', (command) => {
  test.each([
    ['templates/lab.ts', 'it is a template: run `flowlatch build`'],
    ['https://n8n.invalid/workflow/12', 'choose Download'],
  ])('says what to give in place of %s', (path, advice) => {
    const { code, stdout, stderr } = flowlatch([...command.split(' '), path]);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(advice)]);
  });
});
