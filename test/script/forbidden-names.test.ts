import { expect, test } from 'vitest';
import { FORBIDDEN_NAMES } from '../../src/script/forbidden-names.ts';
import { unsafeProperties } from '../support/unsafe-properties.ts';

// Our n8n-workflow is older than n8n's own, which test/n8n/forbidden-names.test.ts compares in full.
test('holds every name that n8n-workflow forbids', () => {
  expect(unsafeProperties(import.meta.url).filter((name) => !FORBIDDEN_NAMES.has(name))).toEqual([]);
});
