import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flowlatch, folderWith, ROOT } from '../../support/cli.ts';

test('saves the built page in the current folder', () => {
  const cwd = folderWith();
  expect(flowlatch(['page'], { cwd }).code).toBe(0);
  expect(
    readFileSync(join(cwd, 'flowlatch.html')).equals(readFileSync(join(ROOT, 'dist/flowlatch.html'))),
  ).toBe(true);
});
