import { expect, test } from 'vitest';
import { installN8n } from '../../scripts/n8n/install.ts';
import { FORBIDDEN_NAMES } from '../../src/script/forbidden-names.ts';
import { unsafeProperties } from '../support/unsafe-properties.ts';

test("the forbidden names are n8n's own", () => {
  expect(FORBIDDEN_NAMES).toEqual(new Set(unsafeProperties(installN8n().n8n)));
});
